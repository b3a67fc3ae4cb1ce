package sessions

import (
	"path"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// fileIndex finds sessions by the ways in which other files name theirs.
type fileIndex struct {
	// byRef is keyed by record.FileRef.
	byRef map[scopedName]*Node
	// byName is keyed by the file's name alone. It has nil for a name that several sessions share.
	byName map[scopedName]*Node
	// providers are those that have files, sorted.
	providers []string
}

func newFileIndex(size int) fileIndex {
	return fileIndex{byRef: make(map[scopedName]*Node, size), byName: make(map[scopedName]*Node, size)}
}

func (x *fileIndex) addRef(n *Node, ref string) {
	if key := (scopedName{n.Provider, ref}); x.byRef[key] == nil {
		x.byRef[key] = n
	}
	x.providers = sliceutil.InsertSorted(x.providers, n.Provider)
}

// addRead adds a file that was read, which can be found by its name too.
func (x *fileIndex) addRead(n *Node, ref string) {
	x.addRef(n, ref)
	name := scopedName{n.Provider, path.Base(ref)}
	if other, isTaken := x.byName[name]; isTaken && other != n {
		x.byName[name] = nil
	} else {
		x.byName[name] = n
	}
}

// find returns the session of a record.FileRef, or nil. The file may have moved to another folder
// since it was named, so its name alone will do, unless that leads to the session except.
func (x *fileIndex) find(provider, ref string, except *Node) *Node {
	if n := x.byRef[scopedName{provider, ref}]; n != nil {
		return n
	}
	if n := x.byName[scopedName{provider, path.Base(ref)}]; n != except {
		return n
	}
	return nil
}

// findPath is find for a path that a person wrote, and so for any provider.
func (x *fileIndex) findPath(written string, except *Node) *Node {
	ref := record.FileRef(written)
	for _, provider := range x.providers {
		if n := x.find(provider, ref, except); n != nil {
			return n
		}
	}
	return nil
}

// FindFile returns the session, of any provider, of a path that a person wrote, or nil.
func (g *Graph) FindFile(written string) *Node { return g.files.findPath(written, nil) }
