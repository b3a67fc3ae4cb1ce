// Package forgotten takes the ledgers from before and after `astore forget`, and returns what each
// project loses and where that can still be found.
package forgotten

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"astore/load/encode"
	"astore/load/residue"
	"astore/load/store"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Report says what forgetting removes.
type Report struct {
	// Done is false for a preview.
	Done  bool   `json:"done"`
	Rows  []Loss `json:"rows"`
	Total Loss   `json:"total"`
	// Events counts each once.
	Events     int64    `json:"events"`
	SessionIDs []string `json:"sessionIds"`
	// Transcripts are this machine's that hold some of it.
	Transcripts []string       `json:"transcripts"`
	StillHeld   []residue.Copy `json:"stillHeldBy"`
}

// Loss is what one project loses. Sessions and Subagents count those that go whole.
type Loss struct {
	Project       encode.Nullable `json:"key"`
	Sessions      int             `json:"sessions"`
	Subagents     int             `json:"subagents"`
	Tokens        int64           `json:"tokens"`
	ActiveSeconds float64         `json:"activeSeconds"`
}

// New compares the ledgers before and after.
func New(before, after *ledger.Ledger, idle time.Duration, transcripts []string, copies []residue.Copy) *Report {
	report := &Report{
		Rows:        []Loss{},
		Events:      store.CountsOf(before).Events - store.CountsOf(after).Events,
		SessionIDs:  []string{},
		Transcripts: encode.List(transcripts),
		StillHeld:   encode.List(copies),
	}
	byProject := map[string]amounts{}
	var total amounts
	remaining := after.SessionsByID()
	for i := range before.Sessions {
		session := &before.Sessions[i]
		if remaining[session.ID] != nil {
			continue
		}
		lost := amounts{sessions: 1}
		if session.IsSubagent {
			lost = amounts{subagents: 1}
		}
		report.SessionIDs = append(report.SessionIDs, session.ID)
		byProject[session.Project] = byProject[session.Project].plus(lost)
		total = total.plus(lost)
	}
	total = total.plus(addSums(byProject, before, idle, +1))
	total = total.plus(addSums(byProject, after, idle, -1))
	report.Total = total.loss("")
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		if lost := byProject[project]; lost != (amounts{}) {
			report.Rows = append(report.Rows, lost.loss(project))
		}
	}
	return report
}

// amounts are whole numbers, so that a project that loses nothing comes to exactly zero.
type amounts struct {
	sessions, subagents int
	tokens              int64
	active              time.Duration
}

func (a amounts) plus(b amounts) amounts {
	return amounts{
		sessions:  a.sessions + b.sessions,
		subagents: a.subagents + b.subagents,
		tokens:    a.tokens + b.tokens,
		active:    a.active + b.active,
	}
}

func (a amounts) loss(project string) Loss {
	return Loss{
		Project:       encode.Nullable(project),
		Sessions:      a.sessions,
		Subagents:     a.subagents,
		Tokens:        a.tokens,
		ActiveSeconds: render.Seconds(a.active),
	}
}

// addSums adds a ledger's tokens and time to their projects, or subtracts them if sign is -1.
// It returns the ledger's total, with the same sign.
func addSums(byProject map[string]amounts, l *ledger.Ledger, idle time.Duration, sign int64) amounts {
	signed := func(sums totals.Overview) amounts {
		return amounts{tokens: sign * sums.Usage.Sum(), active: time.Duration(sign) * sums.Time.Active}
	}
	groups, total := totals.Overviews(l, totals.Query{By: []*totals.Dimension{totals.ByProject}, Idle: idle})
	for _, group := range groups {
		project := group.Key[0]
		byProject[project] = byProject[project].plus(signed(group))
	}
	return signed(total)
}

// Table has a row for each project that loses something.
func (r *Report) Table() render.Table {
	table := render.NewTableWithTotal(r.Rows, r.Total,
		render.CellColumn("Project", "key", func(l Loss) render.Cell { return render.TextCellOr(l.Project, "(unknown)") }),
		render.CountColumn("Sessions", "sessions", func(l Loss) int { return l.Sessions }),
		render.CountColumn("Tokens", "tokens", func(l Loss) int64 { return l.Tokens }),
		render.SecondsColumn("Active", "activeSeconds", func(l Loss) float64 { return l.ActiveSeconds }),
	)
	return table.WithNotes(r.notes()...)
}

func (r *Report) notes() []string {
	verb := "This would remove"
	if r.Done {
		verb = "Removed"
	}
	notes := []string{fmt.Sprintf("%s %s and %s from the store and the outputs.",
		verb, render.Sessions(r.Total.Sessions, r.Total.Subagents), render.Plural(r.Events, "event"))}
	if len(r.Transcripts) > 0 {
		notes = append(notes, fmt.Sprintf("astore deletes no transcript: %s still on disk, which --json lists.",
			render.Plural(len(r.Transcripts), "file")))
	}
	for _, held := range r.StillHeld {
		note := fmt.Sprintf("Still in the %s %s", held.Kind, held.Path)
		if held.Kind == residue.KindUnmerged {
			note = "Still in the unmerged backup " + held.Path + ", which may have history that the store lacks. " +
				"`astore restore --yes` merges it without what is forgotten, and removes it."
		}
		if held.Host != "" {
			note += fmt.Sprintf(", until host %s has the tombstones and exports there again", held.Host)
		}
		notes = append(notes, note)
	}
	return notes
}
