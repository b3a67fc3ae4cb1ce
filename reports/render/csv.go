package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// WriteCSV writes the keys and the exact values of the rows. It leaves the notes to the caller.
func (t Table) WriteCSV(w io.Writer) error {
	if t.CSV != nil {
		return t.CSV.WriteCSV(w)
	}
	view := t.View(CSV)
	if len(view.Headers) == 0 {
		return nil
	}
	keys := make([]string, len(view.Headers))
	for i, header := range view.Headers {
		keys[i] = csvText(header.Key)
	}
	records := [][]string{keys}
	for _, row := range view.Rows {
		values := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			if view.Headers[i].IsNumeric && isNumber(cell.Exact) {
				values[i] = cell.Exact
			} else {
				values[i] = csvText(cell.Exact)
			}
		}
		records = append(records, values)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// csvText keeps a spreadsheet from running people's text as a formula, and a terminal from obeying
// it. Tabs and line breaks stay, since CSV quotes them.
func csvText(text string) string {
	text = escapeRunes(text, func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) })
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// isNumber accepts decimal numbers, and not Inf, NaN or hexadecimal ones.
func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && !strings.ContainsAny(text, "iInNxX")
}
