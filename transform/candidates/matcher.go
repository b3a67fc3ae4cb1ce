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

// distinctEvent is the type of event that says projects are not one.
const distinctEvent = "distinct"

// maxNamesakes is how many projects may share a name or a root commit before that is taken for a
// convention or a template. It also keeps the search linear.
const maxNamesakes = 12

// projectPair has the lower number first.
type projectPair [2]int

func pairOf(a, b *features) projectPair { return projectPair{min(a.no, b.no), max(a.no, b.no)} }

// matcher finds the pairs of projects that have something in common.
type matcher struct {
	projects []*features
	byKey    map[string]*features
	byID     map[string]*features
	// byFolder has the projects of a folder key.
	byFolder map[string][]*features
	// apart are the pairs that a person told apart.
	apart map[projectPair]bool
	// repoMoves and sessionMoves describe what was recorded of a pair.
	repoMoves, sessionMoves map[projectPair]string
}

func newMatcher(l *ledger.ProjectTables) *matcher {
	m := &matcher{
		byKey:        map[string]*features{},
		byID:         map[string]*features{},
		byFolder:     map[string][]*features{},
		apart:        map[projectPair]bool{},
		repoMoves:    map[projectPair]string{},
		sessionMoves: map[projectPair]string{},
	}
	claimed := map[string][]string{}
	for _, seen := range l.RepoObservations {
		if seen.Path != "" && seen.Confidence != ledger.ByScan {
			claimed[seen.IdentityID] = append(claimed[seen.IdentityID], folderpath.Key(seen.Path))
		}
	}
	for no := range l.Projects {
		project := &l.Projects[no]
		m.addProject(newFeatures(no, project, claimed[project.IdentityID]))
	}
	for _, p := range m.projects {
		p.isPart = p.Kind == ledger.FolderProject && m.liesInAnother(p.topKeys[0])
	}
	for _, seen := range l.RepoObservations {
		if p := m.byID[seen.IdentityID]; p != nil {
			p.remotes = sliceutil.AppendNew(p.remotes, repoidentity.RemoteKey(seen.Remote))
		}
	}
	for i := range l.RepoEvents {
		m.addEvent(&l.RepoEvents[i])
	}
	m.addSessionMoves(ledger.SortMoves(l.Relocations))
	return m
}

func (m *matcher) addProject(p *features) {
	m.projects = append(m.projects, p)
	m.byKey[p.Key] = p
	if p.IdentityID != "" {
		m.byID[p.IdentityID] = p
	}
	for _, folder := range slices.Concat(p.tops, p.Folders) {
		if key := folderpath.Key(folder); !slices.Contains(m.byFolder[key], p) {
			m.byFolder[key] = append(m.byFolder[key], p)
		}
	}
}

// liesInAnother reports whether a folder is below that of another project with a telling name.
func (m *matcher) liesInAnother(key string) bool {
	for above := range folderpath.SelfAndAncestors(folderpath.Parent(key)) {
		if len(m.byFolder[above]) > 0 && !folderpath.IsHome(above) && !isGenericFolder(above) {
			return true
		}
	}
	return false
}

// named returns the projects that one side of an event names.
func (m *matcher) named(identityID, path string) []*features {
	if p := m.byID[identityID]; p != nil {
		return append([]*features{p}, m.byFolder[folderpath.Key(path)]...)
	}
	return m.byFolder[folderpath.Key(path)]
}

func (m *matcher) addEvent(event *ledger.RepoEvent) {
	sides := [][]*features{m.named(event.IdentityID, event.FromPath), m.named(event.RelatedID, event.ToPath)}
	switch event.Type {
	case "rename", "move", "alias", "superseded_by":
		how := "recorded " + event.Type + " of the repository"
		if event.FromPath != "" && event.ToPath != "" {
			how += ": " + event.FromPath + " → " + event.ToPath
		}
		eachPair(sides, func(pair projectPair) { m.repoMoves[pair] = cmp.Or(m.repoMoves[pair], how) })
	case distinctEvent, "fork", "swap":
		// A rejection names its projects twice, since a folder's key changes when it gains a remote.
		rejected := repoidentity.ParseMetadata(event.Metadata)
		for _, key := range rejected.Projects {
			if p := m.byKey[key]; p != nil {
				sides = append(sides, []*features{p})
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

// addSessionMoves keeps the moves that may show a rename. Sessions that leave a scratch folder, or one
// that feeds several projects, were only begun in the wrong place.
func (m *matcher) addSessionMoves(moves []record.Relocation) {
	targets := map[*features][]*features{}
	evidence := map[projectPair]string{}
	for i := range moves {
		move := &moves[i]
		from := m.onlyProjectIn(move.FromCwd)
		to := m.onlyProjectIn(move.ToCwd)
		if move.Relation != record.Moved || from == nil || to == nil || from == to {
			continue
		}
		if pair := pairOf(from, to); evidence[pair] == "" {
			evidence[pair] = "a session was moved: " + move.FromCwd + " → " + move.ToCwd
			targets[from] = append(targets[from], to)
		}
	}
	for from, to := range targets {
		if len(to) == 1 && len(from.names) > 0 && !from.name.isGeneric {
			pair := pairOf(from, to[0])
			m.sessionMoves[pair] = evidence[pair]
		}
	}
}

// onlyProjectIn returns nil for a folder that held no project, or several.
func (m *matcher) onlyProjectIn(folder string) *features {
	if found := m.byFolder[folderpath.Key(folder)]; len(found) == 1 {
		return found[0]
	}
	return nil
}

// areApart reports whether a person has decided that two projects are not one: by rejecting the pair, by
// curating both, or by giving one of them only a part of a work tree or of a folder's time.
func (m *matcher) areApart(a, b *features) bool {
	if m.apart[pairOf(a, b)] || a.isCurated() && b.isCurated() {
		return true
	}
	if !a.isCurated() && !b.isCurated() {
		return false
	}
	return firstShared(a.workTrees, b.workTrees) != "" || firstShared(a.topKeys, b.topKeys) != ""
}

// matches returns the pairs that score enough, the strongest first.
func (m *matcher) matches() []match {
	var matches []match
	for pair := range m.pairs() {
		a := m.projects[pair[0]]
		b := m.projects[pair[1]]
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
