// Package transform derives the ledger from the facts. Derive lists the steps; each rule lives in
// the package below this one that is named after it. No part of transform touches a file or knows
// a provider.
package transform

import (
	"time"

	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/projects"
	"astore/transform/repoidentity"
	"astore/transform/sessions"
	"astore/transform/threads"
)

// DefaultGrain is the grain of the intervals that are stored.
const DefaultGrain = time.Minute

// Options are the settings that a ledger depends on.
type Options struct {
	// Host is the name of this machine.
	Host string
	// Grain joins neighbouring gaps of at most this length into one interval. The ledger is then
	// exact for any idle limit from Grain up. With 0, each gap is an interval of its own.
	Grain time.Duration
}

// Derive returns the ledger of the facts. It does not change them, and their order does not matter.
func Derive(facts *ledger.Facts, options Options) *ledger.Ledger {
	inventory := &facts.Inventory

	// Session level: which sessions there are, and which project a folder belongs to at each time.
	// Of the rows, this needs only a summary for each observation.
	graph := sessions.NewGraph(inventory, sessions.Summarize(facts), options.Host)
	identities := repoidentity.Read(facts.RepoNotes)
	timeline := projects.NewTimeline(inventory, graph, identities)

	// Row level: who owns each row, and what it adds up to. These steps look no further than the
	// sessions that they are given, so they can also run on one cluster of related sessions.
	owners := ownership.Assign(graph.Nodes, facts)
	attributor := ownership.NewAttributor(facts.Contexts, timeline)
	counted := ownership.Count(owners, attributor, options.Grain)

	// Lineage: recovered and curated edges come after counting, so that a curated one changes no total.
	edgeProblems := graph.CompleteLinks(owners.RecoveredLinks, facts.Overlays)
	threaded := threads.Derive(graph, owners.Events, facts, counted.Sessions)

	l := &ledger.Ledger{
		Sessions:     counted.Sessions,
		Observations: graph.Observations,
		Edges:        graph.Edges(),
		Dimensions:   attributor.Dimensions(),
		Usage:        counted.Usage,
		ToolCalls:    counted.ToolCalls,
		Intervals:    counted.Intervals,
		Details:      counted.Details,
		ClientTotals: counted.ClientTotals,
		Inherited:    counted.Inherited,
		Compactions:  counted.Compactions,
		Kinds:        facts.Kinds,
		Relocations:  facts.Relocations,
		Identities:   identities.WithMoves(facts.Relocations),
		Threading:    threaded.Threading,
		Migrations:   ledger.Migrations{AccountMigrations: facts.AccountMigrations},
	}

	// Small global tables, made from the tables above.
	staffed := agents.Derive(inventory, graph)
	for no := range l.Sessions {
		l.Sessions[no].Thread = threaded.ThreadOfSession[no]
		l.Sessions[no].Agent = staffed.AgentOfSession[no]
	}
	l.Roster = staffed.Roster
	l.Projects = timeline.Projects(l)
	l.GuessedEdges, l.Bursts = threads.GuessNeighbours(l.Sessions)
	l.ManualExports = linkManualExports(inventory, l.Sessions, options.Host)
	l.Problems = listProblems(inventory,
		edgeProblems, identities.Problems, timeline.Conflicts, threaded.Problems, staffed.Problems)
	return l
}
