package parquet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/storedir"
)

// LayoutVersion rises whenever an export's layout, tables or columns change.
const LayoutVersion = 2

const (
	exportFormat = "astore-export"
	// noMonth is the partition of what has no time.
	noMonth = "none"
	// rememberedManifests is how many earlier manifests of a host a store or a manifest lists.
	rememberedManifests = 8
)

// manifest lists one host's files. It is written after them.
type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Host    string `json:"host"`
	StoreID string `json:"storeId"`
	// Partial marks an export of some projects, or without paths. It is no backup.
	Partial bool `json:"partial,omitempty"`
	// HomeID is a hash of the home that was read. Layout 1 and partial exports have none.
	HomeID     string      `json:"homeId,omitempty"`
	ExportedAt record.Time `json:"exportedAt"`
	// Includes has the content ids of the exports of other stores that were merged into this one.
	Includes []string `json:"includes,omitempty"`
	// Inputs has, by month, a hash of all that the tables for other engines were counted from.
	Inputs map[string]string `json:"inputs,omitempty"`
	Parts  []part            `json:"files"`

	// checksum is that of the manifest's own bytes.
	checksum string
}

// part is a month of one table. Its name comes from its bytes, so it is never overwritten: an
// export stays whole until the next manifest replaces it.
type part struct {
	Path   string `json:"path"`
	Table  string `json:"table"`
	Month  string `json:"month"`
	Rows   int64  `json:"rows"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Fingerprint is a hash of the rows, so that a repeat need not write them to see that they are the same.
	Fingerprint string `json:"fingerprint"`
}

func (p part) hasRowsOf(other part) bool {
	return p.Table == other.Table && p.Month == other.Month && p.Rows == other.Rows && p.Fingerprint == other.Fingerprint
}

// contentID is a hash of the rows of all parts.
func contentID(parts []part) string {
	var fields []string
	for _, p := range parts {
		fields = append(fields, p.Table, p.Month, strconv.FormatInt(p.Rows, 10), p.Fingerprint)
	}
	return record.PublicID("rows", fields...)
}

// withLatest appends an entry to a list of manifests, and drops the oldest beyond rememberedManifests.
func withLatest(list []string, latest string) []string {
	kept := list[max(len(list)-rememberedManifests+1, 0):]
	return append(slices.Clip(kept), latest)
}

func (s shard) readManifest() (*manifest, error) {
	data, err := os.ReadFile(s.manifestPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, faultf(codeIncomplete, "its manifest has not arrived")
	}
	if err != nil {
		return nil, faultf(codeUnreadable, "its manifest cannot be read: %v", storedir.Cause(err))
	}
	return s.parseManifest(data)
}

var partPattern = regexp.MustCompile(`^[a-z0-9_]+ (\d{4}-(0[1-9]|1[0-2])|` + noMonth + `) [0-9a-f]{64}$`)

func (s shard) parseManifest(data []byte) (*manifest, error) {
	var head struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &head) == nil && head.Version > LayoutVersion {
		return nil, faultf(codeNewer, "it has version %d, but this astore knows only up to %d: upgrade astore",
			head.Version, LayoutVersion)
	}
	sum := sha256.Sum256(data)
	m := &manifest{checksum: hex.EncodeToString(sum[:])}
	err := json.Unmarshal(data, m)
	if err != nil || m.Format != exportFormat || m.Version < 1 || m.Host != s.host || m.Parts == nil {
		return nil, faultf(codeDamaged, "its manifest is damaged")
	}
	for i, p := range m.Parts {
		if !partPattern.MatchString(p.Table+" "+p.Month+" "+p.SHA256) || p.Path != s.partName(p) {
			return nil, faultf(codeDamaged, "entry %d of its manifest is damaged", i+1)
		}
	}
	return m, nil
}
