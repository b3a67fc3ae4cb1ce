package roster

import (
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/ledger"
)

// Migration is what `agents migrate` would write, or wrote.
type Migration struct {
	// State is preview, written, already-migrated or nothing-to-migrate.
	State            string          `json:"state"`
	Source           encode.Nullable `json:"source"`
	Out              string          `json:"out"`
	Entries          int             `json:"entries"`
	ManagersResolved int             `json:"managersResolved"`
	Orphaned         int             `json:"orphaned"`
	Agents           []Record        `json:"agents"`
	Files            []string        `json:"files"`
	Findings         []Finding       `json:"findings"`

	migrated []ledger.Agent
}

// The states of a Migration.
const (
	migrationPreview = "preview"
	migrationWritten = "written"
	migrationDone    = "already-migrated"
	migrationNothing = "nothing-to-migrate"
)

// MigrationPlan is what a migration reads and writes. The zero plan means that no list awaits migration.
type MigrationPlan struct {
	// Source is the path of the old list of agents.
	Source   string
	Agents   []record.Agent
	Findings []record.AgentFinding
	// Files are the paths to write.
	Files []string
	// IsDone means that the output folder already holds this migration.
	IsDone bool

	Entries, ManagersResolved, Orphaned int
}

// NewMigration describes a plan to write into the folder out.
func NewMigration(plan MigrationPlan, out string, isWritten bool) *Migration {
	m := &Migration{
		State:            plan.state(isWritten),
		Source:           encode.Nullable(plan.Source),
		Out:              out,
		Entries:          plan.Entries,
		ManagersResolved: plan.ManagersResolved,
		Orphaned:         plan.Orphaned,
		Agents:           []Record{},
		Files:            encode.List(plan.Files),
	}
	for _, agent := range plan.Agents {
		m.Agents = append(m.Agents, newRecord(agent))
		m.migrated = append(m.migrated, ledger.Agent{Agent: agent, Path: plan.Source, Present: true})
	}
	m.Findings = newFindings(slices.Concat(plan.Findings, agents.AuditHierarchy(m.migrated)))
	return m
}

func (p MigrationPlan) state(isWritten bool) string {
	switch {
	case p.IsDone:
		return migrationDone
	case len(p.Files) == 0:
		return migrationNothing
	case isWritten:
		return migrationWritten
	}
	return migrationPreview
}

// Table lays out the answer.
func (m *Migration) Table() render.Table {
	switch {
	case m.State == migrationDone:
		return render.Table{Notes: []string{m.Out + " already holds this migration. Nothing was changed."}}
	case m.Source == "":
		return render.Table{Notes: []string{"No sessions.json of autonomOS awaits migration."}}
	case m.State == migrationNothing:
		note := fmt.Sprintf("No entry of %s is an agent, so there is nothing to write.", m.Source)
		return render.Table{Notes: append(findingNotes(m.Findings), note)}
	}
	table := render.NewTable(m.migrated,
		render.TextColumn("agent", "", func(a ledger.Agent) string { return a.Name }),
		render.TextColumn("status", "", func(a ledger.Agent) string { return describeStatus(&a, nil) }),
		render.TextColumn("id", "", func(a ledger.Agent) string { return a.ID }),
		render.TextColumn("manager's id", "", func(a ledger.Agent) string { return a.ManagerID }),
	)
	table.CSV = new(render.NewTable(m.Agents, recordColumns()...))
	verb := "Would write"
	if m.State == migrationWritten {
		verb = "Wrote"
	}
	summary := fmt.Sprintf("%s %s and a copy of %s into %s. Managers: %d found, %d not.",
		verb, render.Plural(len(m.Agents), "agent file"), m.Source, m.Out, m.ManagersResolved, m.Orphaned)
	return table.WithNotes(findingNotes(m.Findings)...).WithNotes(summary)
}
