package roster

import (
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// Migration is what `agents migrate` would write, or wrote.
type Migration struct {
	// State is preview, written, already-migrated or nothing-to-migrate.
	State            string         `json:"state"`
	Source           load.Nullable  `json:"source"`
	Out              string         `json:"out"`
	Entries          int            `json:"entries"`
	ManagersResolved int            `json:"managersResolved"`
	Orphaned         int            `json:"orphaned"`
	Agents           []AgentRecord  `json:"agents"`
	Files            []string       `json:"files"`
	Findings         []AgentFinding `json:"findings"`

	roster transform.Roster
}

// The states of an AgentMigration.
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
		State: migrationPreview, Source: load.Nullable(plan.Source), Out: out, Agents: []AgentRecord{}, Files: []string{},
		Entries: plan.Entries, ManagersResolved: plan.ManagersResolved, Orphaned: plan.Orphaned,
	}
	switch {
	case plan.IsDone:
		m.State = migrationDone
	case len(plan.Files) == 0:
		m.State = migrationNothing
	case isWritten:
		m.State = migrationWritten
	}
	for _, agent := range plan.Agents {
		m.Agents = append(m.Agents, newAgentRecord(agent))
		m.roster.Agents = append(m.roster.Agents, transform.Agent{Agent: agent, Path: plan.Source, Present: true})
	}
	m.Files = append(m.Files, plan.Files...)
	m.Findings = newAgentFindings(slices.Concat(plan.Findings, transform.AuditHierarchy(m.roster.Agents)))
	return m
}

// Table lays out the answer.
func (m *Migration) Table() render.Table {
	switch {
	case m.State == migrationDone:
		return render.Table{Notes: []string{m.Out + " already holds this migration. Nothing was changed."}}
	case m.Source == "":
		return render.Table{Notes: []string{"No sessions.json of autonomOS awaits migration."}}
	case m.State == migrationNothing:
		return render.Table{Notes: append(agentFindingNotes(m.Findings), "No entry of "+string(m.Source)+" is an agent, so there is nothing to write.")}
	}
	table := render.Table{Columns: []render.Column{{Title: "agent"}, {Title: "status"}, {Title: "id"}, {Title: "manager's id"}}}
	table.Records = &render.Records{m.Agents, []string{"id", "name", "managerId", "status", "exitReason"}}
	for i := range m.roster.Agents {
		agent := &m.roster.Agents[i]
		table.Rows = append(table.Rows, []string{agent.Name, agentStatus(agent), agent.ID, agent.ManagerID})
	}
	verb := "Would write"
	if m.State == migrationWritten {
		verb = "Wrote"
	}
	table.Notes = append(agentFindingNotes(m.Findings), fmt.Sprintf("%s %s and a copy of %s into %s. Managers: %d found, %d not.",
		verb, render.Plural(len(m.Agents), "agent file"), m.Source, m.Out, m.ManagersResolved, m.Orphaned))
	return table
}
