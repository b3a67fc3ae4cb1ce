package roster

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/mermaid"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/ledger"
)

// WriteMarkdown writes reports/agents.md, if any agent or finding is known.
func WriteMarkdown(in *output.Inputs, files output.Files) error {
	if len(in.Ledger.Agents) == 0 && len(in.Ledger.AgentFindings) == 0 {
		return nil
	}
	list := NewList(in.Ledger, &in.Ledger.Roster, in.Query(), Filter{Tree: true})
	doc := render.NewDocument("Agents")
	doc.Paragraph(fmt.Sprintf("%s, %s and %s.",
		render.Plural(len(list.shown), "agent"),
		render.Plural(list.hiddenFormer, "former agent"),
		render.Plural(len(list.Findings), "finding")))
	if len(list.shown) > 0 {
		doc.Heading(2, "Organisation")
		for _, chart := range list.charts() {
			doc.Mermaid(chart)
		}
	}
	if teams := list.teamsTable(); !teams.IsEmpty() {
		doc.Heading(2, "Teams")
		doc.Paragraph("A team is a manager and all below it, former agents included. " +
			"Its active time counts parallel work once.")
		doc.Table(teams)
	}
	section := func(title string, table render.Table) {
		if !table.IsEmpty() {
			doc.Section(title, table)
		}
	}
	section("Roster", list.flatTable())
	section("Findings", findingsTable(list.Findings))
	section("Former agents", list.formerTable(in.Zone))
	return files("reports/agents.md", encode.Text(doc.String()))
}

// charts draws the tree, in several parts if it is large. An edge that closes a loop is dotted.
func (l *List) charts() []string {
	boxes := map[string]*mermaid.Node{}
	for node := range agents.Walk(l.roots) {
		boxes[node.ID] = &mermaid.Node{
			ID:    fmt.Sprint("a", len(boxes)),
			Shape: mermaid.Box,
			Lines: []string{node.Label(), l.caption(node.Agent)},
		}
	}
	teams := make([][]mermaid.Edge, len(l.roots))
	for i, root := range l.roots {
		for node := range agents.Walk([]*agents.Node{root}) {
			edge := mermaid.Edge{From: boxes[node.ManagerID], To: boxes[node.ID]}
			switch {
			case node.Loop != nil:
				edge.Dotted = true
				edge.Lines = []string{"loop"}
			case node.Parent == nil:
				edge = mermaid.Edge{From: boxes[node.ID]}
			}
			teams[i] = append(teams[i], edge)
		}
	}
	return mermaid.Flowcharts(teams)
}

func (l *List) caption(agent *ledger.Agent) string {
	caption := agent.Provider + ", " + describeStatus(agent, l.all.AgentFindings)
	if own := l.work[agent.ID].Own; own.Sessions > 0 {
		caption += ", " + render.Duration(own.Active)
	}
	return caption
}

func (l *List) teamsTable() render.Table {
	var managers []*agents.Node
	for node := range agents.Walk(l.roots) {
		if len(node.Reports) > 0 {
			managers = append(managers, node)
		}
	}
	team := func(manager *agents.Node) Work { return newWork(l.work[manager.ID].Team) }
	columns := []render.Column[*agents.Node]{
		render.TextColumn("manager", "", (*agents.Node).Label),
		render.CountColumn("direct reports", "", func(manager *agents.Node) int { return len(manager.Reports) }),
		render.CountColumn("sessions", "", func(manager *agents.Node) int { return team(manager).Sessions }),
	}
	return render.NewTable(managers, slices.Concat(columns, workColumns("", team))...)
}

func findingsTable(findings []Finding) render.Table {
	return render.NewTable(findings,
		render.TextColumn("code", "", func(f Finding) string { return f.Code }),
		render.TextColumn("tool", "", func(f Finding) encode.Nullable { return f.Tool }),
		render.TextColumn("finding", "", func(f Finding) string { return f.Message }),
		render.TextColumn("what it means", "", func(f Finding) string { return f.Effect + " " + f.Remedy }),
	)
}

// formerTable lists the agents that are gone, the latest first.
func (l *List) formerTable(zone *time.Location) render.Table {
	var former []line
	for i := range l.all.Agents {
		if agent := &l.all.Agents[i]; !agent.Present {
			former = append(former, l.newLine(agent))
		}
	}
	slices.SortStableFunc(former, func(a, b line) int { return cmp.Compare(b.GoneAt, a.GoneAt) })
	var notes []string
	if len(former) > render.MaxDocumentRows {
		former = former[:render.MaxDocumentRows]
		notes = []string{"These are the latest; astore agents --all lists them all."}
	}
	columns := []render.Column[line]{
		render.TextColumn("agent", "", line.Label),
		render.TextColumn("why", "", func(row line) string { return row.GoneReason }),
		render.TextColumn("missed on", "", func(row line) string { return row.GoneAt.In(zone).Format(time.DateOnly) }),
		render.TextColumn("tool", "", func(row line) string { return row.Tool }),
	}
	return render.NewTable(former, slices.Concat(columns, workColumns("", line.ownWork))...).WithNotes(notes...)
}
