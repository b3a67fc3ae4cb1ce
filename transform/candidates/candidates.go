// Package candidates takes the ledger's projects and returns the groups that look like one project
// under several names. It also returns the sidecar lines that approve or reject such a group.
//
// Each project is reduced to its features. Blocking keys pick the pairs that are worth scoring, the
// evidence for each pair adds up to a score, and the best pairs are joined into groups.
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

// Find returns the projects that look like one, the likeliest first. Each project is in at
// most one.
func Find(l *ledger.ProjectTables) []Candidate {
	m := newMatcher(l)
	isTaken := map[string]bool{}
	for _, identity := range l.RepoIdentities {
		isTaken[identity.StableName] = true
	}
	var candidates []Candidate
	for _, g := range m.groups() {
		candidates = append(candidates, g.candidate(isTaken))
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Sessions, a.Sessions), cmp.Compare(a.ID, b.ID))
	})
	return candidates
}

// group is a candidate while it grows.
type group struct {
	members []*features
	matches []match
}

// groups joins the strongest matches first. It leaves out a match that would bring together projects
// that are known to differ.
func (m *matcher) groups() (groups []*group) {
	groupOf := make([]*group, len(m.projects))
	for no, p := range m.projects {
		groupOf[no] = &group{members: []*features{p}}
	}
	for _, found := range m.matches() {
		into := groupOf[found.a.no]
		from := groupOf[found.b.no]
		if into == from || !m.mayJoin(into, from, found.score) {
			continue
		}
		into.members = append(into.members, from.members...)
		into.matches = append(into.matches, from.matches...)
		into.matches = append(into.matches, found)
		for _, member := range from.members {
			groupOf[member.no] = into
		}
	}
	for no, g := range groupOf {
		if len(g.members) > 1 && g.members[0].no == no {
			groups = append(groups, g)
		}
	}
	return groups
}

func (m *matcher) mayJoin(a, b *group, score int) bool {
	// A guess would spoil a group that is otherwise fit to be approved.
	if score < mediumScore && len(a.members)+len(b.members) > 2 {
		return false
	}
	for _, one := range a.members {
		for _, other := range b.members {
			if m.areApart(one, other) {
				return false
			}
			// Two that seem to differ need a match of their own, unless hard evidence links their groups.
			if score < highScore && one.seemsUnlike(other) && m.match(one, other).score < lowScore {
				return false
			}
		}
	}
	return true
}

// candidate describes the group. isTaken has the stable names that are in use.
func (g *group) candidate(isTaken map[string]bool) Candidate {
	slices.SortFunc(g.members, func(a, b *features) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.Key, b.Key))
	})
	c := Candidate{Score: g.matches[0].score}
	for _, member := range g.members {
		c.Projects = append(c.Projects, member.Key)
		c.Paths = sliceutil.AppendNew(c.Paths, member.tops...)
		c.Sessions += member.Sessions
		c.Providers = sliceutil.AppendNew(c.Providers, member.Providers...)
		c.First = record.Earliest(c.First, member.first)
		c.Last = max(c.Last, member.last)
	}
	for _, found := range g.matches {
		c.Score = min(c.Score, found.score)
		c.Evidence = sliceutil.AppendNew(c.Evidence, found.evidence...)
	}
	slices.Sort(c.Providers)
	c.ID = record.PublicID("repo_candidate", slices.Sorted(slices.Values(c.Projects))...)
	c.Confidence = confidenceOfScore(c.Score)
	c.StableName, c.DisplayName = g.names(isTaken)
	return c
}

// names returns the names of a curated member. Without one, it makes them from the plainest name among
// the members, and of equally plain ones from the latest.
func (g *group) names(isTaken map[string]bool) (stable, display string) {
	best := slices.MinFunc(g.members, func(a, b *features) int {
		return cmp.Or(
			sliceutil.TrueFirst(a.isCurated(), b.isCurated()),
			sliceutil.FalseFirst(a.name.isGeneric, b.name.isGeneric),
			sliceutil.FalseFirst(a.name.isDecorated, b.name.isDecorated),
			cmp.Compare(b.last, a.last),
		)
	})
	if best.isCurated() {
		return best.Key, best.Name
	}
	words := wordsOf(best.name.text)
	base := cmp.Or(strings.Join(words, "-"), "project")
	stable = base
	for n := 2; isTaken[stable]; n++ {
		stable = base + "-" + strconv.Itoa(n)
	}
	for i, word := range words {
		letters := []rune(word)
		words[i] = strings.ToUpper(string(letters[:1])) + string(letters[1:])
	}
	return stable, cmp.Or(strings.Join(words, " "), stable)
}
