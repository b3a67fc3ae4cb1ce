// Package threads takes the session graph with all its links, and returns the logical threads, the
// marks and labels of session files, and the session to resume in each thread.
//
// A thread is the sessions that are one piece of work: all that a link joins, that share the client's
// id, or that name the same ancestor (groups.go). Each link gets a meaning for the work, such as
// continuation or fork (relations.go). A session is superseded when a linked one goes on from its last
// message, so that resuming the later one leaves nothing behind (supersede.go). The sessions that
// nothing supersedes are the leaves, and the newest leaf that its client can open is the one to resume
// (resume.go). People overrule this with marks (marks.go), and give names with labels (labels.go).
package threads

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// Result is what Derive returns.
type Result struct {
	// Threading lacks the guessed edges and the bursts, which GuessNeighbours returns.
	Threading ledger.Threading
	// ThreadOfSession has the id of each session's thread, by SessionNo.
	ThreadOfSession []string
	// Problems are the curated lines that could not be applied.
	Problems []record.Problem
}

// Derive finds the threads. Of the facts' rows, it needs only the events of ObservationsToCompare.
func Derive(graph *sessions.Graph, memo *ledger.Memo, facts *ledger.Facts) Result {
	groups := groupSessions(graph)
	threadOf := make([]string, len(graph.Nodes))
	for _, g := range groups {
		for _, n := range g.members {
			threadOf[n.No] = g.id
		}
	}
	edges, edgeProblems := relateLinks(graph.Links, facts.Overlays, threadOf)
	history := newTranscripts(memo)

	curated, markProblems := curatedMarks(graph, facts.MarkRecords)
	moved := moveMarker{graph: graph, facts: facts, history: history, threadOf: threadOf, curated: curated}
	marks := markRows(slices.Concat(curated, trashMarks(graph), moved.marks()))

	pins := pinsInForce(graph, facts.LineageNames)
	names := threadNames(pins, threadOf)
	leaves := findLeaves(graph, edges, history, curated)
	list := make([]ledger.Thread, len(groups))
	for i, g := range groups {
		list[i] = ledger.Thread{ID: g.id, Label: g.label(memo.Sessions), Name: names[g.id], Members: int32(len(g.members))}
		leaves.chooseTarget(&list[i], g.members)
	}

	return Result{
		Threading: ledger.Threading{
			Threads:        list,
			ThreadEdges:    edges,
			Marks:          marks,
			Labels:         listLabels(graph, pins, facts.Overlays, marks),
			Overlays:       facts.Overlays,
			MarkRecords:    facts.MarkRecords,
			BackupEvidence: facts.BackupEvidence,
			LineageNames:   facts.LineageNames,
		},
		ThreadOfSession: threadOf,
		Problems:        slices.Concat(edgeProblems, markProblems),
	}
}
