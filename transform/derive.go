// Package transform derives the ledger from the facts. Each rule lives in the package below this one
// that is named after it. No part of transform touches a file or knows a provider.
//
// Deriving has three levels. The session graph and the projects of folders come from the inventory and a
// summary of each observation's rows. Counting reads the rows: it decides who owns each, and yields the
// large tables and a memo of what else the rows said. The small tables are then made from the graph and
// the memo. Derive does all that at once, in memory.
//
// A run gets the same ledger at the cost of what changed (plan.go, count.go):
//
//  1. Only the observations whose rows changed are summed up again. Their keys are looked for among
//     the stored rows, which shows what they share with others.
//  2. The graph falls into clusters that can be counted alone. Each has a hash of its input.
//  3. A cluster whose rows and hash are as they were keeps its stored rows and its part of the memo.
//     The others are counted in batches, so memory follows the batch and not the ledger.
//  4. The small tables are made whole, as in Derive.
//
// A first run is the same with an empty memo. Stored rows name sessions and dimensions by serials, which
// last as long as the rows do. Tests compare each step of random histories with Derive.
package transform

import (
	"time"

	"astore/extract/record"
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
	d := newDerivation(&facts.Inventory, sessions.Summarize(facts), options)
	for no := range d.memo.SessionMemos {
		d.memo.SessionMemos[no].Serial = ledger.SessionNo(no)
	}
	rows := d.count(d.graph.Nodes, facts)
	d.finishCounting()
	l := d.smallTables(facts.Events)
	l.SetOwnedRows(rows, d.memo)
	return l
}

// derivation is the state that the levels share.
type derivation struct {
	options    Options
	inventory  *ledger.Inventory
	graph      *sessions.Graph
	nodesByID  map[string]*sessions.Node
	identities *repoidentity.Sidecar
	timeline   *projects.Timeline
	attributor *ownership.Attributor
	// memo has the attributor's numbers for dimensions, which are their serials, until finishCounting.
	memo *ledger.Memo
	// edgeProblems are the curated edges that could not be applied.
	edgeProblems []record.Problem
}

// newDerivation finds which sessions there are, and which project a folder belongs to at each time.
func newDerivation(inventory *ledger.Inventory, summaries sessions.Summaries, options Options) *derivation {
	d := &derivation{options: options, inventory: inventory}
	d.graph = sessions.NewGraph(inventory, summaries, options.Host)
	d.identities = repoidentity.Read(inventory.RepoRecords)
	d.timeline = projects.NewTimeline(inventory, d.graph, d.identities)
	d.attributor = ownership.NewAttributor(inventory.Contexts, d.timeline)
	d.nodesByID = make(map[string]*sessions.Node, len(d.graph.Nodes))
	for _, n := range d.graph.Nodes {
		d.nodesByID[n.ID] = n
	}
	d.memo = &ledger.Memo{
		Sessions:     make([]ledger.Session, len(d.graph.Nodes)),
		SessionMemos: make([]ledger.SessionMemo, len(d.graph.Nodes)),
	}
	return d
}

// count adds whole clusters to the memo, and returns their rows as they are stored. The sessions must
// be in order of precedence, and have their serials.
func (d *derivation) count(nodes []*sessions.Node, facts *ledger.Facts) *ledger.OwnedRows {
	counted := ownership.Count(ownership.Assign(nodes, facts), d.attributor, d.options.Grain)
	memo := d.memo
	for i, n := range nodes {
		counted.Memos[i].Serial = memo.SessionMemos[n.No].Serial
		counted.Memos[i].InputHash = memo.SessionMemos[n.No].InputHash
		memo.SessionMemos[n.No] = counted.Memos[i]
		memo.Sessions[n.No] = counted.Sessions[i]
	}
	memo.Visits = append(memo.Visits, projects.Visits(&counted.OwnedRows)...)
	memo.HeldEndings = append(memo.HeldEndings, counted.HeldEndings...)
	memo.Compactions = append(memo.Compactions, counted.Compactions...)
	memo.ClientTotals = append(memo.ClientTotals, counted.ClientTotals...)
	counted.UseSerials(memo.SessionMemos)
	return &counted.OwnedRows
}

// finishCounting makes the memo independent of the order of counting, and completes the graph.
// Recovered and curated edges come only now, so that a curated one changes no total.
func (d *derivation) finishCounting() {
	numberDimensions(d.memo, d.attributor.Dimensions())
	sortBySession(d.memo, d.nodesByID)
	var recovered []sessions.Link
	for no := range d.memo.SessionMemos {
		if m := &d.memo.SessionMemos[no]; m.RecoveredParent != "" {
			parent := d.nodesByID[m.RecoveredParent]
			recovered = append(recovered, sessions.RecoveredLink(parent, d.graph.Nodes[no], m.RecoveredRelation, m.RecoveredTime))
		}
	}
	d.edgeProblems = d.graph.CompleteLinks(recovered, d.inventory.Overlays)
}

// smallTables returns the ledger without its owned rows. The events must include those of
// threads.ObservationsToCompare.
func (d *derivation) smallTables(events []record.EventHeader) *ledger.Ledger {
	inventory := d.inventory
	threaded := threads.Derive(d.graph, d.memo, &ledger.Facts{Inventory: *inventory, Events: events})
	staffed := agents.Derive(inventory, d.graph)
	l := &ledger.Ledger{
		Sessions:     d.memo.Sessions,
		Observations: d.graph.Observations,
		Edges:        d.graph.Edges(),
		Projects:     d.timeline.Projects(d.memo),
		Dimensions:   d.memo.Dimensions,
		Compactions:  d.memo.Compactions,
		ClientTotals: d.memo.ClientTotals,
		Kinds:        inventory.Kinds,
		Relocations:  inventory.Relocations,
		Identities:   d.identities.WithMoves(inventory.Relocations),
		Threading:    threaded.Threading,
		Roster:       staffed.Roster,
		Migrations:   ledger.Migrations{AccountMigrations: inventory.AccountMigrations},
	}
	for no := range l.Sessions {
		l.Sessions[no].Thread = threaded.ThreadOfSession[no]
		l.Sessions[no].Agent = staffed.AgentOfSession[no]
	}
	l.GuessedEdges, l.Bursts = threads.GuessNeighbours(l.Sessions)
	l.ManualExports = linkManualExports(inventory, l.Sessions, d.options.Host)
	l.Problems = listProblems(inventory,
		d.edgeProblems, d.identities.Problems, d.timeline.Conflicts, threaded.Problems, staffed.Problems)
	return l
}
