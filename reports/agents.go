package reports

import (
	"cmp"
	"slices"

	"astore/transform"
)

// AgentChoice says which agents to show, and how.
type AgentChoice struct {
	// All includes the agents that are gone.
	All bool
	// Statuses and Tools, if any are given, keep only those.
	Statuses, Tools []string
	Tree            bool
}

func (c AgentChoice) keeps(agent *transform.Agent) bool {
	return (c.All || agent.Present) && c.keepsTool(agent.Tool) && (len(c.Statuses) == 0 || slices.Contains(c.Statuses, agent.Status))
}

func (c AgentChoice) keepsTool(tool string) bool {
	return len(c.Tools) == 0 || slices.Contains(c.Tools, tool)
}

// Agents is the roster. The list and the tree are two arrangements of the same rows.
type Agents struct {
	Agents []AgentRow `json:"agents"`
	// Tree is there only when it was asked for.
	Tree     *[]AgentBranch `json:"tree,omitempty"`
	Findings []AgentFinding `json:"findings"`

	roster *transform.Roster
	chosen []transform.Agent
	roots  []*transform.AgentNode
	totals map[string]transform.AgentTotal
	// hiddenGone counts the agents that only All would show.
	hiddenGone int
}

// AgentBranch is an agent with those that report to it.
type AgentBranch struct {
	AgentRow
	// Loop has the members of the loop that was cut above this root, if one was.
	Loop     []string      `json:"loop"`
	Children []AgentBranch `json:"children"`
}

// NewAgents lists agents. It needs the ledger's Agents and AgentFindings, and what SumAgents needs.
func NewAgents(ledger *transform.Ledger, query transform.Query, choice AgentChoice) *Agents {
	answer := &Agents{Agents: []AgentRow{}, roster: &ledger.Roster, totals: ledger.SumAgents(query)}
	for _, agent := range ledger.Agents {
		if choice.keeps(&agent) {
			answer.chosen = append(answer.chosen, agent)
		} else if !choice.All && !agent.Present {
			answer.hiddenGone++
		}
	}
	slices.SortFunc(answer.chosen, func(a, b transform.Agent) int { return transform.CompareAgents(&a, &b) })
	for i := range answer.chosen {
		answer.Agents = append(answer.Agents, newAgentRow(&answer.chosen[i], answer.totals[answer.chosen[i].ID]))
	}
	answer.Findings = slices.DeleteFunc(newAgentFindings(ledger.AgentFindings), func(f AgentFinding) bool {
		return f.Tool != "" && !choice.keepsTool(string(f.Tool))
	})
	if choice.Tree {
		answer.roots = transform.AgentTree(answer.chosen)
		answer.Tree = new(answer.branches(answer.roots))
	}
	return answer
}

func (a *Agents) branches(nodes []*transform.AgentNode) []AgentBranch {
	branches := make([]AgentBranch, len(nodes))
	for i, node := range nodes {
		branches[i] = AgentBranch{newAgentRow(node.Agent, a.totals[node.ID]), append([]string{}, node.Loop...), a.branches(node.Reports)}
	}
	return branches
}

// Table lays out the answer.
func (a *Agents) Table() Table {
	table := a.flatTable()
	if a.Tree != nil {
		table = a.treeTable()
	}
	if len(a.roster.Agents) == 0 {
		table = Table{Notes: []string{"No agents. astore reads those of autonomOS, ai-devkit and Agent Code."}}
	} else if len(a.chosen) == 0 {
		table = Table{Notes: []string{"No agents match."}}
	}
	if a.hiddenGone > 0 {
		table.Notes = append(table.Notes, "--all adds "+Plural(a.hiddenGone, "former agent")+".")
	}
	table.Notes = append(table.Notes, agentFindingNotes(a.Findings)...)
	return table
}

func (a *Agents) flatTable() Table {
	table := Table{Spare: []string{"id", "provider", "tool"}, Columns: []Column{
		{Title: "agent"}, {Title: "status"}, {Title: "manager"}, {Title: "tool"}, {Title: "provider"},
		{Title: "active", IsNumeric: true}, {Title: "tokens", IsNumeric: true}, {Title: "id"},
	}}
	for i := range a.chosen {
		agent := &a.chosen[i]
		cells := []string{agentHeading(agent), agentStatus(agent), a.managerLabel(agent), agent.Tool, agent.Provider}
		table.Rows = append(table.Rows, slices.Concat(cells, effortCells(a.totals[agent.ID].Own), []string{agent.ID}))
	}
	return table
}

func (a *Agents) managerLabel(agent *transform.Agent) string {
	if manager := a.roster.AgentByID(agent.ManagerID); manager != nil {
		return manager.Label()
	}
	return agent.ManagerID
}

func agentHeading(agent *transform.Agent) string {
	heading := cmp.Or(agent.Name, agent.Title, "(unnamed)")
	if agent.Pinned {
		heading += " (pinned)"
	}
	return heading
}

func (a *Agents) treeTable() Table {
	table := Table{Columns: []Column{
		{Title: "agent"}, {Title: "status"}, {Title: "active", IsNumeric: true}, {Title: "tokens", IsNumeric: true},
		{Title: "team active", IsNumeric: true}, {Title: "team tokens", IsNumeric: true}, {Title: "id"},
	}}
	var draw func(node *transform.AgentNode, twig, indent string)
	draw = func(node *transform.AgentNode, twig, indent string) {
		heading, total, team := twig+agentHeading(node.Agent), a.totals[node.ID], []string{"", ""}
		if node.Loop != nil {
			heading += " (loop: reports to " + a.managerLabel(node.Agent) + ")"
		}
		if total.Team.Sessions > total.Own.Sessions || len(node.Reports) > 0 {
			team = effortCells(total.Team)
		}
		table.Rows = append(table.Rows, slices.Concat([]string{heading, agentStatus(node.Agent)}, effortCells(total.Own), team, []string{node.ID}))
		for i, report := range node.Reports {
			if i < len(node.Reports)-1 {
				draw(report, indent+"├─ ", indent+"│  ")
			} else {
				draw(report, indent+"└─ ", indent+"   ")
			}
		}
	}
	for _, root := range a.roots {
		draw(root, "", "")
	}
	return table
}
