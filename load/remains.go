package load

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/transform"
)

// Remains is a file or folder that still holds something that was removed from the store.
type Remains struct {
	Path string `json:"path"`
	// Kind is export, backup, sidecar or file.
	Kind string `json:"kind"`
	// Host is that of a Parquet export.
	Host Nullable `json:"host"`
}

// FindRemains lists what astore knows to hold a removal's contents, apart from the transcripts, the
// store and the outputs of a run. It also searches the store's folder for their names.
func (d Dir) FindRemains(removal *transform.Removal, intake Intake) []Remains {
	var found []Remains
	add := func(path, kind, host string) {
		isListed := slices.ContainsFunc(found, func(r Remains) bool { return r.Path == path && string(r.Host) == host })
		if _, err := os.Stat(path); err == nil && !isListed {
			found = append(found, Remains{path, kind, Nullable(host)})
		}
	}
	for _, noted := range d.NotedExports() {
		if noted.Host == "" || slices.Contains(removal.Hosts, noted.Host) {
			add(noted.Path, "export", noted.Host)
		}
	}
	for _, imported := range intake.Imports {
		for _, folder := range imported.Folders {
			shards, _ := shardsIn(folder) // One that is gone holds nothing.
			for _, s := range shards {
				if slices.Contains(removal.Hosts, s.host) {
					add(folder, "export", s.host)
				}
			}
		}
	}
	for _, path := range removal.Notes {
		add(path, "sidecar", "")
	}
	isRewritten := map[string]bool{storeName: true}
	for _, output := range d.ReadWritten() {
		for path := range output.Sizes {
			isRewritten[filepath.ToSlash(path)] = true
		}
	}
	names := newNameSearch(removal.Names)
	// What cannot be listed or read cannot be named either.
	_ = fs.WalkDir(os.DirFS(string(d)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == workName:
			return fs.SkipDir
		case err == nil && entry.Type().IsRegular() && !isRewritten[name]:
			// A store is compressed, so a search would prove nothing.
			if strings.HasPrefix(name, storeName) {
				add(d.Path(name), "backup", "")
			} else if names.isIn(d.Path(name)) {
				add(d.Path(name), "file", "")
			}
		}
		return nil
	})
	return found
}

// nameSearch looks for many names at once, by their last bytes.
type nameSearch map[[shortestName]byte][][]byte

// shortestName leaves out the names that would be found by chance.
const shortestName = 8

func newNameSearch(names []string) nameSearch {
	search := nameSearch{}
	for _, name := range names {
		if text := []byte(name); len(text) >= shortestName {
			// Paths share their start and their suffix, but seldom what lies before that.
			text = bytes.TrimSuffix(text, []byte(".jsonl"))
			if len(text) >= shortestName {
				end := [shortestName]byte(text[len(text)-shortestName:])
				search[end] = append(search[end], text)
			}
		}
	}
	return search
}

func (n nameSearch) isIn(path string) bool {
	if len(n) == 0 {
		return false
	}
	data, _ := os.ReadFile(path)
	for end := shortestName; end <= len(data); end++ {
		for _, name := range n[[shortestName]byte(data[end-shortestName:end])] {
			if bytes.HasSuffix(data[:end], name) {
				return true
			}
		}
	}
	return false
}
