package render

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
)

// Records are values of a JSON answer, for a table whose cells are worded for people.
type Records struct {
	// Rows is a slice of structs.
	Rows any
	// Keys picks the columns. A dot leads into an object.
	Keys []string
}

// sheet has a line for each row. Null is an empty cell, and a list or an object stays JSON.
func (r *Records) sheet() (*Sheet, error) {
	var rows []json.RawMessage
	encoded, err := json.Marshal(r.Rows)
	if err == nil {
		err = json.Unmarshal(encoded, &rows)
	}
	var fields []Field[json.RawMessage]
	for _, key := range r.Keys {
		fields = append(fields, NumberField("", key, func(row json.RawMessage) Cell { return TextCell(valueAt(row, key)) }))
	}
	return &NewSheet(fields...).Add(PlainLine, rows...).Sheet, err
}

func valueAt(value json.RawMessage, key string) (text string) {
	for name := range strings.SplitSeq(key, ".") {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object) // What is no object has no keys.
		value = object[name]
	}
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// WriteCSV writes a header and the rows, with numbers unrounded. The total is left out, so that a
// column can be summed.
func (t Table) WriteCSV(w io.Writer) (err error) {
	s, out := t.asSheet(), csv.NewWriter(w)
	if t.Records != nil {
		s, err = t.Records.sheet()
	}
	if s = s.view(InCSV); err != nil || len(s.fields) == 0 {
		return err
	}
	record := make([]string, len(s.fields))
	for i, f := range s.fields {
		record[i] = csvText(f.name)
	}
	_ = out.Write(record) // Error reports a failure of any write.
	for _, l := range s.lines {
		for i, c := range l.cells {
			if record[i] = c.Exact; !s.fields[i].isNumeric || !isNumber(c.Exact) {
				record[i] = csvText(c.Exact)
			}
		}
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}
