// Package transform derives the ledger from what the files said: who owns each event, sessions,
// lineage, projects and active-time intervals. It also defines every total. It touches no file and
// knows no provider.
package transform

import (
	"time"

	"astore/extract/record"
)

// Inventory is what the store knows of files, apart from their rows.
type Inventory struct {
	Files        []record.File        `table:"internal.files"`
	Observations []record.Observation `table:"internal.observations"`
	Problems     []record.Problem     `table:"internal.problems"`
	// Contexts and Kinds are indexed by the ids that rows carry.
	Contexts []record.Context `table:"internal.contexts"`
	Kinds    []record.Kind    `table:"internal.kinds"`
	record.SidecarRecords
	record.Machine
	AgentHistory
}

// Facts are everything that was recorded. The order of the rows does not matter.
type Facts struct {
	Inventory
	Events []record.EventHeader `table:"internal.events,large"`
	Usage  []record.Usage       `table:"internal.usage,large"`
	Tools  []record.ToolUse     `table:"internal.tools,large"`
}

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
