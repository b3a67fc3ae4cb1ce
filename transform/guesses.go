package transform

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// LongestPause is the longest time between two sessions that are taken for one stretch of work.
const LongestPause = 24 * time.Hour

// guessNeighbours looks at each project's sessions in start order, for bursts and guessed edges.
func (d *derivation) guessNeighbours() {
	byProject := map[string][]*ledger.Session{}
	for i := range d.ledger.Sessions {
		if s := &d.ledger.Sessions[i]; s.Project != "" && s.Start != 0 && s.Messages > 0 && !s.IsSubagent {
			byProject[s.Project] = append(byProject[s.Project], s)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		sessions := byProject[project]
		if !slices.ContainsFunc(sessions, func(s *ledger.Session) bool { return s.Provider != sessions[0].Provider }) {
			continue
		}
		slices.SortFunc(sessions, func(a, b *ledger.Session) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID)) })
		for i := 1; i < len(sessions); i++ {
			d.guessEdge(sessions[i-1], sessions[i])
		}
		for len(sessions) > 0 {
			sessions = sessions[d.addBurst(sessions):]
		}
	}
}

func isSoonAfter(end, start record.Time) bool { return int64(start-end) <= LongestPause.Milliseconds() }

func (d *derivation) guessEdge(source, target *ledger.Session) {
	if source.Provider == target.Provider || source.Thread == target.Thread || !isSoonAfter(source.End, target.Start) {
		return
	}
	edge := ledger.GuessedEdge{
		ID: record.PublicID("edge", "guess", source.ID, target.ID), Source: source.ID, Target: target.ID, Time: target.Start,
		Type: ledger.SameRepository, Confidence: ledger.Medium, Provenance: "derived-repo-identity-time", Project: target.Project,
	}
	if target.Project == target.Folder {
		edge.Type, edge.Confidence, edge.Provenance = ledger.SameFolder, ledger.Low, "derived-cross-provider-cwd-time"
	}
	d.ledger.GuessedEdges = append(d.ledger.GuessedEdges, edge)
}

// addBurst takes the sessions up to the first long pause, and gives their number.
func (d *derivation) addBurst(sessions []*ledger.Session) int {
	first := sessions[0]
	burst := ledger.Burst{ID: record.PublicID("artifact", "work-burst", first.Project, first.ID), Project: first.Project, Start: first.Start, End: first.End}
	for _, session := range sessions {
		if !isSoonAfter(burst.End, session.Start) {
			break
		}
		burst.End, burst.Sessions = max(burst.End, session.End), append(burst.Sessions, session.ID)
		if !slices.Contains(burst.Providers, session.Provider) {
			burst.Providers = append(burst.Providers, session.Provider)
		}
	}
	if len(burst.Sessions) > 1 {
		d.ledger.Bursts = append(d.ledger.Bursts, burst)
	}
	return len(burst.Sessions)
}
