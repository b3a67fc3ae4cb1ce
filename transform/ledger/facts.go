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
	Events []record.EventHeader `table:"internal.events,large"`
	Usage  []record.Usage       `table:"internal.usage,large"`
	Tools  []record.ToolUse     `table:"internal.tools,large"`
}
