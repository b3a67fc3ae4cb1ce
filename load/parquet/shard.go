package parquet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"astore/load/storedir"
)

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
			found := shard{dir: dir, host: host}
			if err == nil && host != "" && found.partition() == partition.Name() {
				shards = append(shards, found)
			}
		}
	}
	slices.SortFunc(shards, func(a, b shard) int { return strings.Compare(a.host, b.host) })
	return slices.Compact(shards), nil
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

// HasBackup reports whether a folder has files of a host that are not known to be a partial export.
func HasBackup(dir, host string) bool {
	m, err := shard{dir: dir, host: host}.readManifest()
	return slices.Contains(HostsIn(dir), host) && (err != nil || !m.Partial)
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
	sum, _, err := checksumOf(s.partPath(p))
	if err != nil {
		return faultf(codeUnreadable, "%s cannot be read: %v", p.Path, storedir.Cause(err))
	}
	if sum != p.SHA256 {
		return faultf(codeDamaged, "%s is damaged: its checksum is not the manifest's", p.Path)
	}
	return nil
}

// remembered checks each part only once.
func remembered(check func(part) error) func(part) error {
	faults := map[part]error{}
	return func(p part) error {
		if _, isChecked := faults[p]; !isChecked {
			faults[p] = check(p)
		}
		return faults[p]
	}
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

// removeUnlisted removes the parts that were replaced, or that a killed export left. Any that stay do
// no harm to an import, and go the next time.
func (s shard) removeUnlisted(m *manifest, tables []exportTable) {
	isListed := map[string]bool{}
	for _, p := range m.Parts {
		isListed[s.partPath(p)] = true
	}
	for _, t := range tables {
		top := filepath.Join(s.dir, t.name, s.partition())
		months, _ := os.ReadDir(top)
		for _, month := range months {
			if month.IsDir() {
				removeParts(filepath.Join(top, month.Name()), isListed)
			}
		}
	}
}

// removeParts removes a month's parts and their temporary files, but for the listed ones.
func removeParts(dir string, isListed map[string]bool) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		isPart := strings.HasPrefix(strings.TrimPrefix(file.Name(), "."), "part-")
		if isPart && !isListed[path] {
			_ = os.Remove(path)
		}
	}
	_ = os.Remove(dir) // It goes only if it is empty.
}
