package migrations

import (
	"cmp"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// AccountPlan answers what agents-cli's account migration would do.
type AccountPlan struct {
	Harnesses []harnessPlan           `json:"harnesses"`
	Totals    record.AccountCounts    `json:"totals"`
	Findings  []record.AccountFinding `json:"findings"`
}

type harnessPlan struct {
	Agent         string               `json:"agent"`
	DefaultBefore load.Nullable        `json:"defaultBefore"`
	Canonical     load.Nullable        `json:"canonical"`
	Counts        record.AccountCounts `json:"counts"`
	Actions       []accountAction      `json:"actions"`
}

// accountAction has null for what cannot be told.
type accountAction struct {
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
	Email         load.Nullable     `json:"email"`
	IdentityKey   load.Nullable     `json:"identityKey"`
	AccountID     load.Nullable     `json:"accountId"`
	SessionCount  int               `json:"sessionCount"`
	PathMoves     []record.PathMove `json:"pathMoves"`
}

// NewAccountPlan lays out a plan.
func NewAccountPlan(plan transform.AccountPlan) *AccountPlan {
	answer := &AccountPlan{Harnesses: []harnessPlan{}, Totals: plan.Totals, Findings: load.List(plan.Findings)}
	for _, harness := range plan.Harnesses {
		shown := harnessPlan{harness.Name, load.Nullable(harness.Default), load.Nullable(harness.Canonical), harness.Counts, nil}
		for _, a := range harness.Actions {
			action := accountAction{
				Label: a.Label, Release: a.Release, Kind: a.Kind, Rule: a.Rule, Reason: a.Reason, HasBinary: a.HasBinary,
				Isolated: a.Isolated, Busy: a.Busy, HasCredential: a.Login.HasCredential, Email: load.Nullable(a.Login.Email),
				IdentityKey: load.Nullable(a.Identity), AccountID: load.Nullable(a.AccountID), SessionCount: a.Sessions, PathMoves: load.List(a.Moves),
			}
			if a.Doubt == record.Certain {
				action.SignedIn = new(a.Login.Email != "")
			}
			shown.Actions = append(shown.Actions, action)
		}
		answer.Harnesses = append(answer.Harnesses, shown)
	}
	return answer
}

func describePlan(c record.AccountCounts) string {
	text := fmt.Sprintf("%s: %d kept, %d to slots, %d to the trash, %d deferred, %d skipped",
		render.Plural(c.Installations, "installation"), c.Keep, c.Slots, c.Trash, c.Deferred, c.Skipped)
	if c.Unknown > 0 {
		text += fmt.Sprintf(", %d unknown", c.Unknown)
	}
	return text
}

// Table lays out the answer.
func (p *AccountPlan) Table() render.Table {
	table := render.Table{Spare: []string{"release", "account"}, Columns: []render.Column{
		{Title: "installation"}, {Title: "release"}, {Title: "action"}, {Title: "sessions", IsNumeric: true}, {Title: "account"}, {Title: "reason"},
	}}
	moves := render.Table{Title: "Moves", Columns: []render.Column{{Title: "from"}, {Title: "to"}}}
	type agentAction struct {
		Agent string `json:"agent"`
		accountAction
	}
	var actions []agentAction
	for _, harness := range p.Harnesses {
		for _, a := range harness.Actions {
			actions = append(actions, agentAction{harness.Agent, a})
			table.Rows = append(table.Rows, []string{harness.Agent + "@" + a.Label, a.Release, a.Kind, render.Count(a.SessionCount), string(a.Email), a.Reason})
			for _, move := range a.PathMoves {
				moves.Rows = append(moves.Rows, []string{belowHistory(move.From), belowHistory(move.To)})
			}
		}
		table.Notes = append(table.Notes, fmt.Sprintf("%s, canonical %s; %s.", harness.Agent, cmp.Or(string(harness.Canonical), "none or unknown"), describePlan(harness.Counts)))
	}
	if len(table.Rows) == 0 && len(p.Findings) == 0 {
		return render.Table{Notes: []string{"agents-cli has no installations here."}}
	} else if len(table.Rows) == 0 {
		table = render.Table{Notes: []string{"There is no plan."}}
	}
	table.Records = &render.Records{actions, []string{"agent", "label", "release", "kind", "sessionCount", "email", "reason"}}
	table.Notes = append(table.Notes, "In all, "+describePlan(p.Totals)+". Nothing was moved.")
	for _, more := range []render.Table{moves, findingsTable(p.Findings)} {
		if len(more.Rows) > 0 {
			table.More = append(table.More, more)
		}
	}
	return table
}

// belowHistory leaves out the part that all of agents-cli's paths share.
func belowHistory(path string) string {
	_, below, _ := strings.Cut(path, ".history")
	return cmp.Or(strings.TrimLeft(below, `/\`), path)
}

func findingsTable(findings []record.AccountFinding) render.Table {
	table := render.Table{Title: "Findings", Columns: []render.Column{{Title: "code"}, {Title: "finding"}}}
	for _, finding := range findings {
		table.Rows = append(table.Rows, []string{finding.Code, finding.Message})
	}
	return table
}

// WriteMigrations writes reports/migrations.md, if agents-cli has ever migrated accounts.
func WriteMigrations(edition *load.Edition, files load.Files) error {
	migrations := transform.InOrder(edition.Ledger.AccountMigrations)
	if len(migrations) == 0 {
		return nil
	}
	text := "# Account migrations\n\n" + render.Generated(edition) + "Sessions are followed to where they were moved, so a migration changes no total.\n"
	for i := range migrations {
		migration, state := &migrations[i], "incomplete"
		if migration.IsComplete {
			state = "complete"
		}
		moves := render.Table{Title: "Moves", Columns: []render.Column{{Title: "From"}, {Title: "To"}, {Title: "Account"}}}
		for _, move := range migration.Moves {
			moves.Rows = append(moves.Rows, []string{belowHistory(move.From), belowHistory(move.To), move.Identity})
		}
		text += fmt.Sprintf("\n## %s, %s\n\nPlanned for %s.\n", migration.Time.In(edition.Zone).Format(render.MinuteLayout), state, describePlan(migration.Planned))
		for _, table := range []render.Table{moves, findingsTable(transform.AuditMigration(migration))} {
			if len(table.Rows) > 0 {
				text += "\n" + table.Shortened().Markdown()
			}
		}
	}
	return files("reports/migrations.md", load.Text(text))
}
