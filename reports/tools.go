package reports

import (
	"cmp"
	"fmt"

	"astore/load"
	"astore/transform"
)

// builtIn stands for the server of the tools that a client brings itself.
const builtIn = "built-in"

// Tools answers which tools were called, and how often they failed.
type Tools struct {
	Scope
	Rows []ToolRow `json:"rows"`
	// Servers sums the tools of each MCP server, and the built-in ones under a null key.
	Servers []ToolRow `json:"servers"`
	Total   ToolRow   `json:"total"`
}

// ToolRow is a tool or a server. Key is the name that the client uses.
type ToolRow struct {
	Key      load.Nullable `json:"key"`
	Tool     load.Nullable `json:"tool"`
	Server   load.Nullable `json:"server"`
	Calls    int           `json:"calls"`
	Failures int           `json:"failures"`
}

// NewTools asks a ledger. The query has no dimension; the rows are tools, or else servers.
func NewTools(ledger *transform.Ledger, query transform.Query, byServer bool) *Tools {
	totals := transform.SumTools(ledger, query)
	tools := &Tools{Scope: newScope(query), Rows: toolRows(totals.Tools), Servers: toolRows(totals.Servers), Total: newToolRow(totals.Total)}
	if tools.By = "tool"; byServer {
		tools.By, tools.Rows = "server", tools.Servers
	}
	return tools
}

func toolRows(sums []transform.ToolSum) []ToolRow {
	rows := make([]ToolRow, len(sums))
	for i, sum := range sums {
		rows[i] = newToolRow(sum)
	}
	return rows
}

func newToolRow(sum transform.ToolSum) ToolRow {
	return ToolRow{load.Nullable(cmp.Or(sum.Name, sum.Server)), load.Nullable(sum.Tool), load.Nullable(sum.Server), sum.Calls, sum.Failures}
}

// Limit keeps the most called. 0 keeps all.
func (t *Tools) Limit(most int) { t.Rows, t.OmittedRows = firstRows(t.Rows, most) }

func firstRows[R any](rows []R, most int) (kept []R, omitted int) {
	if most == 0 || len(rows) <= most {
		return rows, 0
	}
	return rows[:most], len(rows) - most
}

func toolSheet(byServer bool, rows []ToolRow) *sheetOf[ToolRow] {
	fields := []field[ToolRow]{
		textField("tool", "tool", func(r ToolRow) cell { return cell{text: cmp.Or(string(r.Tool), unknown), exact: string(r.Tool)} }),
		textField("server", "server", func(r ToolRow) cell { return cell{text: cmp.Or(string(r.Server), builtIn), exact: string(r.Server)} }),
		numberField("calls", "calls", func(r ToolRow) cell { return countCell(r.Calls) }),
		numberField("failed", "failures", func(r ToolRow) cell { return countCell(r.Failures) }),
		numberField("rate", "", func(r ToolRow) cell {
			return textCell(fmt.Sprintf("%.1f%%", 100*float64(r.Failures)/float64(max(r.Calls, 1))))
		}).spared(1),
	}
	if byServer {
		fields = fields[1:]
	}
	return newSheet(fields...).withBars("calls", func(r ToolRow) float64 { return float64(r.Calls) }).add(plainLine, rows...)
}

// Table lays out the answer.
func (t *Tools) Table() Table {
	table := toolSheet(t.By == "server", t.Rows).add(totalLine, t.Total).table(t.notes(len(t.Rows))...)
	if t.By == "tool" && len(t.Servers) > 1 {
		table.More = []Table{toolSheet(true, t.Servers).table()}
	}
	return table
}
