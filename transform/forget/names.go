package forget

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/tombstone"
)

// nameSet knows which names are gone: those that have a tombstone, and that nothing in the store
// bears now.
type nameSet struct {
	tombstones *tombstone.HashSet
	// isInUse has the hashes of the names that something which stays bears.
	isInUse map[record.Key]bool
	// hasContents has the folders that something which stays lies below, by their keys.
	hasContents map[string]bool
	// removed has the names that this run removed, in plain text.
	removed map[string]bool
}

func newNameSet(tombstones *tombstone.HashSet) *nameSet {
	return &nameSet{
		tombstones:  tombstones,
		isInUse:     map[record.Key]bool{},
		hasContents: map[string]bool{},
		removed:     map[string]bool{},
	}
}

// remove gives tombstones to ids, paths or folders.
func (s *nameSet) remove(cause tombstone.Cause, names ...string) {
	for _, name := range names {
		if name != "" && name != "." {
			s.tombstones.Add(tombstone.Name.Hash(name), cause)
			s.removed[name] = true
		}
	}
}

// keep records that something which stays bears these names.
func (s *nameSet) keep(names ...string) {
	for _, name := range names {
		s.isInUse[tombstone.Name.Hash(name)] = true
	}
}

// keepFoldersAbove records that something which stays lies at a path.
func (s *nameSet) keepFoldersAbove(path string) {
	for dir := folderpath.Dir(path); dir != ""; dir = folderpath.Dir(dir) {
		s.hasContents[folderpath.Key(dir)] = true
	}
}

func (s *nameSet) isKept(name string) bool { return s.isInUse[tombstone.Name.Hash(name)] }

func (s *nameSet) causeIn(domain tombstone.Domain, name string) tombstone.Cause {
	hash := domain.Hash(name)
	if name == "" || s.isInUse[hash] {
		return tombstone.Kept
	}
	return s.tombstones.Cause(hash)
}

// cause returns why an id, a path or a folder is gone, or Kept.
func (s *nameSet) cause(name string) tombstone.Cause { return s.causeIn(tombstone.Name, name) }

func (s *nameSet) isGone(name string) bool { return s.cause(name) != tombstone.Kept }

// listGone returns the names that this run removed and that are not in use, sorted.
func (s *nameSet) listGone() []string {
	return sliceutil.Filter(slices.Sorted(maps.Keys(s.removed)), s.isGone)
}

// minIDLength is the length of the shortest word that is taken for an id. Shorter ones could be anything.
const minIDLength = 16

// isMentionedIn reports whether a text is a name that is gone, or has one in it as a word.
func (s *nameSet) isMentionedIn(text string) bool {
	if s.isGoneOrBelowGone(text) {
		return true
	}
	if len(text) <= minIDLength || s.isKept(text) {
		return false
	}
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		word = strings.TrimRight(word, ".:")
		mayBeName := len(word) >= minIDLength || record.IsAbsolute(word)
		if mayBeName && word != text && s.isGoneOrBelowGone(word) {
			return true
		}
	}
	// An id can also be part of a word, as in a file's name.
	for id := range strings.FieldsFuncSeq(text, endsID) {
		if len(id) >= minIDLength && s.isGone(id) {
			return true
		}
	}
	return false
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()", r) }

func endsID(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isGoneOrBelowGone also holds for a path below a folder that is gone. A folder that lies above work
// that stays, as a home directory does, takes nothing below it with it.
func (s *nameSet) isGoneOrBelowGone(name string) bool {
	if s.isGone(name) {
		return true
	}
	if !record.IsAbsolute(name) {
		return false
	}
	if s.isGone(record.FileRef(name)) {
		return true
	}
	for dir := name; dir != ""; dir = folderpath.Dir(dir) {
		if s.isKept(dir) || s.hasContents[folderpath.Key(dir)] {
			return false
		}
		if s.isGone(dir) {
			return true
		}
	}
	return false
}
