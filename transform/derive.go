package transform

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// derivation is the working state of Derive.
type derivation struct {
	facts   *ledger.Facts
	options Options
	ledger  *ledger.Ledger

	// nodes are the sessions; after order, each at its SessionNo.
	nodes   []*node
	holders map[record.Key]*holder
	refs    refIndex
	// links are, after listEdges, in the order of the ledger's edges.
	links     []link
	handMarks []handMark
	// hosts are the machines' names, sorted.
	hosts  []string
	places *places
}

// Derive makes the ledger. The result depends on the facts alone, not on their order.
func Derive(facts *ledger.Facts, options Options) *ledger.Ledger {
	d := &derivation{facts: facts, options: options, ledger: &ledger.Ledger{Kinds: facts.Kinds, Relocations: facts.Relocations}}
	events := d.arrangeSessions()
	var usage layout
	var tools settledTools
	var beside sync.WaitGroup
	beside.Go(func() { usage, tools = d.layOut(len(facts.Usage), d.usagePosition), d.settleTools() })
	d.describeSessions()
	d.creditEvents(events)
	d.findFamilies()
	beside.Wait()
	d.creditUsage(usage)
	d.creditToolCalls(tools)
	d.linkOverlays()
	d.listEdges()
	d.ledger.Dimensions, d.ledger.Projects = d.places.list, d.places.projects.list(d.places.list)
	d.deriveArtifacts()
	d.deriveIdentities()
	d.deriveThreads(events)
	d.deriveRoster()
	d.deriveMigrations()
	d.listProblems()
	return d.ledger
}

// arrangeSessions takes the steps that say whose a row is, and where it was written.
func (d *derivation) arrangeSessions() (events layout) {
	d.gatherSessions()
	events = d.layOutEvents()
	d.linkMoves()
	d.linkParents()
	d.nameCuratedFiles()
	d.order()
	d.places = newPlaces(d)
	return events
}

// listProblems lists those of the files that exist, after any that deriving found.
func (d *derivation) listProblems() {
	isGone := map[record.Key]bool{}
	for i := range d.facts.Files {
		if file := &d.facts.Files[i]; !file.Present {
			isGone[file.Key] = true
		}
	}
	for _, problem := range d.facts.Problems {
		if !isGone[problem.File] {
			d.ledger.Problems = append(d.ledger.Problems, problem)
		}
	}
	slices.SortFunc(d.ledger.Problems, func(a, b record.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Message, b.Message))
	})
	// Each transcript that shares a companion reports its fault.
	d.ledger.Problems = slices.CompactFunc(d.ledger.Problems, func(a, b record.Problem) bool {
		return a.File != b.File && a.Path == b.Path && a.Line == b.Line && a.Code == b.Code && a.Message == b.Message
	})
}

func (d *derivation) hostName(recorded string) string { return cmp.Or(recorded, d.options.Host) }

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

func (d *derivation) deriveMigrations() { d.ledger.AccountMigrations = d.facts.AccountMigrations }
