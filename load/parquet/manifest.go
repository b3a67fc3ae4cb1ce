// Package parquet writes a host's facts to a folder of Parquet files, and merges such folders into a
// store. Export takes a store. Discover takes folders and returns the exports that are new, which
// Import merges into an update.
package parquet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
)

// The codes of the problems that an export can have.
const (
	codeIncomplete = "incomplete_export"
	codeDamaged    = "damaged_export"
	codeNewer      = "newer_export"
	codeUnreadable = "unreadable"
)

// exportFault is why an export cannot be used.
type exportFault struct{ code, reason string }

func (f exportFault) Error() string { return f.reason }

func faultf(code, format string, args ...any) error {
	return exportFault{code, fmt.Sprintf(format, args...)}
}

// manifest lists one host's files. It is written after them.
type manifest struct {
	Format     string      `json:"format"`
	Version    int         `json:"version"`
	Host       string      `json:"host"`
	StoreID    string      `json:"storeId"`
	ExportedAt record.Time `json:"exportedAt"`
	Parts      []part      `json:"files"`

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

// shard is one host's share of an export folder.
type shard struct{ dir, host string }

// partition is the host as Hive names a folder, in letters that every file system takes.
func (s shard) partition() string {
	return "host=" + strings.ReplaceAll(url.QueryEscape(s.host), "+", "%20")
}

func (s shard) manifestPath() string {
	return filepath.Join(s.dir, "manifests", s.partition(), "manifest.json")
}

func (s shard) partName(p part) string {
	return path.Join(p.Table, s.partition(), "month="+p.Month, "part-"+p.SHA256[:16]+".parquet")
}

func (s shard) partPath(p part) string { return filepath.Join(s.dir, filepath.FromSlash(p.Path)) }

// shardsIn lists the hosts that have any files in a folder, by name.
func shardsIn(dir string) ([]shard, error) {
	tables, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var shards []shard
	for _, table := range tables {
		partitions, _ := os.ReadDir(filepath.Join(dir, table.Name())) // A synced folder may hold other things too.
		for _, partition := range partitions {
			host, err := url.PathUnescape(strings.TrimPrefix(partition.Name(), "host="))
			if found := (shard{dir, host}); err == nil && host != "" && found.partition() == partition.Name() {
				shards = append(shards, found)
			}
		}
	}
	slices.SortFunc(shards, func(a, b shard) int { return strings.Compare(a.host, b.host) })
	return slices.Compact(shards), nil
}

func (s shard) readManifest() (*manifest, error) {
	data, err := os.ReadFile(s.manifestPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, faultf(codeIncomplete, "its manifest has not arrived")
	} else if err != nil {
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
		return nil, faultf(codeNewer, "it has version %d, but this astore knows only up to %d: upgrade astore", head.Version, LayoutVersion)
	}
	sum := sha256.Sum256(data)
	m := &manifest{checksum: hex.EncodeToString(sum[:])}
	if json.Unmarshal(data, m) != nil || m.Format != exportFormat || m.Version < 1 || m.Host != s.host || m.Parts == nil {
		return nil, faultf(codeDamaged, "its manifest is damaged")
	}
	for i, p := range m.Parts {
		if !partPattern.MatchString(p.Table+" "+p.Month+" "+p.SHA256) || p.Path != s.partName(p) {
			return nil, faultf(codeDamaged, "entry %d of its manifest is damaged", i+1)
		}
	}
	return m, nil
}

// HostsIn lists the hosts that have any files in a folder. One that cannot be read has none.
func HostsIn(dir string) []string {
	shards, _ := shardsIn(dir)
	var hosts []string
	for _, s := range shards {
		hosts = append(hosts, s.host)
	}
	return hosts
}

// checkSize tells a part that is still on its way from one that is there.
func (s shard) checkSize(p part) error {
	info, err := os.Stat(s.partPath(p))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return faultf(codeIncomplete, "%s has not arrived", p.Path)
	case err != nil:
		return faultf(codeUnreadable, "%s cannot be read: %v", p.Path, storedir.Cause(err))
	case !info.Mode().IsRegular() || info.Size() > p.Size:
		return faultf(codeDamaged, "%s is damaged: it is not the file that the manifest lists", p.Path)
	case info.Size() < p.Size:
		return faultf(codeIncomplete, "%s has only %d of its %d bytes", p.Path, info.Size(), p.Size)
	}
	return nil
}

func (s shard) checkContent(p part) error {
	if err := s.checkSize(p); err != nil {
		return err
	}
	if sum, _, err := checksumOf(s.partPath(p)); err != nil {
		return faultf(codeUnreadable, "%s cannot be read: %v", p.Path, storedir.Cause(err))
	} else if sum != p.SHA256 {
		return faultf(codeDamaged, "%s is damaged: its checksum is not the manifest's", p.Path)
	}
	return nil
}

func checkAll(parts []part, check func(part) error) error {
	for _, p := range parts {
		if err := check(p); err != nil {
			return err
		}
	}
	return nil
}

func checksumOf(path string) (sum string, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	digest := sha256.New()
	size, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), size, err
}
