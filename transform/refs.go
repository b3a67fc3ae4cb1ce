package transform

import (
	"path"
	"slices"
	"strings"

	"astore/extract/record"
)

// scoped is a name that means something only for one provider.
type scoped struct{ provider, name string }

// refIndex finds sessions by the ways in which files name each other.
type refIndex struct {
	byIdentity map[scoped]*node
	byRef      map[scoped]*node
	// byName has nil for a file name that several sessions share.
	byName map[scoped]*node
	// providers are those that have files, sorted.
	providers []string
}

func newRefIndex(size int) refIndex {
	return refIndex{make(map[scoped]*node, size), make(map[scoped]*node, size), make(map[scoped]*node, size), nil}
}

func (r *refIndex) addRef(session *node, ref string) {
	if r.byRef[scoped{session.provider, ref}] == nil {
		r.byRef[scoped{session.provider, ref}] = session
	}
	if at, known := slices.BinarySearch(r.providers, session.provider); !known {
		r.providers = slices.Insert(r.providers, at, session.provider)
	}
}

func (r *refIndex) addFile(session *node, ref string) {
	r.addRef(session, ref)
	name := scoped{session.provider, path.Base(ref)}
	if other, taken := r.byName[name]; taken && other != session {
		session = nil
	}
	r.byName[name] = session
}

// file finds a session by a record.FileRef. The name alone will do for a file that was moved to
// another folder since, unless that finds the session other, which the file is known not to be.
func (r *refIndex) file(provider, ref string, other *node) *node {
	if session := r.byRef[scoped{provider, ref}]; session != nil {
		return session
	}
	if session := r.byName[scoped{provider, path.Base(ref)}]; session != other {
		return session
	}
	return nil
}

// anyFile finds the session, of any provider, of a path that a person wrote.
func (r *refIndex) anyFile(written string) *node { return r.anyFileBut(written, nil) }

func (r *refIndex) anyFileBut(written string, other *node) *node {
	ref := record.FileRef(written)
	for _, provider := range r.providers {
		if session := r.file(provider, ref, other); session != nil {
			return session
		}
	}
	return nil
}

// edgeEnds finds the sessions of a curated edge. Its two files may have one name, in two folders.
func (r *refIndex) edgeEnds(edge *record.Overlay) (source, target *node) {
	source, target = r.anyFile(edge.Subject), r.anyFile(edge.Destination)
	if source == target {
		return r.anyFileBut(edge.Subject, target), r.anyFileBut(edge.Destination, source)
	}
	return source, target
}

// holderAt picks the copy of a session that a path means, which may be written under another home:
// the one whose place below its root the path spells out the most of. It gives nil for no session,
// or one that was never read.
func (n *node) holderAt(written string) *holder {
	if n == nil || len(n.holders) == 0 {
		return nil
	}
	meant, longest := n.best(), 0
	for _, h := range n.holders {
		if h.Path == written && h.file.Host == "" {
			return h
		}
		if below := strings.TrimPrefix(h.Path, path.Dir(h.Root)); strings.HasSuffix(written, below) && len(below) > longest {
			meant, longest = h, len(below)
		}
	}
	return meant
}
