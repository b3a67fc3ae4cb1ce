package site

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/totals"
)

func (s *site) agentsPage() encode.Content {
	p := s.newPage("roster.html", "Agents", "Agents")
	p.heading("Agents", "The agents that your agent managers keep, and the sub-agents that sessions start.")
	p.add(`<div class="cards">`)
	p.card("", "Roster", "Each under its manager. A team is an agent and all below it, present or gone.",
		func() { s.roster(p) })
	if len(s.Ledger.AgentFindings) > 0 {
		p.card("", "Findings", "What deserves a look in the managers' state.", func() { s.findings(p) })
	}
	p.card("", "Clients", "Sessions by client, and what their sub-agents account for.", func() { s.clients(p) })
	p.add(`</div>`)
	return s.finish(p)
}

func (s *site) findings(p *page) {
	writeRows(p, s.Ledger.AgentFindings, maxRows,
		markupColumn("Finding", func(f record.AgentFinding) markup { return unbroken(badge("warn", f.Code)) }),
		markupColumn("Manager", func(f record.AgentFinding) markup { return unbroken(escape(f.Tool)) }),
		markupColumn("Cause", func(f record.AgentFinding) markup { return titled(escape(f.Message), f.Path) }),
	)
}

// agentRow is an agent at its depth in the tree.
type agentRow struct {
	*agents.Node
	depth int
	work  agents.Total
}

func (s *site) roster(p *page) {
	if len(s.Ledger.Agents) == 0 {
		p.empty("No agent manager's state was found in this home.")
		return
	}
	work := agents.Totals(s.Ledger, s.Query())
	var rows []agentRow
	for node, depth := range agents.Walk(agents.Tree(s.Ledger.Agents)) {
		rows = append(rows, agentRow{Node: node, depth: depth, work: work[node.ID]})
	}
	own := func(show func(answers.Figures) markup) func(agentRow) markup {
		return func(r agentRow) markup { return workFigure(r.work.Own, show) }
	}
	team := func(show func(answers.Figures) markup) func(agentRow) markup {
		return func(r agentRow) markup { return when(len(r.Reports) > 0, workFigure(r.work.Team, show)) }
	}
	writeRows(p, rows, maxRows,
		markupColumn("Agent", agentRow.name),
		markupColumn("Status", func(r agentRow) markup { return unbroken(r.statusBadge()) }),
		render.TextColumn("Folder", "", func(r agentRow) string { return label(r.Folder) }).Droppable(onPhoneHidden),
		render.CountColumn("Sessions", "", func(r agentRow) int { return r.work.Own.Sessions }).Droppable(onPhoneHidden),
		figureColumn("Active", own(activeFigure)),
		figureColumn("Tokens", own(tokensFigure)).Droppable(onPhoneHidden),
		figureColumn("Team active", team(activeFigure)).Droppable(onPhoneHidden),
		figureColumn("Team tokens", team(tokensFigure)).Droppable(onPhoneHidden),
	)
}

func (r agentRow) name() markup {
	const maxIndent = 8
	details := strings.TrimSuffix(r.Tool+" · "+r.Provider, " · ")
	name := titled(format(`<b>{}</b>`, label(r.Label())), details)
	if r.Loop != nil {
		name += badge("warn", "its managers form a loop")
	}
	return format(`<div class="branch{}" style="--depth:{}">{}</div>`,
		when(r.depth > 0, " report"), min(r.depth, maxIndent), name)
}

func (r agentRow) statusBadge() markup {
	switch {
	case !r.Present:
		return badge("", cmp.Or(r.GoneReason, "gone"))
	case r.Status == record.AgentRunning:
		return badge("good", r.Status)
	}
	return badge("", cmp.Or(r.Status, render.Unknown))
}

// workFigure shows one figure of an agent's work, or a dash if it ran no session.
func workFigure(work agents.Work, show func(answers.Figures) markup) markup {
	if work.Sessions == 0 {
		return `<span class="absent">–</span>`
	}
	return show(answers.Figures{
		TimeSpent: answers.NewTimeSpent(totals.TimeSum{Active: work.Active, Agent: work.AgentTime}),
		Spending:  answers.NewSpending(work.Usage),
	})
}

func (s *site) clients(p *page) {
	byProvider := s.figuresBy(totals.ByProvider)
	figures := func(provider string) answers.Figures { return byProvider[provider] }
	columns := []render.Column[string]{
		markupColumn("Client", func(provider string) markup {
			return format(`<i class="swatch {}"></i>{}`, colour(s.providerRank(provider)), provider)
		}),
	}
	columns = slices.Concat(columns,
		render.ColumnsOf(figures, figureColumn("Sessions", sessionsFigure).Droppable(onPhoneHidden)),
		amountColumns(figures),
		render.ColumnsOf(figures,
			render.CountColumn("Sub-agents", "", func(f answers.Figures) int { return f.Subagents }).Droppable(onPhoneHidden),
			figureColumn("Their share of tokens", subagentShare).Droppable(onPhoneHidden),
		),
	)
	p.table(render.NewTable(s.providers, columns...))
}

func subagentShare(f answers.Figures) markup {
	if f.KnownTokens() == 0 {
		return ""
	}
	return escape(percentOf(*f.SubagentTokens, f.KnownTokens()))
}
