package extract

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// rootsOf lists the roots of one kind, whether or not they exist.
func (s Scope) rootsOf(kind record.RootKind) (paths []string) {
	for _, root := range s.roots() {
		if root.Kind == kind && !root.isNamed {
			paths = append(paths, root.Path)
		}
	}
	return paths
}

// BackupRoot is the folder that backups are looked for in.
func (s Scope) BackupRoot() string { return s.rootsOf(record.Backup)[0] }

// ArchiveRoots are the external roots.
func (s Scope) ArchiveRoots() []string { return s.rootsOf(record.Archive) }

// ListAll lists everything at or below a path but its folders, in path order. It follows a link
// only at the path itself.
func ListAll(root string) (entries []record.Entry) {
	start := root
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		start += string(filepath.Separator)
	}
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error { // Each error becomes an entry.
		if err == nil && entry.IsDir() {
			return nil
		}
		var stamp record.Stamp
		if err == nil {
			stamp, err = stat(path)
		}
		listed := record.Entry{Path: filepath.Clean(path), Size: stamp.Size}
		if err != nil {
			listed.Fault = source.FaultOf(err).Message
		}
		entries = append(entries, listed)
		return nil
	})
	return entries
}

// IsAsRead reports whether a file exists and has not changed since the store read it.
func IsAsRead(file *record.File) bool {
	now, err := stat(file.Path)
	now.Companions = file.Companions
	return err == nil && now == file.Stamp
}

// Within returns a test of whether a path is at or below root: as written, or once links are followed.
func Within(root string) func(path string) bool {
	roots := []string{root}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		roots = slices.Compact(append(roots, resolved))
	}
	return func(path string) bool {
		if isBelowAny(path, roots) {
			return true
		}
		resolved, err := filepath.EvalSymlinks(path)
		return err == nil && isBelowAny(resolved, roots)
	}
}

// Exists reports whether there is a file or folder at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
