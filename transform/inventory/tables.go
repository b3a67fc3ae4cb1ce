// Package inventory has the rules by which facts change: what a new reading supersedes, what may
// leave a machine, and how an export merges with what a store has. Each function takes an inventory
// and changes it. What that implies for the stored rows is returned, for load to carry out.
package inventory

import (
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Scope says what a table's rows belong to, and so with which host's export they travel.
type Scope int

// The scopes.
const (
	// OfStore rows mean nothing outside one store, and are never exported.
	OfStore Scope = iota
	// OfHost rows name their machine in the column host.
	OfHost
	// OfFile rows name their file in the column file_key.
	OfFile
	// OfObservation rows are what transcripts said. They name their observation in the column
	// observation_key, and are too many to be in the inventory.
	OfObservation
	// OfAgent rows are the history of agents, and travel with the agent's host.
	OfAgent
	// OfEveryHost rows are read from a file, but travel with every export.
	OfEveryHost
)

// Retention says what becomes of a row that a later account of its file or host lacks.
type Retention int

// The retentions.
const (
	// Replaced rows go: the table shows what is there now.
	Replaced Retention = iota
	// Kept rows stay: the table is history.
	Kept
)

// Table describes one table of facts.
type Table struct {
	// Name is the table's in the store, and ExportName its folder in an export.
	Name, ExportName string
	// Key lists the columns that tell apart the rows of one owner. A table that is replaced needs none.
	Key       []string
	Scope     Scope
	Retention Retention
	// Batch picks the table's slice from a batch of rows. Only the scope OfObservation has it.
	Batch func(*record.Rows) any
	// Amount is SQL for the size of a record, in a table where the largest copy counts.
	Amount string
	// OfWholeSession is SQL that tells the records that are about their session, and not about their row.
	OfWholeSession string
}

var byKey = []string{"key"}

// Files is the table of source files.
var Files = Table{Name: "internal.files", ExportName: "files", Key: byKey, Scope: OfHost, Retention: Kept}

// The tables of what transcripts said.
var (
	Events = Table{
		Name: "internal.events", ExportName: "events", Key: byKey, Scope: OfObservation, Retention: Kept,
		Batch: func(rows *record.Rows) any { return rows.Events },
	}
	Usage = Table{
		Name: "internal.usage", ExportName: "usage_records", Key: byKey, Scope: OfObservation, Retention: Kept,
		Batch:  func(rows *record.Rows) any { return rows.Usage },
		Amount: "input + output + cache_read + cache_write", OfWholeSession: "whole_session",
	}
	// A call and its result share a key, but neither replaces the other.
	Tools = Table{
		Name: "internal.tools", ExportName: "tool_records", Key: []string{"key", "failed", "succeeded"},
		Scope: OfObservation, Retention: Kept,
		Batch: func(rows *record.Rows) any { return rows.Tools },
	}
	Details = Table{
		Name: "internal.details", ExportName: "details", Key: byKey, Scope: OfObservation, Retention: Kept,
		Batch:  func(rows *record.Rows) any { return rows.Details },
		Amount: "tokens", OfWholeSession: "type = '" + string(record.ClientTotal) + "'",
	}
)

// Tables is the one list of the tables of facts.
var Tables = []Table{
	Files,
	{Name: "internal.observations", ExportName: "observations", Key: byKey, Scope: OfFile, Retention: Kept},
	{Name: "internal.problems", ExportName: "problems", Scope: OfFile},
	{Name: "internal.contexts", Scope: OfStore},
	{Name: "internal.kinds", Scope: OfStore},

	{Name: "internal.relocations", ExportName: "relocations", Key: byKey, Scope: OfFile, Retention: Kept},
	{Name: "internal.lineage_names", ExportName: "lineage_names", Key: byKey, Scope: OfFile, Retention: Kept},
	{Name: "internal.titles", ExportName: "titles", Scope: OfFile},
	{Name: "internal.manual_exports", ExportName: "manual_exports", Scope: OfFile},
	{Name: "internal.repo_notes", ExportName: "repo_notes", Scope: OfFile},
	{Name: "internal.overlays", ExportName: "overlays", Scope: OfFile},
	{Name: "internal.mark_notes", ExportName: "mark_notes", Scope: OfFile},
	{Name: "internal.backup_evidence", ExportName: "backup_evidence", Scope: OfFile},
	{Name: "internal.agent_states", ExportName: "agent_states", Scope: OfFile},
	{Name: "internal.agent_edits", ExportName: "agent_edits", Scope: OfFile},
	{Name: "internal.account_migrations", ExportName: "account_migrations", Key: byKey, Scope: OfFile, Retention: Kept},
	{Name: "internal.tombstones", ExportName: "tombstones", Key: byKey, Scope: OfEveryHost, Retention: Kept},

	{Name: "internal.checkouts", ExportName: "checkouts", Key: []string{"folder", "replaced_at"}, Scope: OfHost, Retention: Kept},
	{Name: "internal.agent_processes", Scope: OfStore},
	{Name: "internal.known_agents", ExportName: "known_agents", Scope: OfAgent, Retention: Kept},
	{Name: "agent_changes", ExportName: "agent_changes", Scope: OfAgent, Retention: Kept},

	Events, Usage, Tools, Details,
}

func tablesOf(scopes ...Scope) []Table {
	return slices.DeleteFunc(slices.Clone(Tables), func(t Table) bool { return !slices.Contains(scopes, t.Scope) })
}

// RowTables lists the tables of what transcripts said.
func RowTables() []Table { return tablesOf(OfObservation) }

// ExportedTables lists the inventory's tables that an export has.
func ExportedTables() []Table { return tablesOf(OfHost, OfFile, OfEveryHost, OfAgent) }

// RowType returns the struct of one row.
func (t Table) RowType() reflect.Type {
	if t.Batch != nil {
		return reflect.TypeOf(t.Batch(new(record.Rows))).Elem()
	}
	return t.In(new(ledger.Inventory)).Type().Elem()
}

// In returns the table's slice in an inventory. It can be set.
func (t Table) In(inv *ledger.Inventory) reflect.Value {
	value := reflect.ValueOf(inv).Elem()
	return value.FieldByIndex(fieldIndex(value.Type(), "table", t.Name))
}
