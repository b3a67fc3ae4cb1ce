package extract

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Scan is what a look at the roots showed. No transcript was opened for it.
type Scan struct {
	Roots []*Root
	// Problems concern what could not be listed, or is no regular file.
	Problems []record.Problem

	scope Scope
	now   time.Time
	found []found
	// unseen lists the paths that could not be looked into: their files may well still be there.
	unseen []string
}

// found is a file whose name fits at least one format.
type found struct {
	path    string
	root    *Root
	formats []*source.Format
	stamp   record.Stamp
}

// Scan lists and stats the files of all roots.
func (s Scope) Scan() *Scan {
	scan := &Scan{Roots: s.roots(), scope: s, now: time.Now(), unseen: slices.Clone(s.Exclude)}
	walk := walker{scan: scan, slots: make(chan struct{}, runtime.GOMAXPROCS(0)-1)}
	for _, root := range scan.Roots {
		walk.root(root)
	}
	walk.group.Wait()

	// Where roots overlap, a file belongs to the first.
	order := map[*Root]int{}
	for i, root := range scan.Roots {
		order[root] = i
	}
	slices.SortFunc(scan.found, func(a, b found) int {
		if byPath := strings.Compare(a.path, b.path); byPath != 0 {
			return byPath
		}
		return order[a.root] - order[b.root]
	})
	scan.found = slices.CompactFunc(scan.found, func(a, b found) bool { return a.path == b.path })
	slices.SortFunc(scan.Problems, func(a, b record.Problem) int { return strings.Compare(a.Path, b.Path) })
	scan.Problems = slices.Compact(scan.Problems)
	return scan
}

type walker struct {
	scan  *Scan
	mutex sync.Mutex
	group sync.WaitGroup
	slots chan struct{}
}

func (w *walker) root(root *Root) {
	info, err := os.Stat(root.Path)
	root.Exists = err == nil
	switch {
	case err != nil && (root.isNamed || !isMissing(err)):
		w.fail(root.Path, err)
	case err != nil || isBelowAny(root.Path, w.scan.scope.Exclude):
	case info.IsDir():
		w.folder(root, root.Path, root.formats, nil)
	case root.Kind == record.Live:
		w.add(w.file(nil, root, root.Path, root.formats))
	default:
		w.add(w.file(nil, root, root.Path, matching(root.formats, root.Path)))
	}
}

// folder lists a folder. links holds the targets of the links that led to it.
func (w *walker) folder(root *Root, dir string, formats []*source.Format, links []string) {
	entries, err := readDir(dir)
	if err != nil && !isMissing(err) {
		w.fail(dir, err)
	}
	var files []found
	for _, entry := range entries {
		path := dir + string(filepath.Separator) + entry.Name()
		isDir := entry.IsDir()
		isLink := entry.Type()&fs.ModeSymlink != 0
		if isLink {
			info, err := os.Stat(path)
			isDir = err == nil && info.IsDir()
		}
		if !isDir {
			files = w.file(files, root, path, matching(formats, path))
			continue
		}
		inside := entering(root, formats, path)
		followed := links
		if isLink {
			followed = follow(root, path, links)
		}
		if len(inside) > 0 && (!isLink || followed != nil) && !w.isSkipped(path, entry.Name()) {
			w.spawn(func() { w.folder(root, path, inside, followed) })
		}
	}
	w.add(files)
}

// readDir leaves the entries unsorted, since all files are sorted at the end.
func readDir(dir string) ([]fs.DirEntry, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

func (w *walker) isSkipped(dir, name string) bool {
	return name == ".git" || name == "node_modules" || dir == w.scan.scope.Home.Store || isBelowAny(dir, w.scan.scope.Exclude)
}

// follow adds a linked folder's target to links. It gives nil for a link into what is being walked
// already, or above it: that would be a loop or a second copy.
func follow(root *Root, link string, links []string) []string {
	target, err := filepath.EvalSymlinks(link)
	top, topErr := filepath.EvalSymlinks(root.Path)
	if err != nil || topErr != nil {
		return nil
	}
	for _, walked := range append([]string{top}, links...) {
		if isBelow(target, walked) || isBelow(walked, target) {
			return nil
		}
	}
	return append(slices.Clip(links), target)
}

func (w *walker) spawn(work func()) {
	select {
	case w.slots <- struct{}{}:
		w.group.Go(func() {
			work()
			<-w.slots
		})
	default:
		work()
	}
}

func (w *walker) file(files []found, root *Root, path string, formats []*source.Format) []found {
	if len(formats) == 0 {
		return files
	}
	stamp, err := stampOf(path, formats)
	if err == nil {
		return append(files, found{path: path, root: root, formats: formats, stamp: stamp})
	}
	if !isMissing(err) {
		w.fail(path, err)
	}
	return files
}

func (w *walker) add(files []found) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.scan.found = append(w.scan.found, files...)
}

func (w *walker) fail(path string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	fault := source.FaultOf(err)
	w.scan.Problems = append(w.scan.Problems, record.Problem{Path: path, Code: fault.Code, Message: fault.Message})
	w.scan.unseen = append(w.scan.unseen, path)
}

func matching(formats []*source.Format, path string) []*source.Format {
	return keep(formats, func(format *source.Format) bool { return format.Matches != nil && format.Matches(path) })
}

func entering(root *Root, formats []*source.Format, dir string) []*source.Format {
	return keep(formats, func(format *source.Format) bool {
		return root.Kind != record.Live || format.Enters == nil || format.Enters(dir)
	})
}

// keep filters formats, and shares the slice in the usual case that all are kept.
func keep(formats []*source.Format, wanted func(*source.Format) bool) []*source.Format {
	unwanted := func(format *source.Format) bool { return !wanted(format) }
	if !slices.ContainsFunc(formats, unwanted) {
		return formats
	}
	return slices.DeleteFunc(slices.Clone(formats), unwanted)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// isBelow reports whether path is dir or lies in it.
func isBelow(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || os.IsPathSeparator(rest[0]) || dir != "" && os.IsPathSeparator(dir[len(dir)-1]))
}

func isBelowAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return isBelow(path, dir) })
}
