package site

import (
	"cmp"
	"net/url"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/dataset"
	"astore/reports/render"
	"astore/reports/roster"
	"astore/transform/agents"
	"astore/transform/totals"
)

func (s *site) agentsPage() encode.Content {
	p := s.newPage("Agents", "Agents")
	p.heading("Agents", "The agents that your agent managers keep, with all the work that they have done.")
	p.add(`<div class="cards">`)
	p.card("", "Roster", "Each under its manager. A team is an agent and all below it, present or gone.",
		func() { s.roster(p) })
	if len(s.Ledger.AgentFindings) > 0 {
		p.card("", "Findings", "What deserves a look in the managers' state.", func() { s.findings(p) })
	}
	p.add(`</div>`)
	return s.finish(p)
}

func (s *site) findings(p *page) {
	p.add(`<ul class="items written">`)
	for _, finding := range s.Ledger.AgentFindings {
		told := roster.AdviceFor(finding)
		source := strings.Trim(finding.Tool+" · "+finding.Path, " ·")
		p.add(`<li><div>{} {}</div>`, badge("warn", finding.Code), titled(escape(finding.Message), source))
		p.add(`<div>{}</div></li>`, advice(told.Effect, told.Remedy))
	}
	p.add(`</ul>`)
}

// agentRow is an agent at its depth in the tree.
type agentRow struct {
	*agents.Node
	depth int
	work  agents.Total
	// isDead means that its process has ended, whatever its manager recorded.
	isDead bool
}

func (s *site) roster(p *page) {
	if len(s.Ledger.Agents) == 0 {
		p.empty("No agent manager's state was found in this home.")
		return
	}
	work := agents.Totals(s.Ledger, s.Query())
	var rows []agentRow
	for node, depth := range agents.Walk(agents.Tree(s.Ledger.Agents)) {
		isDead := roster.HasDeadProcess(s.Ledger.AgentFindings, node.ID)
		rows = append(rows, agentRow{Node: node, depth: depth, work: work[node.ID], isDead: isDead})
	}
	own := func(show func(answers.Figures) markup) func(agentRow) markup {
		return func(r agentRow) markup { return workFigure(r.work.Own, show) }
	}
	team := func(show func(answers.Figures) markup) func(agentRow) markup {
		return func(r agentRow) markup { return when(len(r.Reports) > 0, workFigure(r.work.Team, show)) }
	}
	p.table(render.NewTable(rows,
		markupColumn("Agent", agentRow.name),
		markupColumn("Status", func(r agentRow) markup { return unbroken(r.statusBadge()) }),
		render.TextColumn("Folder", "", func(r agentRow) string { return dataset.Label(r.Folder) }).Droppable(onPhoneHidden),
		render.CountColumn("Sessions", "", func(r agentRow) int { return r.work.Own.Sessions }).Droppable(onPhoneHidden),
		figureColumn("Active", own(activeFigure)),
		figureColumn("Cost", own(costFigure)),
		figureColumn("Tokens", own(tokensFigure)).Droppable(onPhoneHidden),
		figureColumn("Team active", team(activeFigure)).Droppable(onPhoneHidden),
		figureColumn("Team cost", team(costFigure)).Droppable(onPhoneHidden),
	))
}

func (r agentRow) name() markup {
	const maxIndent = 8
	details := strings.TrimSuffix(r.Tool+" · "+r.Provider, " · ")
	name := format(`<b>{}</b>`, dataset.Label(r.Label()))
	if r.work.Own.Sessions > 0 {
		name = format(`<a href="sessions.html#period=all&amp;agent={}">{}</a>`, url.QueryEscape(render.TerminalText(r.ID)), name)
	}
	name = titled(name, details)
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
	case r.isDead:
		return badge("warn", roster.ProcessDead)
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
