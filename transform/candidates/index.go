package candidates

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// The kinds of trait that projects can share.
const (
	stemTrait record.Key = iota
	remoteTrait
	commitTrait
	folderTrait
)

// blockingKey says that a project has something, or is related to whichever has it.
type blockingKey struct {
	key     record.Key
	suspect int32
	isOwn   bool
}

// pairs finds those worth scoring by sorting their traits, so that not all pairs are compared.
func (m *matcher) pairs() map[projectPair]bool {
	pairs := map[projectPair]bool{}
	for _, recorded := range []map[projectPair]string{m.repoMoves, m.sessionMoves} {
		for pair := range recorded {
			pairs[pair] = true
		}
	}
	traits := make([]blockingKey, 0, 24*len(m.suspects))
	for _, s := range m.suspects {
		traits = s.appendTraits(traits)
	}
	slices.SortFunc(traits, func(a, b blockingKey) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Or(sliceutil.TrueFirst(a.isOwn, b.isOwn), cmp.Compare(a.suspect, b.suspect))
	})
	var owners []*features
	traits = slices.Compact(traits)
	for start, end := 0, 0; start < len(traits); start = end {
		for owners = owners[:0]; end < len(traits) && traits[end].key == traits[start].key; end++ {
			if traits[end].isOwn {
				owners = append(owners, m.suspects[traits[end].suspect])
			}
		}
		if len(owners) > maxNamesakes {
			continue
		}
		for _, t := range traits[start:end] {
			for _, owner := range owners {
				if s := m.suspects[t.suspect]; s != owner {
					pairs[pairOf(s, owner)] = true
				}
			}
		}
	}
	return pairs
}

func (s *features) appendTraits(traits []blockingKey) []blockingKey {
	add := func(kind record.Key, isOwn bool, values ...string) {
		for _, value := range values {
			if value != "" {
				traits = append(traits, blockingKey{kind.WithString(value), int32(s.no), isOwn})
			}
		}
	}
	add(remoteTrait, true, s.remotes...)
	add(commitTrait, true, s.commits...)
	add(folderTrait, true, s.topKeys...)
	for _, name := range s.names {
		if !name.isGeneric {
			add(stemTrait, true, name.stem, name.sortedWords())
			add(stemTrait, true, name.spellings()...)
			add(stemTrait, false, append(name.parts(), name.acronym())...)
		}
	}
	return traits
}
