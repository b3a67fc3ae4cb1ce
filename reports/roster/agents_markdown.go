package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"astore/load"
	"astore/reports/mermaid"
	"astore/reports/render"
	"astore/transform"
)

const maxFormerAgents = 100

// WriteMarkdown writes reports/agents.md, if any agent or finding is known.
func WriteMarkdown(edition *load.Edition, files load.Files) error {
	ledger := edition.Ledger
	if len(ledger.Agents)+len(ledger.AgentFindings) == 0 {
		return nil
	}
	agents := NewList(ledger, edition.Query(), Filter{Tree: true})
	var text strings.Builder
	fmt.Fprintf(&text, "# Agents\n\n%s, %s and %s.\n",
		render.Plural(len(agents.chosen), "agent"), render.Plural(agents.hiddenGone, "former agent"), render.Plural(len(agents.Findings), "finding"))
	section := func(title, lead string, table render.Table) {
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
func (a *List) charts() string {
	nodes := map[string]*mermaid.Node{}
	for node := range transform.WalkAgents(a.roots) {
		nodes[node.ID] = &mermaid.Node{fmt.Sprint("a", len(nodes)), mermaid.Box, []string{node.Label(), a.caption(node.Agent)}}
	}
	teams := make([][]mermaid.Edge, len(a.roots))
	for i := range a.roots {
		for node := range transform.WalkAgents(a.roots[i : i+1]) {
			edge := mermaid.Edge{From: nodes[node.ManagerID], To: nodes[node.ID]}
			if node.Loop != nil {
				edge.Dotted, edge.Lines = true, []string{"loop"}
			} else if node.Parent == nil {
				edge = mermaid.Edge{From: nodes[node.ID]}
			}
			teams[i] = append(teams[i], edge)
		}
	}
	var text strings.Builder
	for _, chart := range mermaid.Flowcharts(teams) {
		text.WriteString("\n```mermaid\n" + chart + "```\n")
	}
	return text.String()
}

func (a *List) caption(agent *transform.Agent) string {
	caption := agent.Provider + ", " + agent.Status
	if own := a.totals[agent.ID].Own; own.Sessions > 0 {
		caption += ", " + render.Duration(own.Active)
	}
	return caption
}

func (a *List) teamsTable() render.Table {
	table := render.Table{Columns: []render.Column{
		{Title: "manager"}, {Title: "direct reports", IsNumeric: true}, {Title: "sessions", IsNumeric: true},
		{Title: "active", IsNumeric: true}, {Title: "tokens", IsNumeric: true},
	}}
	for node := range transform.WalkAgents(a.roots) {
		if team := a.totals[node.ID].Team; len(node.Reports) > 0 {
			table.Rows = append(table.Rows, append([]string{node.Label(), render.Count(len(node.Reports)), render.Count(team.Sessions)}, effortCells(team)...))
		}
	}
	return table
}

func (a *List) findingsTable() render.Table {
	table := render.Table{Columns: []render.Column{{Title: "code"}, {Title: "tool"}, {Title: "finding"}}}
	for _, finding := range a.Findings {
		table.Rows = append(table.Rows, []string{finding.Code, string(finding.Tool), finding.Message})
	}
	return table
}

func (a *List) formerTable(edition *load.Edition) render.Table {
	table := render.Table{Columns: []render.Column{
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
