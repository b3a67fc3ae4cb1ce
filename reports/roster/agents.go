package roster

import (
	"cmp"
	"slices"
	"strings"

	"astore/reports/render"
	"astore/transform"
)

// Filter says which agents to show, and how.
type Filter struct {
	// All includes the agents that are gone.
	All bool
	// Statuses and Tools, if any are given, keep only those.
	Statuses, Tools []string
	Tree            bool
}

func (c Filter) keeps(agent *transform.Agent) bool {
	return (c.All || agent.Present) && c.keepsTool(agent.Tool) && (len(c.Statuses) == 0 || slices.Contains(c.Statuses, agent.Status))
}

func (c Filter) keepsTool(tool string) bool {
	return len(c.Tools) == 0 || slices.Contains(c.Tools, tool)
}

// List is the roster. The list and the tree are two arrangements of the same rows.
type List struct {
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

// NewList lists agents. It needs the ledger's Agents and AgentFindings, and what SumAgents needs.
func NewList(ledger *transform.Ledger, query transform.Query, choice Filter) *List {
	answer := &List{Agents: []AgentRow{}, roster: &ledger.Roster, totals: transform.SumAgents(ledger, query)}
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

func (a *List) branches(nodes []*transform.AgentNode) []AgentBranch {
	branches := make([]AgentBranch, len(nodes))
	for i, node := range nodes {
		branches[i] = AgentBranch{newAgentRow(node.Agent, a.totals[node.ID]), append([]string{}, node.Loop...), a.branches(node.Reports)}
	}
	return branches
}

// Table lays out the answer.
func (a *List) Table() render.Table {
	table := a.flatTable()
	if a.Tree != nil {
		table = a.treeTable()
	}
	if len(a.roster.Agents) == 0 {
		table = render.Table{Notes: []string{"No agents. astore reads those of autonomOS, ai-devkit and Agent Code."}}
	} else if len(a.chosen) == 0 {
		table = render.Table{Notes: []string{"No agents match."}}
	}
	table.Records = &render.Records{a.Agents, agentKeys}
	if a.hiddenGone > 0 {
		table.Notes = append(table.Notes, "--all adds "+render.Plural(a.hiddenGone, "former agent")+".")
	}
	table.Notes = append(table.Notes, agentFindingNotes(a.Findings)...)
	return table
}

// agentKeys are those of an AgentRow that go into CSV.
var agentKeys = strings.Fields(`id name managerId status exitReason pinned present goneReason tool provider
	own.sessions own.activeSeconds own.tokens.input own.tokens.output own.tokens.cacheRead own.tokens.cacheWrite
	team.sessions team.activeSeconds team.tokens.input team.tokens.output team.tokens.cacheRead team.tokens.cacheWrite`)

// agentLine is an agent as a table shows it. Team is empty unless it adds something.
type agentLine struct {
	*transform.Agent
	heading   string
	own, team transform.Effort
}

func agentText(title string, of func(agentLine) string) render.Field[agentLine] {
	return render.TextField(title, "", func(l agentLine) render.Cell { return render.TextCell(of(l)) })
}

// agentSheet puts some fields between each agent's name and its id, which a screen shortens.
func agentSheet(fields ...render.Field[agentLine]) *render.SheetOf[agentLine] {
	return render.NewSheet(slices.Concat([]render.Field[agentLine]{
		agentText("agent", func(l agentLine) string { return l.heading }),
		agentText("status", func(l agentLine) string { return agentStatus(l.Agent) }),
	}, fields, []render.Field[agentLine]{
		agentText("id", func(l agentLine) string { return l.ID }).Only(render.InText),
		agentText("id", func(l agentLine) string { return shortAgentID(l.ID) }).Only(render.OnScreen).Spared(3),
	})...)
}

// shortAgentID is the start of a UUID, which the commands take as well. Other ids stay whole.
func shortAgentID(id string) string {
	if start, _, _ := strings.Cut(id, "-"); len(id) == 36 && len(start) == 8 {
		return start
	}
	return id
}

func agentEffortFields(prefix string, of func(agentLine) transform.Effort) []render.Field[agentLine] {
	return render.Within(of, render.NumberField(prefix+"active", "", activeCell), render.NumberField(prefix+"tokens", "", spentCell))
}

func (l agentLine) ownEffort() transform.Effort  { return l.own }
func (l agentLine) teamEffort() transform.Effort { return l.team }

func (a *List) flatTable() render.Table {
	s := agentSheet(append([]render.Field[agentLine]{
		agentText("manager", func(l agentLine) string { return a.managerLabel(l.Agent) }),
		agentText("tool", func(l agentLine) string { return l.Tool }).Spared(2),
		agentText("provider", func(l agentLine) string { return l.Provider }).Spared(1),
	}, agentEffortFields("", agentLine.ownEffort)...)...)
	for i := range a.chosen {
		agent := &a.chosen[i]
		s.Add(render.PlainLine, agentLine{Agent: agent, heading: agentHeading(agent), own: a.totals[agent.ID].Own})
	}
	return s.Table()
}

func (a *List) managerLabel(agent *transform.Agent) string {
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

func (a *List) treeTable() render.Table {
	s := agentSheet(append(agentEffortFields("", agentLine.ownEffort), agentEffortFields("team ", agentLine.teamEffort)...)...)
	var draw func(node *transform.AgentNode, twig, indent string)
	draw = func(node *transform.AgentNode, twig, indent string) {
		total := a.totals[node.ID]
		shown := agentLine{Agent: node.Agent, heading: twig + agentHeading(node.Agent), own: total.Own}
		if node.Loop != nil {
			shown.heading += " (loop: reports to " + a.managerLabel(node.Agent) + ")"
		}
		if total.Team.Sessions > total.Own.Sessions || len(node.Reports) > 0 {
			shown.team = total.Team
		}
		s.Add(render.PlainLine, shown)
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
	return s.Table()
}
