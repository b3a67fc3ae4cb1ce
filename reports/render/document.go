package render

import "astore/load"

// maxListed bounds the lists of a Markdown report; the store has them whole.
const maxListed = 100

// Shortened cuts a long table, and leaves only the notes of an empty one.
func (t Table) Shortened() Table {
	if len(t.Rows) == 0 {
		return Table{Notes: append(t.Notes[:max(len(t.Notes)-1, 0)], "None.")}
	}
	if len(t.Rows) > maxListed {
		t.Notes = append(t.Notes, Count(len(t.Rows)-maxListed)+" more are not listed.")
		t.Rows = t.Rows[:maxListed]
	}
	return t
}

// Generated is the paragraph that dates a Markdown report.
func Generated(edition *load.Edition) string {
	return "Generated " + edition.Now.In(edition.Zone).Format(MinuteLayout+" MST") + ".\n\n"
}
