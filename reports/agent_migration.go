package reports

import (
	"fmt"
	"slices"

	"astore/extract"
	"astore/load"
	"astore/transform"
)

// AgentMigration is what `agents migrate` would write, or wrote.
type AgentMigration struct {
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

// NewAgentMigration describes a plan, which is nil when no list awaits migration.
func NewAgentMigration(plan *extract.AgentMigration, out string, isWritten bool) *AgentMigration {
	if plan == nil {
		plan = &extract.AgentMigration{}
	}
	m := &AgentMigration{
		State: migrationPreview, Source: load.Nullable(plan.Source), Out: out, Agents: []AgentRecord{}, Files: []string{},
		Entries: plan.Summary.Agents, ManagersResolved: plan.Summary.ManagersResolved, Orphaned: plan.Summary.Orphaned,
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
	for _, file := range plan.Files {
		m.Files = append(m.Files, file.Path)
	}
	m.Findings = newAgentFindings(slices.Concat(plan.Findings, transform.AuditHierarchy(m.roster.Agents)))
	return m
}

// Table lays out the answer.
func (m *AgentMigration) Table() Table {
	switch {
	case m.State == migrationDone:
		return Table{Notes: []string{m.Out + " already holds this migration. Nothing was changed."}}
	case m.Source == "":
		return Table{Notes: []string{"No sessions.json of autonomOS awaits migration."}}
	case m.State == migrationNothing:
		return Table{Notes: append(agentFindingNotes(m.Findings), "No entry of "+string(m.Source)+" is an agent, so there is nothing to write.")}
	}
	table := Table{Columns: []Column{{Title: "agent"}, {Title: "status"}, {Title: "id"}, {Title: "manager's id"}}}
	table.Records = &Records{m.Agents, []string{"id", "name", "managerId", "status", "exitReason"}}
	for i := range m.roster.Agents {
		agent := &m.roster.Agents[i]
		table.Rows = append(table.Rows, []string{agent.Name, agentStatus(agent), agent.ID, agent.ManagerID})
	}
	verb := "Would write"
	if m.State == migrationWritten {
		verb = "Wrote"
	}
	table.Notes = append(agentFindingNotes(m.Findings), fmt.Sprintf("%s %s and a copy of %s into %s. Managers: %d found, %d not.",
		verb, Plural(len(m.Agents), "agent file"), m.Source, m.Out, m.ManagersResolved, m.Orphaned))
	return table
}
