package candidates

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// The kinds of blocking key.
const (
	nameKey record.Key = iota
	remoteKey
	commitKey
	folderKey
)

// blockingKey is a hash of something that a project has, such as its name or a remote. A key that is
// not its own, such as a part of its name, relates it only to the projects whose own key that is.
type blockingKey struct {
	hash    record.Key
	project int32
	isOwn   bool
}

// pairs returns the pairs that are worth scoring: those with a recorded move or a blocking key in
// common. Sorting the keys finds them without comparing all pairs.
func (m *matcher) pairs() map[projectPair]bool {
	pairs := map[projectPair]bool{}
	for pair := range m.repoMoves {
		pairs[pair] = true
	}
	for pair := range m.sessionMoves {
		pairs[pair] = true
	}
	keys := m.sortedKeys()
	for len(keys) > 0 {
		size := 1
		for size < len(keys) && keys[size].hash == keys[0].hash {
			size++
		}
		m.addPairs(pairs, keys[:size])
		keys = keys[size:]
	}
	return pairs
}

// sortedKeys returns the distinct keys of all projects by hash, the own ones of each hash first.
func (m *matcher) sortedKeys() []blockingKey {
	const usualKeysPerProject = 24
	keys := make([]blockingKey, 0, usualKeysPerProject*len(m.projects))
	for _, p := range m.projects {
		keys = p.appendKeys(keys)
	}
	slices.SortFunc(keys, func(a, b blockingKey) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Or(sliceutil.TrueFirst(a.isOwn, b.isOwn), cmp.Compare(a.project, b.project))
	})
	return slices.Compact(keys)
}

// addPairs takes the keys of one hash, and pairs each project whose own key it is with all the others.
func (m *matcher) addPairs(pairs map[projectPair]bool, block []blockingKey) {
	owners := block
	if end := slices.IndexFunc(block, func(key blockingKey) bool { return !key.isOwn }); end >= 0 {
		owners = block[:end]
	}
	if len(owners) > maxNamesakes {
		return
	}
	for _, owner := range owners {
		for _, other := range block {
			if other.project != owner.project {
				pairs[pairOf(m.projects[owner.project], m.projects[other.project])] = true
			}
		}
	}
}

func (p *features) appendKeys(keys []blockingKey) []blockingKey {
	add := func(kind record.Key, isOwn bool, values ...string) {
		for _, value := range values {
			if value != "" {
				keys = append(keys, blockingKey{hash: kind.WithString(value), project: int32(p.no), isOwn: isOwn})
			}
		}
	}
	const own, related = true, false
	add(remoteKey, own, p.remotes...)
	add(commitKey, own, p.commits...)
	add(folderKey, own, p.topKeys...)
	for _, name := range p.names {
		if name.isGeneric {
			continue
		}
		add(nameKey, own, name.stem, name.sortedWords())
		add(nameKey, own, name.spellings()...)
		add(nameKey, related, name.parts()...)
		add(nameKey, related, name.acronym())
	}
	return keys
}
