// Package ledger declares the tables that transform takes and returns: Facts, which are what the files
// said, and the Ledger that is derived from them. It holds types, their order and simple look-ups. The
// rules that fill the tables are in the packages beside it.
//
// A field's table tag names its table in the store, and a db tag its column.
package ledger

import "astore/extract/record"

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
	Events  []record.EventHeader `table:"internal.events,large"`
	Usage   []record.Usage       `table:"internal.usage,large"`
	Tools   []record.ToolUse     `table:"internal.tools,large"`
	Details []record.Detail      `table:"internal.details,large"`
}

// FilesByKey indexes the files.
func (i *Inventory) FilesByKey() map[record.Key]*record.File {
	byKey := make(map[record.Key]*record.File, len(i.Files))
	for at := range i.Files {
		byKey[i.Files[at].Key] = &i.Files[at]
	}
	return byKey
}
