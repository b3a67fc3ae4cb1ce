package parquet

import (
	"path/filepath"
	"strings"
	"testing"
)

// FuzzManifest checks that a manifest can name no file outside its host's folders.
func FuzzManifest(f *testing.F) {
	sum := strings.Repeat("ab", 32)
	whole := `{"format":"astore-export","version":1,"host":"a","files":[{"path":"events/host=a/month=2025-01/part-` + sum[:16] +
		`.parquet","table":"events","month":"2025-01","sha256":"` + sum + `"}]}`
	s := shard{dir: "lake", host: "a"}
	if _, err := s.parseManifest([]byte(whole)); err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{whole, whole[:90], strings.ReplaceAll(whole, "events", ".."), strings.ReplaceAll(whole, "host=a", "host=b"), "null"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := s.parseManifest(data)
		if err != nil {
			return
		}
		for _, p := range m.Parts {
			if isOwn, _ := filepath.Match(filepath.FromSlash("lake/*/host=a/month=*/part-*.parquet"), s.partPath(p)); !isOwn {
				t.Errorf("accepted %q", p.Path)
			}
		}
	})
}
