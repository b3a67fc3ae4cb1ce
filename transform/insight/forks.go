package insight

import (
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// abandonedAfter is how long a fork has to lie still. Until then it may be running beside its source.
const abandonedAfter = 24 * time.Hour

// AbandonedForks returns those of some sessions that were forked off and then left: nothing came from
// them, they have lain still for a day, and their thread went on in another session.
func AbandonedForks(source ledger.Source, sessionIDs []string, now record.Time) map[string]bool {
	catalog := source.Catalog()
	threadEnds := map[string]record.Time{}
	for i := range catalog.Sessions {
		if session := &catalog.Sessions[i]; !session.IsSubagent {
			threadEnds[session.Thread] = max(threadEnds[session.Thread], session.End)
		}
	}
	byID := catalog.SessionsByID()
	abandoned := map[string]bool{}
	for _, id := range sessionIDs {
		session := byID[id]
		if session == nil || session.IsSubagent || session.End == 0 {
			continue
		}
		isStill := int64(now-session.End) >= abandonedAfter.Milliseconds()
		// The edges are read last, since that takes a query for each session.
		if isStill && threadEnds[session.Thread] > session.End && isLeafFork(id, source.Lineage(id).Edges) {
			abandoned[id] = true
		}
	}
	return abandoned
}

// isLeafFork reports whether a session is a fork from which only sub-agents came.
func isLeafFork(id string, edges []ledger.Edge) bool {
	isFork := false
	for _, edge := range edges {
		if edge.Source == id && edge.Type != record.Subagent {
			return false
		}
		if edge.Target == id && (edge.Type == record.Fork || edge.Type == record.Branched) {
			isFork = true
		}
	}
	return isFork
}
