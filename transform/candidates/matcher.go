package candidates

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// DistinctEvent is the type of event that says projects are not one.
const DistinctEvent = "distinct"

// maxNamesakes is how many projects may share a name or a root commit before that is taken for a
// convention or a template. It also keeps the search linear.
const maxNamesakes = 12

// projectPair has the lower number first.
type projectPair [2]int

func pairOf(a, b *features) projectPair { return projectPair{min(a.no, b.no), max(a.no, b.no)} }

// matcher finds the pairs of projects that have something in common.
type matcher struct {
	suspects []*features
	byKey    map[string]*features
	byID     map[string]*features
	// byFolder has the projects of a FolderKey.
	byFolder map[string][]*features
	// apart are the pairs that a person told apart.
	apart map[projectPair]bool
	// repoMoves and sessionMoves describe what was recorded of a pair.
	repoMoves, sessionMoves map[projectPair]string
}

func newMatcher(l *ledger.Ledger) *matcher {
	m := &matcher{
		byKey: map[string]*features{}, byID: map[string]*features{}, byFolder: map[string][]*features{},
		apart: map[projectPair]bool{}, repoMoves: map[projectPair]string{}, sessionMoves: map[projectPair]string{},
	}
	claimed := map[string][]string{}
	for _, seen := range l.RepoObservations {
		if seen.Path != "" && seen.Confidence != ledger.ByScan {
			claimed[seen.IdentityID] = append(claimed[seen.IdentityID], folderpath.Key(seen.Path))
		}
	}
	for no := range l.Projects {
		s := newFeatures(no, &l.Projects[no], claimed[l.Projects[no].IdentityID])
		m.suspects, m.byKey[s.Key] = append(m.suspects, s), s
		if s.IdentityID != "" {
			m.byID[s.IdentityID] = s
		}
		for _, folder := range slices.Concat(s.tops, s.Folders) {
			if key := folderpath.Key(folder); !slices.Contains(m.byFolder[key], s) {
				m.byFolder[key] = append(m.byFolder[key], s)
			}
		}
	}
	for _, s := range m.suspects {
		s.isPart = s.Kind == ledger.FolderProject && m.liesInAnother(s.topKeys[0])
	}
	for _, seen := range l.RepoObservations {
		if s := m.byID[seen.IdentityID]; s != nil {
			s.remotes = sliceutil.AppendNew(s.remotes, repoidentity.RemoteKey(seen.Remote))
		}
	}
	for i := range l.RepoEvents {
		m.noteEvent(&l.RepoEvents[i])
	}
	m.noteSessionMoves(l.Moves())
	return m
}

func (m *matcher) liesInAnother(key string) bool {
	for above := range folderpath.SelfAndAncestors(folderpath.Parent(key)) {
		if len(m.byFolder[above]) > 0 && !folderpath.IsHome(above) && !parseFolderName(folderpath.Base(above)).isGeneric {
			return true
		}
	}
	return false
}

// named returns the projects that one side of an event names.
func (m *matcher) named(identityID, path string) []*features {
	if s := m.byID[identityID]; s != nil {
		return append([]*features{s}, m.byFolder[folderpath.Key(path)]...)
	}
	return m.byFolder[folderpath.Key(path)]
}

func (m *matcher) noteEvent(event *ledger.RepoEvent) {
	sides := [][]*features{m.named(event.IdentityID, event.FromPath), m.named(event.RelatedID, event.ToPath)}
	switch event.Type {
	case "rename", "move", "alias", "superseded_by":
		how := "recorded " + event.Type + " of the repository"
		if event.FromPath != "" && event.ToPath != "" {
			how += ": " + event.FromPath + " → " + event.ToPath
		}
		eachPair(sides, func(pair projectPair) { m.repoMoves[pair] = cmp.Or(m.repoMoves[pair], how) })
	case DistinctEvent, "fork", "swap":
		// A rejection names its projects twice, since a folder's key changes when it gains a remote.
		rejected := repoidentity.ParseMetadata(event.Metadata)
		for _, key := range rejected.Projects {
			if s := m.byKey[key]; s != nil {
				sides = append(sides, []*features{s})
			}
		}
		for _, path := range rejected.Paths {
			sides = append(sides, m.byFolder[folderpath.Key(path)])
		}
		eachPair(sides, func(pair projectPair) { m.apart[pair] = true })
	}
}

// eachPair visits the pairs of different projects from different sides.
func eachPair(sides [][]*features, visit func(projectPair)) {
	for i, side := range sides {
		for _, a := range side {
			for _, b := range slices.Concat(sides[:i]...) {
				if a != b {
					visit(pairOf(a, b))
				}
			}
		}
	}
}

// noteSessionMoves keeps the moves that may be a rename. Sessions leave a scratch folder, or one
// that feeds several projects, because they were begun in the wrong place.
func (m *matcher) noteSessionMoves(moves []record.Relocation) {
	targets := map[*features][]*features{}
	how := map[projectPair]string{}
	for i := range moves {
		from, to := m.byFolder[folderpath.Key(moves[i].FromCwd)], m.byFolder[folderpath.Key(moves[i].ToCwd)]
		if moves[i].Relation != record.Moved || len(from) != 1 || len(to) != 1 || from[0] == to[0] {
			continue
		}
		if pair := pairOf(from[0], to[0]); how[pair] == "" {
			how[pair], targets[from[0]] = "a session was moved: "+moves[i].FromCwd+" → "+moves[i].ToCwd, append(targets[from[0]], to[0])
		}
	}
	for from, to := range targets {
		if len(to) == 1 && len(from.names) > 0 && !from.name.isGeneric {
			m.sessionMoves[pairOf(from, to[0])] = how[pairOf(from, to[0])]
		}
	}
}

// areApart reports whether a person has decided that two projects are not one: in so many words, or
// by curating both, or by giving only a part of a work tree, or of a folder's time, to one.
func (m *matcher) areApart(a, b *features) bool {
	isCurated, isOtherCurated := a.Kind == ledger.IdentityProject, b.Kind == ledger.IdentityProject
	if m.apart[pairOf(a, b)] || isCurated && isOtherCurated {
		return true
	}
	return (isCurated || isOtherCurated) && cmp.Or(firstShared(a.workTrees, b.workTrees), firstShared(a.topKeys, b.topKeys)) != ""
}

// matches lists the pairs that score enough, the strongest first.
func (m *matcher) matches() []match {
	var matches []match
	for pair := range m.pairs() {
		a, b := m.suspects[pair[0]], m.suspects[pair[1]]
		if m.areApart(a, b) {
			continue
		}
		if found := m.match(a, b); found.score >= lowScore {
			matches = append(matches, found)
		}
	}
	slices.SortFunc(matches, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.a.no, y.a.no), cmp.Compare(x.b.no, y.b.no))
	})
	return matches
}
