package forgotten

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// Report says what forgetting takes from each project, and where it can still be found.
type Report struct {
	// Done is false for a preview.
	Done  bool             `json:"done"`
	Rows  []ForgottenShare `json:"rows"`
	Total ForgottenShare   `json:"total"`
	// Events counts each once.
	Events     int64    `json:"events"`
	SessionIDs []string `json:"sessionIds"`
	// Transcripts are this machine's that hold some of it.
	Transcripts []string       `json:"transcripts"`
	StillHeld   []load.Remains `json:"stillHeldBy"`
}

// ForgottenShare is what one project loses. Sessions counts those that go whole.
type ForgottenShare struct {
	Project       load.Nullable `json:"key"`
	Sessions      int           `json:"sessions"`
	Tokens        int64         `json:"tokens"`
	ActiveSeconds float64       `json:"activeSeconds"`

	active time.Duration
}

// addActive sums exactly, since a difference of floats has noise in its last digits.
func (s *ForgottenShare) addActive(active time.Duration) {
	s.active += active
	s.ActiveSeconds = float64(s.active.Milliseconds()) / 1000
}

// New compares the ledgers before and after.
func New(before, after *transform.Ledger, idle time.Duration, transcripts []string, remains []load.Remains) *Report {
	f := &Report{
		Rows: []ForgottenShare{}, SessionIDs: []string{}, Transcripts: load.List(transcripts), StillHeld: load.List(remains),
		Events: load.CountsOf(before).Events - load.CountsOf(after).Events,
	}
	shares := map[string]*ForgottenShare{}
	share := func(project string) *ForgottenShare {
		if shares[project] == nil {
			shares[project] = &ForgottenShare{Project: load.Nullable(project)}
		}
		return shares[project]
	}
	staying := after.SessionsByID()
	for i := range before.Sessions {
		if session := &before.Sessions[i]; staying[session.ID] == nil {
			share(session.Project).Sessions++
			f.Total.Sessions, f.SessionIDs = f.Total.Sessions+1, append(f.SessionIDs, session.ID)
		}
	}
	query := transform.Query{By: []*transform.Dimension{transform.ByProject}, Idle: idle}
	for _, side := range []struct {
		ledger *transform.Ledger
		sign   int64
	}{{before, 1}, {after, -1}} {
		usage, active := transform.SumUsage(side.ledger, query), transform.SumTime(side.ledger, query)
		f.Total.Tokens += side.sign * usage.Total.Sum()
		f.Total.addActive(time.Duration(side.sign) * active.Total.Active)
		for _, group := range usage.Groups {
			share(group.Key[0]).Tokens += side.sign * group.Sum()
		}
		for _, group := range active.Groups {
			share(group.Key[0]).addActive(time.Duration(side.sign) * group.Active)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(shares)) {
		if row := *shares[project]; row != (ForgottenShare{Project: row.Project}) {
			f.Rows = append(f.Rows, row)
		}
	}
	return f
}

// Table has a row for each project that loses something.
func (f *Report) Table() render.Table {
	cells := func(name string, share ForgottenShare) []string {
		return []string{name, render.Count(share.Sessions), render.Count(share.Tokens), render.Duration(share.active)}
	}
	table := render.Table{
		Columns: []render.Column{{Title: "Project"}, {Title: "Sessions", IsNumeric: true}, {Title: "Tokens", IsNumeric: true}, {Title: "Active", IsNumeric: true}},
		Total:   cells("Total", f.Total),
		Records: &render.Records{f.Rows, []string{"key", "sessions", "tokens", "activeSeconds"}},
	}
	for _, row := range f.Rows {
		table.Rows = append(table.Rows, cells(cmp.Or(string(row.Project), "(unknown)"), row))
	}
	verb := "This would remove"
	if f.Done {
		verb = "Removed"
	}
	table.Notes = []string{fmt.Sprintf("%s %s and %s from the store and the outputs.", verb, render.Plural(f.Total.Sessions, "session"), render.Plural(f.Events, "event"))}
	if len(f.Transcripts) > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("astore deletes no transcript: %s still on disk, which --json lists.", render.Plural(len(f.Transcripts), "file")))
	}
	for _, remains := range f.StillHeld {
		note := fmt.Sprintf("Still in the %s %s", remains.Kind, remains.Path)
		if remains.Host != "" {
			note += fmt.Sprintf(", until host %s has the tombstones and exports there again", remains.Host)
		}
		table.Notes = append(table.Notes, note)
	}
	return table
}
