package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"astore/load"
	"astore/transform"
)

const (
	// maxChartAgents keeps a chart within the edges and the text that Mermaid draws by default.
	maxChartAgents  = 150
	maxFormerAgents = 100
)

// WriteAgents writes reports/agents.md, if any agent or finding is known.
func WriteAgents(edition *load.Edition, files load.Files) error {
	ledger := edition.Ledger
	if len(ledger.Agents)+len(ledger.AgentFindings) == 0 {
		return nil
	}
	agents := NewAgents(ledger, edition.Query(), AgentChoice{Tree: true})
	var text strings.Builder
	fmt.Fprintf(&text, "# Agents\n\n%s, %s and %s.\n",
		Plural(len(agents.chosen), "agent"), Plural(agents.hiddenGone, "former agent"), Plural(len(agents.Findings), "finding"))
	section := func(title, lead string, table Table) {
		if len(table.Rows) > 0 {
			text.WriteString("\n## " + title + "\n\n" + lead + table.Markdown())
		}
	}
	if len(agents.chosen) > 0 {
		text.WriteString("\n## Organisation\n" + agents.charts())
	}
	section("Teams", "A team is a manager and all below it, former agents included. Its active time counts parallel work once.\n\n", agents.teamsTable())
	section("Roster", "", agents.flatTable())
	section("Findings", "", agents.findingsTable())
	section("Former agents", "", agents.formerTable(edition))
	return files("reports/agents.md", load.Text(text.String()))
}

// charts draws the tree, in several parts if it is large. An edge that closes a loop is dotted.
func (a *Agents) charts() string {
	var nodes []*transform.AgentNode
	names := map[string]string{}
	for node := range transform.WalkAgents(a.roots) {
		nodes, names[node.ID] = append(nodes, node), fmt.Sprint("a", len(nodes))
	}
	var text strings.Builder
	for part := range slices.Chunk(nodes, maxChartAgents) {
		text.WriteString("\n```mermaid\nflowchart TD\n")
		isDrawn := map[string]bool{}
		draw := func(agent *transform.Agent) {
			if !isDrawn[agent.ID] {
				isDrawn[agent.ID] = true
				fmt.Fprintf(&text, "  %s[\"%s<br/>%s\"]\n", names[agent.ID], MermaidText(agent.Label()), MermaidText(a.caption(agent)))
			}
		}
		for _, node := range part {
			draw(node.Agent)
			arrow := "-->"
			if node.Loop != nil {
				arrow = "-.->|loop|"
			} else if node.Parent == nil {
				continue
			}
			draw(a.roster.AgentByID(node.ManagerID))
			fmt.Fprintf(&text, "  %s %s %s\n", names[node.ManagerID], arrow, names[node.ID])
		}
		text.WriteString("```\n")
	}
	return text.String()
}

func (a *Agents) caption(agent *transform.Agent) string {
	caption := agent.Provider + ", " + agent.Status
	if own := a.totals[agent.ID].Own; own.Sessions > 0 {
		caption += ", " + Duration(own.Active)
	}
	return caption
}

func (a *Agents) teamsTable() Table {
	table := Table{Columns: []Column{
		{Title: "manager"}, {Title: "direct reports", IsNumeric: true}, {Title: "sessions", IsNumeric: true},
		{Title: "active", IsNumeric: true}, {Title: "tokens", IsNumeric: true},
	}}
	for node := range transform.WalkAgents(a.roots) {
		if team := a.totals[node.ID].Team; len(node.Reports) > 0 {
			table.Rows = append(table.Rows, append([]string{node.Label(), Count(len(node.Reports)), Count(team.Sessions)}, effortCells(team)...))
		}
	}
	return table
}

func (a *Agents) findingsTable() Table {
	table := Table{Columns: []Column{{Title: "code"}, {Title: "tool"}, {Title: "finding"}}}
	for _, finding := range a.Findings {
		table.Rows = append(table.Rows, []string{finding.Code, string(finding.Tool), finding.Message})
	}
	return table
}

func (a *Agents) formerTable(edition *load.Edition) Table {
	table := Table{Columns: []Column{
		{Title: "agent"}, {Title: "why"}, {Title: "missed on"}, {Title: "tool"},
		{Title: "active", IsNumeric: true}, {Title: "tokens", IsNumeric: true},
	}}
	former := slices.DeleteFunc(slices.Clone(a.roster.Agents), func(agent transform.Agent) bool { return agent.Present })
	slices.SortStableFunc(former, func(x, y transform.Agent) int { return cmp.Compare(y.GoneAt, x.GoneAt) })
	if len(former) > maxFormerAgents {
		former, table.Notes = former[:maxFormerAgents], []string{"These are the latest; astore agents --all lists them all."}
	}
	for _, agent := range former {
		cells := []string{agent.Label(), agent.GoneReason, agent.GoneAt.In(edition.Zone).Format(time.DateOnly), agent.Tool}
		table.Rows = append(table.Rows, append(cells, effortCells(a.totals[agent.ID].Own)...))
	}
	return table
}
