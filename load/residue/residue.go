// Package residue takes what was removed from the store, and returns the files that astore knows to
// hold it still: exports, backups, sidecars and old reports.
package residue

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/load/backup"
	"astore/load/encode"
	"astore/load/output"
	"astore/load/parquet"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/forget"
)

// Copy is a file or folder that still holds something that was removed from the store.
type Copy struct {
	Path string `json:"path"`
	// Kind is export, backup, unmerged, sidecar or file.
	Kind string `json:"kind"`
	// Host is that of a Parquet export.
	Host encode.Nullable `json:"host"`
}

// KindUnmerged is a backup that may also have history which the store lacks.
const KindUnmerged = "unmerged"

// Places say where to look.
type Places struct {
	Dir     storedir.Dir
	Imports []store.Import
	// ReportFolders are those outside the store's that reports are written to.
	ReportFolders []string
	// Rewritten are the outputs that are about to be made again, and so hold nothing.
	Rewritten []*output.Output
}

// finder collects copies, each once.
type finder struct {
	Places
	names  nameSearch
	copies []Copy
}

// Find lists the copies of a removal's contents, apart from the transcripts.
func Find(removal *forget.Removal, places Places) []Copy {
	f := &finder{Places: places, names: newNameSearch(removal.Names)}
	f.findExports(removal.Hosts)
	for _, path := range removal.Notes {
		f.add(Copy{Path: path, Kind: "sidecar"})
	}
	f.findUnmerged()
	f.findFiles()
	return f.copies
}

func (f *finder) add(found Copy) {
	isListed := slices.ContainsFunc(f.copies, func(c Copy) bool { return c.Path == found.Path && c.Host == found.Host })
	if _, err := os.Stat(found.Path); err == nil && !isListed {
		f.copies = append(f.copies, found)
	}
}

// findExports adds the exports of the whole store, and those of the hosts that lost something.
func (f *finder) findExports(hosts []string) {
	for _, export := range f.Dir.Exports() {
		if export.Host == "" || slices.Contains(hosts, export.Host) {
			f.add(Copy{Path: export.Path, Kind: "export", Host: encode.Nullable(export.Host)})
		}
	}
	for _, imported := range f.Imports {
		for _, folder := range imported.Folders {
			for _, host := range parquet.HostsIn(folder) {
				if slices.Contains(hosts, host) {
					f.add(Copy{Path: folder, Kind: "export", Host: encode.Nullable(host)})
				}
			}
		}
	}
}

// findUnmerged adds the earlier stores that are held for a restore. Forgetting replaces the others.
func (f *finder) findUnmerged() {
	backups, _ := backup.List(f.Dir) // What cannot be listed cannot be named.
	for _, held := range backup.In(backups, backup.Unmerged) {
		f.add(Copy{Path: held.Path, Kind: KindUnmerged})
	}
}

// findFiles searches the store's folder, the report folders and the manifest's files for the names.
func (f *finder) findFiles() {
	paths := f.storeDirFiles()
	isRewritten := map[string]bool{f.Dir.StorePath(): true, f.Dir.Path(output.ManifestName): true}
	for name, entry := range output.ReadManifest(f.Dir) {
		isOfRun := slices.ContainsFunc(f.Rewritten, func(o *output.Output) bool { return o.Name == name })
		for _, path := range entry.Paths(f.Dir) {
			paths = append(paths, path)
			isRewritten[path] = isRewritten[path] || isOfRun
		}
	}
	for _, folder := range f.ReportFolders {
		entries, _ := os.ReadDir(folder) // What cannot be listed cannot be named.
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		switch {
		case isRewritten[path]:
		case strings.HasPrefix(path, f.Dir.StorePath()):
			// A store is compressed, so a search would prove nothing.
			f.add(Copy{Path: path, Kind: "backup"})
		case f.names.isIn(path):
			f.add(Copy{Path: path, Kind: "file"})
		}
	}
}

func (f *finder) storeDirFiles() []string {
	var paths []string
	// What cannot be listed cannot be named.
	_ = fs.WalkDir(os.DirFS(string(f.Dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == storedir.WorkName || name == backup.FolderName {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, f.Dir.Path(name))
		}
		return nil
	})
	return paths
}
