package cli

import (
	"time"

	"astore/pipeline"
	"astore/transform/ledger"
)

// measures picks the tables that only some questions need.
type measures struct{ usage, time, tools, agents, lineage bool }

// read returns a ledger with the measures, and with what names their groups.
func (m measures) read(from *pipeline.Snapshot, idle time.Duration) (*ledger.Ledger, error) {
	if m.time {
		return from.TimedLedger(idle, m.parts)
	}
	return from.Ledger(m.parts)
}

func (m measures) parts(l *ledger.Ledger) []any {
	tables := []any{&l.Sessions, &l.Dimensions, &l.Projects}
	if m.usage {
		tables = append(tables, &l.Usage)
	}
	if m.time {
		tables = append(tables, &l.Intervals)
	}
	if m.tools {
		tables = append(tables, &l.ToolCalls, &l.Kinds)
	}
	if m.agents {
		tables = append(tables, &l.Agents)
	}
	if m.lineage {
		tables = append(tables, &l.Observations, &l.Edges)
	}
	return tables
}
