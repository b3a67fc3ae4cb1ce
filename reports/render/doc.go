// Package render turns a report's value into text for a terminal, a pipe, JSON, CSV or Markdown. It
// knows nothing of the ledger, and it escapes people's text for each of these formats.
//
// A report is a struct with JSON tags and a Table method. The table is a list of typed columns over
// the report's rows:
//
//	func (r *Report) Table() render.Table {
//		table := render.NewTableWithTotal(r.Rows, r.Total,
//			render.TextColumn("model", "model", func(row Row) string { return row.Model }),
//			render.CountColumn("calls", "calls", func(row Row) int { return row.Calls }).Droppable(1),
//			render.SecondsColumn("active", "activeSeconds", func(row Row) float64 { return row.Active }),
//			render.BarColumn("active", func(row Row) float64 { return row.Active }),
//		)
//		return table.WithNotes("Only the last seven days.")
//	}
//
// Screen, Table.WriteCSV and Table.Markdown show that one table. Details is a table of names and
// values, and Document a Markdown file of headings, text and tables.
package render
