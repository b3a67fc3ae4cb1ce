package backups

import (
	"fmt"
	"slices"

	"astore/reports/render"
)

// Table has a row for each source, or for those that were merged.
func (r *Report) Table() render.Table {
	rows := r.Sources
	if r.Done {
		rows = r.Chosen()
	}
	table := render.NewTable(rows,
		render.TextColumn("name", "kind", func(s Source) Kind { return s.Kind }).NoWrap(),
		render.CellColumn("written", "updatedAt", func(s Source) render.Cell {
			return render.TimeCell(s.UpdatedAt, r.zone, render.MinuteLayout)
		}),
		render.NumberColumn("sessions", "sessions", func(s Source) render.Cell { return render.OptionalCountCell(s.Sessions) }),
		render.NumberColumn("events", "events", func(s Source) render.Cell { return render.OptionalCountCell(s.Events) }).Droppable(2),
		render.TextColumn("state", "", Source.describeState),
		render.TextColumn("", "state", func(s Source) State { return s.State }),
		render.JSONColumn("chosen", func(s Source) bool { return s.IsChosen }),
		render.TextColumn("path", "path", func(s Source) string { return s.Path }).Droppable(1),
	)
	return table.WithNotes(r.notes()...)
}

func (s Source) describeState() string {
	if s.IsChosen {
		return string(s.State) + ", chosen"
	}
	return string(s.State)
}

func (r *Report) notes() []string {
	notes := []string{fmt.Sprintf("The store %s %s.", r.Store.Path, r.Store.Describe())}
	switch {
	case r.Done:
		notes = slices.Insert(notes, 0, "Merged the above.")
	case len(r.Chosen()) > 0:
		notes = append(notes, "With --yes, `astore restore` merges what is chosen. A sound store loses nothing by that.")
	default:
		notes = append(notes, "There is no earlier store to merge, and no export of this host. A run that changes the store keeps the one before.")
	}
	for _, path := range r.SetAside {
		notes = append(notes, "A damaged store is set aside as "+path+"; delete it once you miss nothing.")
	}
	return notes
}

// Describe says what a store holds or what is wrong with it, as the rest of a sentence about it.
func (f File) Describe() string {
	switch f.State {
	case Sound:
		return fmt.Sprintf("has %s and %s", render.Plural(*f.Sessions, "session"), render.Plural(*f.Events, "event"))
	case Missing:
		return "is missing"
	}
	return fmt.Sprintf("is %s (%s)", f.State, f.Fault)
}
