package threads

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// longestPause is the longest time between two sessions that are taken for one stretch of work.
const longestPause = 24 * time.Hour

// GuessNeighbours looks at the projects that several clients worked on. It returns an edge wherever
// one client's session closely follows another's, and the runs of sessions without a long pause.
func GuessNeighbours(all []ledger.Session) (edges []ledger.GuessedEdge, bursts []ledger.Burst) {
	byProject := map[string][]*ledger.Session{}
	for i := range all {
		if s := &all[i]; s.Project != "" && s.Start != 0 && s.Messages > 0 && !s.IsSubagent {
			byProject[s.Project] = append(byProject[s.Project], s)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		list := byProject[project]
		isOfOtherClient := func(s *ledger.Session) bool { return s.Provider != list[0].Provider }
		if !slices.ContainsFunc(list, isOfOtherClient) {
			continue
		}
		slices.SortFunc(list, func(a, b *ledger.Session) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID))
		})
		edges = append(edges, guessEdges(list)...)
		for len(list) > 0 {
			burst := firstBurst(list)
			if len(burst.Sessions) > 1 {
				bursts = append(bursts, burst)
			}
			list = list[len(burst.Sessions):]
		}
	}
	return edges, bursts
}

func isSoonAfter(end, start record.Time) bool { return int64(start-end) <= longestPause.Milliseconds() }

// guessEdges takes a project's sessions in the order of their starts.
func guessEdges(list []*ledger.Session) (edges []ledger.GuessedEdge) {
	for i := 1; i < len(list); i++ {
		source := list[i-1]
		target := list[i]
		if source.Provider == target.Provider || source.Thread == target.Thread || !isSoonAfter(source.End, target.Start) {
			continue
		}
		edge := ledger.GuessedEdge{
			ID:         record.PublicID("edge", "guess", source.ID, target.ID),
			Source:     source.ID,
			Target:     target.ID,
			Type:       ledger.SameRepository,
			Time:       target.Start,
			Confidence: ledger.Medium,
			Provenance: "derived-repo-identity-time",
			Project:    target.Project,
		}
		if target.Project == target.Folder {
			edge.Type = ledger.SameFolder
			edge.Confidence = ledger.Low
			edge.Provenance = "derived-cross-provider-cwd-time"
		}
		edges = append(edges, edge)
	}
	return edges
}

// firstBurst returns the sessions up to the first long pause.
func firstBurst(list []*ledger.Session) ledger.Burst {
	first := list[0]
	burst := ledger.Burst{
		ID:      record.PublicID("artifact", "work-burst", first.Project, first.ID),
		Project: first.Project,
		Start:   first.Start,
		End:     first.End,
	}
	for _, session := range list {
		if !isSoonAfter(burst.End, session.Start) {
			break
		}
		burst.End = max(burst.End, session.End)
		burst.Sessions = append(burst.Sessions, session.ID)
		burst.Providers = sliceutil.AppendNew(burst.Providers, session.Provider)
	}
	return burst
}
