package compat

import (
	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

// GraphName is the file name of the graph export.
const GraphName = "graph-export.json"

// WriteGraph writes the graph export.
func WriteGraph(edition *load.Edition, files load.Files) error {
	return files(GraphName, load.JSON(NewGraph(edition)))
}

// NewGraph lays out the ledger as the graph export.
func NewGraph(edition *load.Edition) *Graph {
	ledger := edition.Ledger
	graph := &Graph{
		GeneratedAt: record.TimeOf(edition.Now), Source: edition.Dir.StorePath(),
		GraphFilters: graphFilters{Policy: "every session is exported"},
		Sessions:     []graphSession{}, Edges: []graphEdge{}, Labels: []graphLabel{},
		CompactionEvents: []compactionEvent{}, ActiveTimeMetrics: []activeTimeMetric{},
	}
	aliases := graph.addSessions(ledger)
	for _, edge := range ledger.Edges {
		graph.Edges = append(graph.Edges, graphEdge{
			edge.ID, aliases[edge.Source], aliases[edge.Target], edge.Type, edge.Time, edge.Confidence, edge.Provenance,
		})
	}
	for i, compaction := range ledger.Compactions {
		if i == 0 || ledger.Compactions[i-1].SessionID != compaction.SessionID {
			graph.CompactionEvents = append(graph.CompactionEvents, compactionEvent{SessionID: aliases[compaction.SessionID]})
		}
		event := &graph.CompactionEvents[len(graph.CompactionEvents)-1]
		event.EventCount++
		event.FirstCompactionAt = record.Earliest(event.FirstCompactionAt, compaction.Time)
		event.LastCompactionAt = max(event.LastCompactionAt, compaction.Time)
	}
	for _, sum := range ledger.SumTime(edition.Query(transform.ByProject)).Groups {
		graph.ActiveTimeMetrics = append(graph.ActiveTimeMetrics,
			activeTimeMetric{sum.Key[0], sum.Active.Minutes(), sum.Active.Hours(), len(sum.Union())})
	}
	return graph
}

// addSessions adds one session per file, and gives the alias that stands for each ledger session.
func (g *Graph) addSessions(ledger *transform.Ledger) map[string]string {
	sessions, aliases := ledger.SessionsByID(), map[string]string{}
	for i := range ledger.Observations {
		seen := &ledger.Observations[i]
		session := sessions[seen.SessionID]
		if session.Observation == seen.Key {
			aliases[session.ID] = seen.Alias
		}
		g.Sessions = append(g.Sessions, graphSession{
			seen.Alias, seen.Provider, load.Nullable(seen.ProviderID), seen.Path, seen.First, seen.Last, seen.First, seen.Last,
			seen.Lines, seen.Size, load.Nullable(seen.SHA256), sessionMetadata{session.ID, seen.Cwd, session.Title, seen.Present},
		})
		if session.Title != "" {
			g.Labels = append(g.Labels, graphLabel{"session", seen.Alias, "display_name", session.Title, "observed"})
		}
	}
	for i := range ledger.Sessions {
		if session := &ledger.Sessions[i]; session.Observation == 0 {
			aliases[session.ID] = record.PublicID("session", session.Provider, session.Path)
			g.Sessions = append(g.Sessions, graphSession{
				ID: aliases[session.ID], Provider: session.Provider, CanonicalKey: session.Path,
				ProviderSessionID: load.Nullable(session.ProviderSessionID),
				Metadata:          sessionMetadata{SessionID: session.ID, Cwd: session.Folder},
			})
		}
	}
	return aliases
}
