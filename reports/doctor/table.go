package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/reports/backups"
	"astore/reports/render"
)

// Table has a row for each client that was found. The rest of the check-up follows it.
func (r *Report) Table() render.Table {
	found := slices.DeleteFunc(slices.Clone(r.Clients), func(c Client) bool { return !c.IsFound })
	table := render.NewTable(found,
		render.TextColumn("client", "provider", func(c Client) string { return c.Provider }),
		render.NumberColumn("sessions", "sessions", func(c Client) render.Cell { return render.OptionalCountCell(c.Sessions) }),
		render.CellColumn("version", "newestVersion", func(c Client) render.Cell {
			return render.TextCellOr(c.NewestVersion, render.Unknown)
		}),
		render.CellColumn("checked", "checkedVersion", func(c Client) render.Cell { return render.TextCellOr(c.CheckedVersion, "none") }),
		render.NumberColumn("unread", "unreadUsage", Client.unreadCell),
		render.NumberColumn("no usage", "turnsWithoutUsage", func(c Client) render.Cell {
			return render.OptionalCountCell(c.TurnsWithoutUsage)
		}),
		render.NumberColumn("gap", "gapTokens", Client.gapCell),
	)
	table = table.WithNotes(r.clientNotes(len(found) > 0)...)
	if places := placesTable(found); len(places.Rows) > 0 {
		table.More = append(table.More, places)
	}
	table.More = append(table.More, r.stateTable(), r.findingsTable(), render.Table{
		Title:    "For a bug report (it has no path, name or value)",
		Verbatim: slices.Concat([]string{"```"}, strings.Split(r.BugReport, "\n"), []string{"```"}),
	})
	return table
}

func (c Client) unreadCell() render.Cell {
	if c.Sessions == nil {
		return render.UnknownCell()
	}
	return render.CountCell(len(c.UnreadUsage))
}

func (c Client) gapCell() render.Cell {
	if c.GapTokens == nil {
		return render.Cell{}
	}
	return render.Cell{Text: render.Percent(percentOf(c.GapTokens, c.ReportedTokens)), Exact: fmt.Sprint(*c.GapTokens)}
}

func (r *Report) clientNotes(hasRows bool) []string {
	var notes, absent []string
	if r.in.Recorded == nil {
		notes = append(notes, "The store could not be read, so only the clients' files are known.")
	} else if hasRows {
		notes = append(notes, "unread: row types whose token counts are not read. no usage: turns whose responses have none. "+
			"gap: the part of the client's own running total that no row records.")
	}
	for _, c := range r.Clients {
		if !c.IsFound {
			absent = append(absent, c.Provider)
		}
	}
	if len(absent) > 0 {
		notes = append(notes, "Not found: "+strings.Join(absent, ", ")+".")
	}
	return notes
}

// placesTable leaves out the places that do not exist, unless a client has no other.
func placesTable(clients []Client) render.Table {
	type row struct {
		provider string
		Place
	}
	var rows []row
	for _, c := range clients {
		hasAny := slices.ContainsFunc(c.Places, func(p Place) bool { return p.Exists })
		for i, place := range c.Places {
			if place.Exists || !hasAny && i == 0 {
				rows = append(rows, row{provider: c.Provider, Place: place})
			}
		}
	}
	return render.NewTable(rows,
		render.TextColumn("client", "", func(r row) string { return r.provider }),
		render.NumberColumn("files", "", func(r row) render.Cell {
			if !r.Exists {
				return render.TextCell("missing")
			}
			return render.CountCell(r.Files)
		}),
		render.TextColumn("looked in", "", func(r row) string { return r.Path }),
	)
}

func (r *Report) stateTable() render.Table {
	var details render.Details
	if r.in.Recorded != nil {
		details.Add("unpriced", cmp.Or(r.unpricedNames(), "none"))
	}
	details.Add("store", r.Store.Path+" "+r.Store.Describe())
	var kept []string
	for _, source := range r.Backups {
		kept = append(kept, r.describeSource(source))
	}
	details.Add("backups", cmp.Or(strings.Join(kept, ", "), "none yet"))
	details.Add("last good run", cmp.Or(render.TimeCell(r.Schedule.LastSuccessAt, r.in.Zone, render.MinuteLayout).Text, "never"))
	return details.Table()
}

func (r *Report) describeSource(source backups.Source) string {
	switch source.State {
	case backups.Sound:
		return fmt.Sprintf("%s (%s)", source.Kind, source.UpdatedAt.In(r.in.Zone).Format(render.MinuteLayout))
	case backups.Unchecked:
		return fmt.Sprintf("%s (%s)", source.Kind, source.Path)
	}
	return fmt.Sprintf("%s (%s)", source.Kind, source.State)
}

func (r *Report) findingsTable() render.Table {
	if len(r.Findings) == 0 {
		return render.Table{Title: "Nothing needs doing."}
	}
	table := render.Table{Title: render.Plural(len(r.Findings), "finding")}
	for i, finding := range r.Findings {
		table.Notes = append(table.Notes, fmt.Sprintf("%d. %s %s", i+1, finding.Message, finding.Advice))
	}
	return table
}
