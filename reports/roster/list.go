// Package roster takes a ledger, and returns the agents that agent managers keep: as a list, a tree,
// one agent's profile, a log of changes and a Markdown report. It also describes `agents migrate`.
package roster

import (
	"slices"
	"strings"

	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Filter says which agents to show, and how.
type Filter struct {
	// All includes the agents that are gone.
	All bool
	// Statuses and Tools, if any are given, keep only those.
	Statuses, Tools []string
	Tree            bool
}

func (f Filter) keepsStatus(status string) bool {
	return len(f.Statuses) == 0 || slices.Contains(f.Statuses, status)
}

func (f Filter) keepsTool(tool string) bool {
	return len(f.Tools) == 0 || slices.Contains(f.Tools, tool)
}

// List is the roster. The list and the tree are two arrangements of the same rows.
type List struct {
	Agents []Row `json:"agents"`
	// Tree is there only when it was asked for.
	Tree     *[]Branch `json:"tree,omitempty"`
	Findings []Finding `json:"findings"`

	all   *ledger.Roster
	shown []ledger.Agent
	roots []*agents.Node
	work  map[string]agents.Total
	// scope is what the work was limited to.
	scope answers.Scope
	// hiddenFormer counts the agents that are gone, unless the filter shows them.
	hiddenFormer int
}

// Branch is an agent with those that report to it.
type Branch struct {
	Row
	// Loop has the members of the loop that was cut above this root, if one was.
	Loop     []string `json:"loop"`
	Children []Branch `json:"children"`
}

// NewList lists agents, with the work that the source has of them.
func NewList(source ledger.Source, all *ledger.Roster, query totals.Query, filter Filter) *List {
	list := &List{Agents: []Row{}, all: all, work: agents.Totals(source, query), scope: answers.NewScope(query)}
	for _, agent := range all.Agents {
		switch {
		case !agent.Present && !filter.All:
			list.hiddenFormer++
		case filter.keepsTool(agent.Tool) && filter.keepsStatus(agent.Status):
			list.shown = append(list.shown, agent)
		}
	}
	slices.SortFunc(list.shown, func(a, b ledger.Agent) int { return agents.Compare(&a, &b) })
	for i := range list.shown {
		agent := &list.shown[i]
		list.Agents = append(list.Agents, newRow(agent, list.work[agent.ID]))
	}
	list.Findings = slices.DeleteFunc(newFindings(all.AgentFindings), func(f Finding) bool {
		return f.Tool != "" && !filter.keepsTool(string(f.Tool))
	})
	if filter.Tree {
		list.roots = agents.Tree(list.shown)
		list.Tree = new(list.branches(list.roots))
	}
	return list
}

func (l *List) branches(nodes []*agents.Node) []Branch {
	branches := make([]Branch, len(nodes))
	for i, node := range nodes {
		branches[i] = Branch{
			Row:      newRow(node.Agent, l.work[node.ID]),
			Loop:     encode.List(node.Loop),
			Children: l.branches(node.Reports),
		}
	}
	return branches
}

// Table lays out the answer.
func (l *List) Table() render.Table {
	var table render.Table
	switch {
	case len(l.all.Agents) == 0:
		table.Notes = []string{"No agents. astore reads those of autonomOS, ai-devkit and Agent Code."}
	case len(l.shown) == 0:
		table.Notes = []string{"No agents match."}
	case l.Tree != nil:
		table = l.treeTable()
	default:
		table = l.flatTable()
	}
	table.CSV = csvTable(l.Agents)
	if !table.IsEmpty() {
		table = table.WithNotes(l.workNotes()...)
	}
	if l.hiddenFormer > 0 {
		table = table.WithNotes("--all adds " + render.Plural(l.hiddenFormer, "former agent") + ".")
	}
	return table.WithNotes(findingNotes(l.Findings)...)
}

// workNotes say which days the figures are of, and what their cost leaves out.
func (l *List) workNotes() []string {
	var notes []string
	if l.scope.Since != 0 || l.scope.Until != 0 {
		notes = append(notes, l.scope.Title("Only the work")+".")
	}
	var usage totals.UsageSum
	for _, agent := range l.shown {
		own := l.work[agent.ID].Own
		usage.Merge(&own.Usage)
	}
	return append(notes, answers.NewSpending(usage).CostCaveats()...)
}

// line is an agent as a table for people shows it.
type line struct {
	*ledger.Agent
	name, status string
	own          Work
	// team is set only in a tree, and only if it adds something.
	team Work
}

func (l *List) newLine(agent *ledger.Agent) line {
	return line{
		Agent:  agent,
		name:   describeName(agent),
		status: describeStatus(agent, l.all.AgentFindings),
		own:    newWork(l.work[agent.ID].Own),
	}
}

func (l line) ownWork() Work { return l.own }

func (l line) teamWork() Work { return l.team }

// linesTable puts some columns between each agent's status and its id, which a terminal shortens.
func linesTable(lines []line, middle []render.Column[line]) render.Table {
	columns := []render.Column[line]{
		render.TextColumn("agent", "", func(l line) string { return l.name }),
		render.TextColumn("status", "", func(l line) string { return l.status }),
	}
	columns = append(columns, middle...)
	columns = append(columns,
		render.TextColumn("id", "", func(l line) string { return l.ID }).Only(render.Text),
		render.TextColumn("id", "", func(l line) string { return shortID(l.ID) }).Only(render.Terminal).Droppable(3),
	)
	return render.NewTable(lines, columns...)
}

// shortID returns the start of a UUID, which the commands take as well. Other ids stay whole.
func shortID(id string) string {
	const uuidLength, firstGroupLength = 36, 8
	if len(id) == uuidLength && strings.Index(id, "-") == firstGroupLength {
		return id[:firstGroupLength]
	}
	return id
}

func (l *List) flatTable() render.Table {
	lines := make([]line, len(l.shown))
	for i := range l.shown {
		lines[i] = l.newLine(&l.shown[i])
	}
	columns := []render.Column[line]{
		render.TextColumn("manager", "", func(row line) string { return l.managerLabel(row.Agent) }),
		render.TextColumn("tool", "", func(row line) string { return row.Tool }).Droppable(2),
		render.TextColumn("provider", "", func(row line) string { return row.Provider }).Droppable(1),
	}
	if slices.ContainsFunc(lines, func(row line) bool { return row.own.Subagents > 0 }) {
		subagents := render.NumberColumn("sub-agents", "", func(row line) render.Cell { return row.own.subagentsCell() })
		columns = append(columns, subagents.Droppable(3))
	}
	return linesTable(lines, slices.Concat(columns, workColumns("", line.ownWork)))
}

func (l *List) managerLabel(agent *ledger.Agent) string {
	if manager := l.all.AgentByID(agent.ManagerID); manager != nil {
		return manager.Label()
	}
	return agent.ManagerID
}

func (l *List) treeTable() render.Table {
	var lines []line
	for _, root := range l.roots {
		lines = l.appendSubtree(lines, root, "", "")
	}
	return linesTable(lines, slices.Concat(workColumns("", line.ownWork), workColumns("team ", line.teamWork)))
}

// appendSubtree appends a node's line, which begins with prefix, and the lines of those below it,
// which begin with indent.
func (l *List) appendSubtree(lines []line, node *agents.Node, prefix, indent string) []line {
	shown := l.newLine(node.Agent)
	shown.name = prefix + shown.name
	if node.Loop != nil {
		shown.name += " (loop: reports to " + l.managerLabel(node.Agent) + ")"
	}
	work := l.work[node.ID]
	if work.Team.Sessions > work.Own.Sessions || len(node.Reports) > 0 {
		shown.team = newWork(work.Team)
	}
	lines = append(lines, shown)
	for i, report := range node.Reports {
		if i < len(node.Reports)-1 {
			lines = l.appendSubtree(lines, report, indent+"├─ ", indent+"│  ")
		} else {
			lines = l.appendSubtree(lines, report, indent+"└─ ", indent+"   ")
		}
	}
	return lines
}
