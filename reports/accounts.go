package reports

import (
	"cmp"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load"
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

func describeCounts(c record.AccountCounts) string {
	text := fmt.Sprintf("%s: %d kept, %d to slots, %d to the trash, %d deferred, %d skipped",
		Plural(c.Installations, "installation"), c.Keep, c.Slots, c.Trash, c.Deferred, c.Skipped)
	if c.Unknown > 0 {
		text += fmt.Sprintf(", %d unknown", c.Unknown)
	}
	return text
}

// Table lays out the answer.
func (p *AccountPlan) Table() Table {
	table := Table{Spare: []string{"release", "account"}, Columns: []Column{
		{Title: "installation"}, {Title: "release"}, {Title: "action"}, {Title: "sessions", IsNumeric: true}, {Title: "account"}, {Title: "reason"},
	}}
	moves := Table{Title: "Moves", Columns: []Column{{Title: "from"}, {Title: "to"}}}
	type agentAction struct {
		Agent string `json:"agent"`
		accountAction
	}
	var actions []agentAction
	for _, harness := range p.Harnesses {
		for _, a := range harness.Actions {
			actions = append(actions, agentAction{harness.Agent, a})
			table.Rows = append(table.Rows, []string{harness.Agent + "@" + a.Label, a.Release, a.Kind, Count(a.SessionCount), string(a.Email), a.Reason})
			for _, move := range a.PathMoves {
				moves.Rows = append(moves.Rows, []string{belowHistory(move.From), belowHistory(move.To)})
			}
		}
		table.Notes = append(table.Notes, fmt.Sprintf("%s, canonical %s; %s.", harness.Agent, cmp.Or(string(harness.Canonical), "none or unknown"), describeCounts(harness.Counts)))
	}
	if len(table.Rows) == 0 && len(p.Findings) == 0 {
		return Table{Notes: []string{"agents-cli has no installations here."}}
	} else if len(table.Rows) == 0 {
		table = Table{Notes: []string{"There is no plan."}}
	}
	table.Records = &Records{actions, []string{"agent", "label", "release", "kind", "sessionCount", "email", "reason"}}
	table.Notes = append(table.Notes, "In all, "+describeCounts(p.Totals)+". Nothing was moved.")
	for _, more := range []Table{moves, findingsTable(p.Findings)} {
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

func findingsTable(findings []record.AccountFinding) Table {
	table := Table{Title: "Findings", Columns: []Column{{Title: "code"}, {Title: "finding"}}}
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
	text := "# Account migrations\n\n" + generated(edition) + "Sessions are followed to where they were moved, so a migration changes no total.\n"
	for i := range migrations {
		migration, state := &migrations[i], "incomplete"
		if migration.IsComplete {
			state = "complete"
		}
		moves := Table{Title: "Moves", Columns: []Column{{Title: "From"}, {Title: "To"}, {Title: "Account"}}}
		for _, move := range migration.Moves {
			moves.Rows = append(moves.Rows, []string{belowHistory(move.From), belowHistory(move.To), move.Identity})
		}
		text += fmt.Sprintf("\n## %s, %s\n\nPlanned for %s.\n", migration.Time.In(edition.Zone).Format(MinuteLayout), state, describeCounts(migration.Planned))
		for _, table := range []Table{moves, findingsTable(transform.AuditMigration(migration))} {
			if len(table.Rows) > 0 {
				text += "\n" + table.shortened().Markdown()
			}
		}
	}
	return files("reports/migrations.md", load.Text(text))
}
