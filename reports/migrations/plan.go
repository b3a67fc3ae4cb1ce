// Package migrations takes agents-cli's account migrations, planned or done, and returns them as an
// answer and as a Markdown report.
package migrations

import (
	"cmp"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/accounts"
)

// AccountPlan answers what agents-cli's account migration would do.
type AccountPlan struct {
	Harnesses []harnessPlan           `json:"harnesses"`
	Totals    record.AccountCounts    `json:"totals"`
	Findings  []record.AccountFinding `json:"findings"`
}

type harnessPlan struct {
	Agent         string               `json:"agent"`
	DefaultBefore encode.Nullable      `json:"defaultBefore"`
	Canonical     encode.Nullable      `json:"canonical"`
	Counts        record.AccountCounts `json:"counts"`
	Actions       []action             `json:"actions"`
}

// action is what happens to one installation. It has null for what cannot be told.
type action struct {
	Label         string            `json:"label"`
	Release       string            `json:"release"`
	Kind          string            `json:"kind"`
	Rule          string            `json:"rule"`
	Reason        string            `json:"reason"`
	HasBinary     bool              `json:"hasBinary"`
	Isolated      bool              `json:"isolated"`
	Busy          *bool             `json:"busy"`
	SignedIn      *bool             `json:"signedIn"`
	HasCredential bool              `json:"hasCredential"`
	Email         encode.Nullable   `json:"email"`
	IdentityKey   encode.Nullable   `json:"identityKey"`
	AccountID     encode.Nullable   `json:"accountId"`
	SessionCount  int               `json:"sessionCount"`
	PathMoves     []record.PathMove `json:"pathMoves"`

	harness string
}

// NewAccountPlan describes a plan.
func NewAccountPlan(plan accounts.Plan) *AccountPlan {
	answer := &AccountPlan{Harnesses: []harnessPlan{}, Totals: plan.Totals, Findings: encode.List(plan.Findings)}
	for _, harness := range plan.Harnesses {
		shown := harnessPlan{
			Agent:         harness.Name,
			DefaultBefore: encode.Nullable(harness.Default),
			Canonical:     encode.Nullable(harness.Canonical),
			Counts:        harness.Counts,
		}
		for _, planned := range harness.Actions {
			shown.Actions = append(shown.Actions, newAction(harness.Name, planned))
		}
		answer.Harnesses = append(answer.Harnesses, shown)
	}
	return answer
}

func newAction(harness string, planned accounts.Action) action {
	shown := action{
		Label:         planned.Label,
		Release:       planned.Release,
		Kind:          planned.Kind,
		Rule:          planned.Rule,
		Reason:        planned.Reason,
		HasBinary:     planned.HasBinary,
		Isolated:      planned.Isolated,
		Busy:          planned.Busy,
		HasCredential: planned.Login.HasCredential,
		Email:         encode.Nullable(planned.Login.Email),
		IdentityKey:   encode.Nullable(planned.Identity),
		AccountID:     encode.Nullable(planned.AccountID),
		SessionCount:  planned.Sessions,
		PathMoves:     encode.List(planned.Moves),
		harness:       harness,
	}
	if planned.Doubt == record.Certain {
		shown.SignedIn = new(planned.Login.Email != "")
	}
	return shown
}

// Table lays out the answer.
func (p *AccountPlan) Table() render.Table {
	var actions []action
	var moves []record.PathMove
	var notes []string
	for _, harness := range p.Harnesses {
		for _, a := range harness.Actions {
			actions = append(actions, a)
			moves = append(moves, a.PathMoves...)
		}
		canonical := cmp.Or(harness.Canonical, "none or unknown")
		notes = append(notes, fmt.Sprintf("%s, canonical %s; %s.", harness.Agent, canonical, describeCounts(harness.Counts)))
	}
	if len(actions) == 0 && len(p.Findings) == 0 {
		return render.Table{Notes: []string{"agents-cli has no installations here."}}
	}
	if len(actions) == 0 {
		notes = []string{"There is no plan."}
	}
	notes = append(notes, "In all, "+describeCounts(p.Totals)+". Nothing was moved.")

	table := actionsTable(actions).WithNotes(notes...)
	if len(moves) > 0 {
		table.More = append(table.More, render.NewTable(moves,
			render.TextColumn("from", "", func(m record.PathMove) string { return shortPath(m.From) }),
			render.TextColumn("to", "", func(m record.PathMove) string { return shortPath(m.To) }),
		).WithTitle("Moves"))
	}
	if len(p.Findings) > 0 {
		table.More = append(table.More, findingsTable(p.Findings))
	}
	return table
}

func actionsTable(actions []action) render.Table {
	return render.NewTable(actions,
		render.TextColumn("installation", "", func(a action) string { return a.harness + "@" + a.Label }),
		render.TextColumn("", "agent", func(a action) string { return a.harness }),
		render.TextColumn("", "label", func(a action) string { return a.Label }),
		render.TextColumn("release", "release", func(a action) string { return a.Release }).Droppable(1),
		render.TextColumn("action", "kind", func(a action) string { return a.Kind }),
		render.CountColumn("sessions", "sessionCount", func(a action) int { return a.SessionCount }),
		render.TextColumn("account", "email", func(a action) encode.Nullable { return a.Email }).Droppable(2),
		render.TextColumn("reason", "reason", func(a action) string { return a.Reason }),
	)
}

func findingsTable(findings []record.AccountFinding) render.Table {
	return render.NewTable(findings,
		render.TextColumn("code", "", func(f record.AccountFinding) string { return f.Code }),
		render.TextColumn("finding", "", func(f record.AccountFinding) string { return f.Message }),
	).WithTitle("Findings")
}

func describeCounts(c record.AccountCounts) string {
	text := fmt.Sprintf("%s: %d kept, %d to slots, %d to the trash, %d deferred, %d skipped",
		render.Plural(c.Installations, "installation"), c.Keep, c.Slots, c.Trash, c.Deferred, c.Skipped)
	if c.Unknown > 0 {
		text += fmt.Sprintf(", %d unknown", c.Unknown)
	}
	return text
}

// shortPath leaves out the start that all of agents-cli's paths share.
func shortPath(path string) string {
	_, rest, _ := strings.Cut(path, ".history")
	return cmp.Or(strings.TrimLeft(rest, `/\`), path)
}
