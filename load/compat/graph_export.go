package compat

import (
	"io"
	"path/filepath"

	"astore/extract/record"
	"astore/load/output"
)

const (
	// GraphName is the file name of the graph export.
	GraphName = "graph-export.json"
	// graphCopyName is where pi-session-graph looks when it does not find GraphName.
	graphCopyName = "curated-store.json"
)

type graphHeader struct {
	GeneratedAt  record.Time  `json:"generatedAt"`
	Source       string       `json:"source"`
	GraphFilters graphFilters `json:"graphFilters"`
}

type graphFilters struct {
	ExcludedNoiseSessions int    `json:"excludedNoiseSessions"`
	Policy                string `json:"policy"`
}

// WriteGraph writes the graph export, which is pi-session-graph's input, and its copy.
func WriteGraph(inputs *output.Inputs, files output.Files) error {
	b := builder{index: indexOf(inputs), writesNulls: true}
	header := graphHeader{
		GeneratedAt:  b.now,
		Source:       b.Dir.StorePath(),
		GraphFilters: graphFilters{Policy: "every session is exported"},
	}
	copyPath := filepath.Join(b.GraphDir, graphCopyName)
	return files(GraphName, func(original io.Writer) error {
		return files(copyPath, func(duplicate io.Writer) error {
			return writeDocument(io.MultiWriter(original, duplicate), &header, b.graphTables())
		})
	})
}

// graphTables returns the arrays of the graph export.
//
// pi-session-graph makes a node of each session in edges or compactionEvents, and offers every node
// without an outgoing edge as a session to resume, whatever the edges' types. It would offer a
// sub-agent in place of its parent. So the edges to sub-agents have an array of their own, which it
// does not read, and compactionEvents leaves sub-agents out.
func (b builder) graphTables() []table {
	edges, subagentEdges := b.graphEdges()
	return []table{
		newTable("sessions", b.sessions),
		newTable("edges", func() []graphEdgeRow { return edges }),
		newTable("subagentEdges", func() []graphEdgeRow { return subagentEdges }),
		newTable("labels", func() []labelRow { return b.labels(everyFile) }),
		newTable("classifications", b.classifications),
		newTable("observationMarks", b.marks),
		newTable("preservedBranches", b.preservedBranches),
		newTable("logicalThreads", b.threads),
		newTable("threadMembers", b.threadMembers),
		newTable("threadEdges", b.threadEdges),
		newTable("threadResumeTargets", b.resumeTargets),
		newTable("repoIdentities", b.repoIdentities),
		newTable("repoObservations", b.repoObservations),
		newTable("repoEvents", b.graphRepoEvents),
		newTable("compactionEvents", b.compactionEvents),
		newTable("workBursts", b.workBursts),
		newTable("activeTimeMetrics", b.activeTimeMetrics),
		newTable("temporalActivitySpans", b.spans),
		newTable("activityMetrics", b.activities),
		newTable("agents", b.agents),
		newTable("agentSessions", b.agentSessions),
	}
}
