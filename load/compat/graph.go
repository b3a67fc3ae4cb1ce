package compat

import (
	"io"
	"path/filepath"

	"astore/extract/record"
	"astore/load"
	"astore/load/internal/rowjson"
)

const (
	// GraphName is the file name of the graph export.
	GraphName = "graph-export.json"
	// graphCopyName is where pi-session-graph looks when it does not find GraphName.
	graphCopyName = "curated-store.json"
)

type graphDocument struct {
	GeneratedAt           record.Time  `json:"generatedAt"`
	Source                string       `json:"source"`
	GraphFilters          graphFilters `json:"graphFilters"`
	Sessions              rowjson.Lazy `json:"sessions"`
	Edges                 rowjson.Lazy `json:"edges"`
	Labels                rowjson.Lazy `json:"labels"`
	Classifications       rowjson.Lazy `json:"classifications"`
	ObservationMarks      rowjson.Lazy `json:"observationMarks"`
	PreservedBranches     rowjson.Lazy `json:"preservedBranches"`
	LogicalThreads        rowjson.Lazy `json:"logicalThreads"`
	ThreadMembers         rowjson.Lazy `json:"threadMembers"`
	ThreadEdges           rowjson.Lazy `json:"threadEdges"`
	ThreadResumeTargets   rowjson.Lazy `json:"threadResumeTargets"`
	RepoIdentities        rowjson.Lazy `json:"repoIdentities"`
	RepoObservations      rowjson.Lazy `json:"repoObservations"`
	RepoEvents            rowjson.Lazy `json:"repoEvents"`
	CompactionEvents      rowjson.Lazy `json:"compactionEvents"`
	WorkBursts            rowjson.Lazy `json:"workBursts"`
	ActiveTimeMetrics     rowjson.Lazy `json:"activeTimeMetrics"`
	TemporalActivitySpans rowjson.Lazy `json:"temporalActivitySpans"`
	ActivityMetrics       rowjson.Lazy `json:"activityMetrics"`
	Agents                rowjson.Lazy `json:"agents"`
	AgentSessions         rowjson.Lazy `json:"agentSessions"`
}

type graphFilters struct {
	ExcludedNoiseSessions int    `json:"excludedNoiseSessions"`
	Policy                string `json:"policy"`
}

// WriteGraph writes the graph export and its copy, from one encoding.
func WriteGraph(edition *load.Edition, files load.Files) error {
	l := layoutOf(edition)
	all := l.tables()
	document := graphDocument{
		GeneratedAt: l.now, Source: l.Dir.StorePath(), GraphFilters: graphFilters{Policy: "every session is exported"},
		Sessions: all.Sessions, Edges: byID(l.graphEdges), Labels: all.Labels, Classifications: all.Classifications,
		ObservationMarks: all.ObservationMarks, PreservedBranches: byID(l.preservedBranches), LogicalThreads: all.LogicalThreads,
		ThreadMembers: all.ThreadMembers, ThreadEdges: all.ThreadEdges, ThreadResumeTargets: all.ThreadResumeTargets,
		RepoIdentities: all.RepoIdentities, RepoObservations: all.RepoObservations, RepoEvents: byID(l.graphRepoEvents),
		CompactionEvents: byID(l.compactionEvents), WorkBursts: byID(l.workBursts), ActiveTimeMetrics: byID(l.activeTimeMetrics),
		TemporalActivitySpans: byID(l.spans), ActivityMetrics: func() any { return l.activities() },
		Agents: byID(l.agents), AgentSessions: byID(l.agentSessions),
	}
	return files(GraphName, func(first io.Writer) error {
		return files(filepath.Join(l.GraphDir, graphCopyName), func(second io.Writer) error {
			return rowjson.Style{}.Write(io.MultiWriter(first, second), &document)
		})
	})
}

// The graph's elements repeat parts of their metadata beside their columns.

type graphEdge struct {
	edge
	operation
}

func (l *layout) graphEdges() []graphEdge {
	return mapped(l.edges(), func(e *edge) graphEdge { return graphEdge{*e, e.Metadata.(*edgeFacts).operation} })
}

type graphRepoEvent struct {
	repoEvent
	operation
}

func (l *layout) graphRepoEvents() []graphRepoEvent {
	return mapped(l.repoEvents(), func(e *repoEvent) graphRepoEvent {
		if move, isMove := e.Metadata.(*edgeFacts); isMove {
			return graphRepoEvent{*e, move.operation}
		}
		return graphRepoEvent{repoEvent: *e}
	})
}

type activeTimeMetric struct {
	artifact
	projectTime
	Provenance string `json:"provenance"`
}

func (l *layout) activeTimeMetrics() []activeTimeMetric {
	return mapped(l.timeArtifacts(), func(a *artifact) activeTimeMetric {
		return activeTimeMetric{*a, a.Metadata.(*projectTimeFacts).projectTime, fromOwnedGaps}
	})
}

type workBurst struct {
	artifact
	burstFacts
	Confidence string `json:"confidence"`
	Provenance string `json:"provenance"`
}

func (l *layout) workBursts() []workBurst {
	return mapped(l.burstArtifacts(), func(a *artifact) workBurst { return workBurst{*a, *a.Metadata.(*burstFacts), derived, generator} })
}
