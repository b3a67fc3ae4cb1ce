package answers

import (
	"cmp"
	"fmt"

	"astore/load"
	"astore/reports/render"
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

func toolSheet(byServer bool, rows []ToolRow) *render.SheetOf[ToolRow] {
	fields := []render.Field[ToolRow]{
		render.TextField("tool", "tool", func(r ToolRow) render.Cell {
			return render.Cell{Text: cmp.Or(string(r.Tool), render.Unknown), Exact: string(r.Tool)}
		}),
		render.TextField("server", "server", func(r ToolRow) render.Cell {
			return render.Cell{Text: cmp.Or(string(r.Server), builtIn), Exact: string(r.Server)}
		}),
		render.NumberField("calls", "calls", func(r ToolRow) render.Cell { return render.CountCell(r.Calls) }),
		render.NumberField("failed", "failures", func(r ToolRow) render.Cell { return render.CountCell(r.Failures) }),
		render.NumberField("rate", "", func(r ToolRow) render.Cell {
			return render.TextCell(fmt.Sprintf("%.1f%%", 100*float64(r.Failures)/float64(max(r.Calls, 1))))
		}).Spared(1),
	}
	if byServer {
		fields = fields[1:]
	}
	return render.NewSheet(fields...).WithBars("calls", func(r ToolRow) float64 { return float64(r.Calls) }).Add(render.PlainLine, rows...)
}

// Table lays out the answer.
func (t *Tools) Table() render.Table {
	table := toolSheet(t.By == "server", t.Rows).Add(render.TotalLine, t.Total).Table(t.notes(len(t.Rows))...)
	if t.By == "tool" && len(t.Servers) > 1 {
		table.More = []render.Table{toolSheet(true, t.Servers).Table()}
	}
	return table
}
