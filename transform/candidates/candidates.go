package candidates

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Candidate proposes that several projects are one. It changes nothing until it is approved.
type Candidate struct {
	// ID depends only on the keys of Projects.
	ID string
	// StableName and DisplayName are what approving it would call the project.
	StableName, DisplayName string
	// Projects are keys, and Paths their top folders, the earliest first.
	Projects, Paths []string
	// Confidence and Score are those of the weakest link that holds the group together.
	Confidence string
	Score      int
	Evidence   []string

	Sessions    int32
	Providers   []string
	First, Last record.Time
}

// ApproveArgs is the command line that approves it.
func (c *Candidate) ApproveArgs() []string {
	return []string{"astore", "approve-repo-identity", "--candidate", c.ID, "--yes"}
}

// RejectArgs is the command line that rejects it.
func (c *Candidate) RejectArgs() []string {
	return []string{"astore", "reject-repo-identity", "--candidate", c.ID, "--yes"}
}

// Tables lists the tables that Candidates reads.
func Tables(l *ledger.Ledger) []any {
	return []any{&l.Projects, &l.RepoIdentities, &l.RepoObservations, &l.RepoEvents, &l.Relocations}
}

// Find lists the projects that look like one, the likeliest first. Each project is in at
// most one.
func Find(l *ledger.Ledger) []Candidate {
	m := newMatcher(l)
	taken := map[string]bool{}
	for _, identity := range l.RepoIdentities {
		taken[identity.StableName] = true
	}
	var candidates []Candidate
	for _, group := range m.groups() {
		candidates = append(candidates, group.candidate(taken))
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Sessions, a.Sessions), cmp.Compare(a.ID, b.ID))
	})
	return candidates
}

// cluster is a candidate while it grows.
type cluster struct {
	members []*features
	matches []match
}

// groups joins the strongest matches first, and leaves out one that would bring together projects
// that are known to differ.
func (m *matcher) groups() []*cluster {
	matches := m.matches()
	groupOf := make([]*cluster, len(m.suspects))
	for i, s := range m.suspects {
		groupOf[i] = &cluster{members: []*features{s}}
	}
	for _, found := range matches {
		into, from := groupOf[found.a.no], groupOf[found.b.no]
		if into == from || !m.mayJoin(into, from, found.score) {
			continue
		}
		into.members, into.matches = append(into.members, from.members...), append(append(into.matches, from.matches...), found)
		for _, member := range from.members {
			groupOf[member.no] = into
		}
	}
	var groups []*cluster
	for i, group := range groupOf {
		if len(group.members) > 1 && group.members[0].no == i {
			groups = append(groups, group)
		}
	}
	return groups
}

func (m *matcher) mayJoin(a, b *cluster, score int) bool {
	// A guess would spoil a group that is otherwise fit to be approved.
	if score < mediumScore && len(a.members)+len(b.members) > 2 {
		return false
	}
	for _, one := range a.members {
		for _, other := range b.members {
			if m.areApart(one, other) || score < highScore && one.seemsUnlike(other) && m.match(one, other).score < lowScore {
				return false
			}
		}
	}
	return true
}

func (g *cluster) candidate(taken map[string]bool) Candidate {
	slices.SortFunc(g.members, func(a, b *features) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.Key, b.Key)) })
	c := Candidate{Score: g.matches[0].score}
	for _, member := range g.members {
		c.Projects, c.Paths = append(c.Projects, member.Key), sliceutil.AppendNew(c.Paths, member.tops...)
		c.Sessions, c.Providers = c.Sessions+member.Sessions, sliceutil.AppendNew(c.Providers, member.Providers...)
		c.First, c.Last = record.Earliest(c.First, member.first), max(c.Last, member.last)
	}
	for _, found := range g.matches {
		c.Score, c.Evidence = min(c.Score, found.score), sliceutil.AppendNew(c.Evidence, found.evidence...)
	}
	slices.Sort(c.Providers)
	c.ID = record.PublicID("repo_candidate", slices.Sorted(slices.Values(c.Projects))...)
	c.Confidence = confidenceOfScore(c.Score)
	c.StableName, c.DisplayName = g.names(taken)
	return c
}

// names are those of a curated member; else of the plainest name, the latest of equals.
func (g *cluster) names(taken map[string]bool) (stable, display string) {
	best := slices.MinFunc(g.members, func(a, b *features) int {
		return cmp.Or(sliceutil.TrueFirst(a.Kind == ledger.IdentityProject, b.Kind == ledger.IdentityProject),
			sliceutil.FalseFirst(a.name.isGeneric, b.name.isGeneric), sliceutil.FalseFirst(a.name.isDecorated, b.name.isDecorated), cmp.Compare(b.last, a.last))
	})
	if best.Kind == ledger.IdentityProject {
		return best.Key, best.Name
	}
	words := wordsOf(best.name.text)
	base := cmp.Or(strings.Join(words, "-"), "project")
	stable = base
	for n := 2; taken[stable]; n++ {
		stable = base + "-" + strconv.Itoa(n)
	}
	for i, word := range words {
		letters := []rune(word)
		words[i] = strings.ToUpper(string(letters[:1])) + string(letters[1:])
	}
	return stable, cmp.Or(strings.Join(words, " "), stable)
}
