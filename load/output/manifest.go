package output

import (
	"os"
	"path/filepath"
	"slices"

	json "github.com/goccy/go-json"

	"astore/load/storedir"
)

// ManifestName is the manifest's file, in the store's folder.
const ManifestName = "outputs.json"

// Manifest records, for each output by name, what it was made from and which files it is. It is
// saved after the files, so a run that dies in between only causes them to be written again.
type Manifest map[string]Entry

// Entry is one output as it was last written.
type Entry struct {
	// Fingerprint is made of the store's revision, the settings and the day.
	Fingerprint string `json:"basis"`
	// Sizes has each file's size by its path, which is relative if it lies in the store's folder.
	Sizes map[string]int64 `json:"sizes"`
	// Existed has the answers that the output got from Inputs.Exists.
	Existed map[string]bool `json:"existed,omitempty"`
}

// ReadManifest returns the manifest. A missing or damaged one is empty, which is always safe.
func ReadManifest(dir storedir.Dir) Manifest {
	var manifest Manifest
	data, err := os.ReadFile(dir.Path(ManifestName))
	if err != nil || json.Unmarshal(data, &manifest) != nil || manifest == nil {
		return Manifest{}
	}
	return manifest
}

// Paths returns the absolute paths of the entry's files, in order.
func (e Entry) Paths(dir storedir.Dir) []string {
	var paths []string
	for path := range e.Sizes {
		paths = append(paths, absolute(dir, path))
	}
	slices.Sort(paths)
	return paths
}

func absolute(dir storedir.Dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir.Path(path)
}

func hasSize(path string, size int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == size
}

// isCurrent reports whether an output has this fingerprint, all its files are still there, and so is
// exactly that which it looked for.
func (e Entry) isCurrent(dir storedir.Dir, fingerprint string) bool {
	if e.Fingerprint != fingerprint {
		return false
	}
	for path, existed := range e.Existed {
		if exists(path) != existed {
			return false
		}
	}
	for path, size := range e.Sizes {
		if !hasSize(absolute(dir, path), size) {
			return false
		}
	}
	return true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// newEntry describes files that were just written.
func newEntry(dir storedir.Dir, fingerprint string, paths []string) (Entry, error) {
	entry := Entry{Fingerprint: fingerprint, Sizes: map[string]int64{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return Entry{}, err
		}
		if relative, err := filepath.Rel(string(dir), path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		entry.Sizes[path] = info.Size()
	}
	return entry, nil
}

// removeObsolete removes the entry's files that the next entry does not have.
func (e Entry) removeObsolete(dir storedir.Dir, next Entry, cleanup Cleanup) {
	for path, size := range e.Sizes {
		if _, isKept := next.Sizes[path]; isKept || cleanup == CleanNothing {
			continue
		}
		if filepath.IsLocal(path) || cleanup == CleanEverywhere && filepath.IsAbs(path) && hasSize(path, size) {
			_ = os.Remove(absolute(dir, path)) // One that stays costs only its space.
		}
	}
}

// RemoveOthers removes a folder's files with an extension, apart from those to keep. It is for files
// that another store may have written, and that the manifest therefore does not list.
func RemoveOthers(folder, extension string, keep []string) error {
	entries, _ := os.ReadDir(folder) // A missing folder has none.
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if filepath.Ext(path) != extension || slices.Contains(keep, path) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
