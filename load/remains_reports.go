package load

import (
	"os"
	"path/filepath"
	"slices"

	"astore/transform"
)

// AddOldReports adds to found the files that hold a removal's contents, among those in the folders
// that reports are written to, and those noted for any output but the rewritten ones.
func (d Dir) AddOldReports(found []Remains, removal *transform.Removal, folders, rewritten []string) []Remains {
	var paths []string
	isSettled := map[string]bool{}
	for _, remains := range found {
		isSettled[remains.Path] = true
	}
	for name, output := range d.ReadWritten() {
		for path := range output.Sizes {
			if !filepath.IsAbs(path) {
				path = d.Path(path)
			}
			paths, isSettled[path] = append(paths, path), isSettled[path] || slices.Contains(rewritten, name)
		}
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // What cannot be listed cannot be named.
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	slices.Sort(paths)
	names := newNameSearch(removal.Names)
	for _, path := range slices.Compact(paths) {
		if !isSettled[path] && names.isIn(path) {
			found = append(found, Remains{Path: path, Kind: "file"})
		}
	}
	return found
}
