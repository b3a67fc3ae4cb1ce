package transform

import (
	"path"
)

// scoped is a name that means something only for one provider.
type scoped struct{ provider, name string }

// refIndex finds sessions by the ways in which files name each other.
type refIndex struct {
	byIdentity map[scoped]*node
	byRef      map[scoped]*node
	// byName has nil for a file name that several sessions share.
	byName map[scoped]*node
}

func newRefIndex(size int) refIndex {
	return refIndex{make(map[scoped]*node, size), make(map[scoped]*node, size), make(map[scoped]*node, size)}
}

func (r refIndex) addFile(session *node, ref string) {
	if r.byRef[scoped{session.provider, ref}] == nil {
		r.byRef[scoped{session.provider, ref}] = session
	}
	name := scoped{session.provider, path.Base(ref)}
	if other, taken := r.byName[name]; taken && other != session {
		session = nil
	}
	r.byName[name] = session
}

// file finds a session by a record.FileRef. The name alone will do for a file that was moved to
// another folder since, unless that finds the session other, which the file is known not to be.
func (r refIndex) file(provider, ref string, other *node) *node {
	if session := r.byRef[scoped{provider, ref}]; session != nil {
		return session
	}
	if session := r.byName[scoped{provider, path.Base(ref)}]; session != other {
		return session
	}
	return nil
}
