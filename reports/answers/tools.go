package answers

import (
	"cmp"
	"fmt"
	"time"

	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// builtIn is shown as the server of the tools that a client brings itself.
const builtIn = "built-in"

// What the rows of Tools can be.
const (
	perTool   = "tool"
	perServer = "server"
)

// Tools answers which tools were called, how often they failed, and what time and context they took.
type Tools struct {
	Scope
	Rows []ToolRow `json:"rows"`
	// Servers sums the tools of each MCP server, and the built-in ones under a null key.
	Servers []ToolRow `json:"servers"`
	Total   ToolRow   `json:"total"`
}

// ToolRow is a tool or a server. The Key of an MCP tool is mcp__SERVER__TOOL.
type ToolRow struct {
	Key      encode.Nullable `json:"key"`
	Tool     encode.Nullable `json:"tool"`
	Server   encode.Nullable `json:"server"`
	Calls    int64           `json:"calls"`
	Failures int64           `json:"failures"`
	// Seconds is the sum of the TimedCalls, whose duration is known.
	TimedCalls int64    `json:"timedCalls"`
	Seconds    *float64 `json:"seconds"`
	// ResultBytes is the sum of the SizedCalls, whose result has a known size.
	SizedCalls         int64  `json:"sizedCalls"`
	ResultBytes        *int64 `json:"resultBytes"`
	LargestResultBytes *int64 `json:"largestResultBytes"`
	LinesAdded         int64  `json:"linesAdded"`
	LinesRemoved       int64  `json:"linesRemoved"`
}

// NewTools counts the calls of each tool, or of each server. The query has no dimension.
func NewTools(source ledger.Source, query totals.Query, byServer bool) *Tools {
	sums := totals.Tools(source, query)
	tools := &Tools{
		Scope:   newScope(query),
		Rows:    newToolRows(sums.Tools),
		Servers: newToolRows(sums.Servers),
		Total:   newToolRow(sums.Total),
	}
	tools.By = perTool
	if byServer {
		tools.By = perServer
		tools.Rows = tools.Servers
	}
	return tools
}

func newToolRows(sums []totals.ToolSum) []ToolRow {
	rows := make([]ToolRow, len(sums))
	for i, sum := range sums {
		rows[i] = newToolRow(sum)
	}
	return rows
}

func newToolRow(sum totals.ToolSum) ToolRow {
	row := ToolRow{
		Key:                encode.Nullable(cmp.Or(sum.Name, sum.Server)),
		Tool:               encode.Nullable(sum.Tool),
		Server:             encode.Nullable(sum.Server),
		Calls:              sum.Calls,
		Failures:           sum.Failures,
		TimedCalls:         sum.TimedCalls,
		SizedCalls:         sum.SizedCalls,
		ResultBytes:        nilIfZero(sum.ResultBytes),
		LargestResultBytes: nilIfZero(sum.LargestResult),
		LinesAdded:         sum.LinesAdded,
		LinesRemoved:       sum.LinesRemoved,
	}
	if sum.TimedCalls > 0 {
		row.Seconds = new(render.Seconds(time.Duration(sum.DurationMs) * time.Millisecond))
	}
	return row
}

// Limit keeps the most called. 0 keeps all.
func (t *Tools) Limit(limit int) { t.Rows, t.OmittedRows = firstRows(t.Rows, limit) }

// Table lays out the answer. The sums by server follow the tools if any came from an MCP server.
func (t *Tools) Table() render.Table {
	table := render.NewTableWithTotal(t.Rows, t.Total, toolColumns(t.By)...)
	if t.By == perTool && len(t.Servers) > 1 {
		table.More = []render.Table{render.NewTable(t.Servers, toolColumns(perServer)...)}
	}
	return table.WithNotes(t.notes(len(t.Rows))...)
}

func toolColumns(by string) []render.Column[ToolRow] {
	var columns []render.Column[ToolRow]
	if by == perTool {
		columns = append(columns, render.CellColumn("tool", "tool", func(r ToolRow) render.Cell {
			return render.TextCellOr(r.Tool, render.Unknown)
		}))
	}
	return append(columns,
		render.CellColumn("server", "server", func(r ToolRow) render.Cell { return render.TextCellOr(r.Server, builtIn) }),
		render.CountColumn("calls", "calls", func(r ToolRow) int64 { return r.Calls }),
		render.CountColumn("failed", "failures", func(r ToolRow) int64 { return r.Failures }),
		render.NumberColumn("rate", "", ToolRow.failureRateCell).Droppable(1),
		render.NumberColumn("time", "seconds", ToolRow.timeCell).Droppable(3),
		render.NumberColumn("results", "resultBytes", func(r ToolRow) render.Cell { return bytesCell(r.ResultBytes) }).
			Droppable(4),
		render.NumberColumn("largest", "largestResultBytes", func(r ToolRow) render.Cell {
			return bytesCell(r.LargestResultBytes)
		}).Droppable(2),
		render.BarColumn("calls", func(r ToolRow) float64 { return float64(r.Calls) }),
	)
}

func (r ToolRow) timeCell() render.Cell {
	if r.Seconds == nil {
		return render.UnknownCell()
	}
	return render.SecondsCell(*r.Seconds)
}

func bytesCell(size *int64) render.Cell {
	if size == nil {
		return render.UnknownCell()
	}
	return render.Cell{Text: render.Bytes(*size), Exact: render.CountCell(*size).Exact}
}

func (r ToolRow) failureRateCell() render.Cell {
	rate := 100 * float64(r.Failures) / float64(max(r.Calls, 1))
	return render.TextCell(fmt.Sprintf("%.1f%%", rate))
}
