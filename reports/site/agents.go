package site

import (
	"cmp"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func (s *site) agents() encode.Content {
	p := s.newPage("roster.html", "Agents", "Agents")
	p.heading("Agents", "The agents that your agent managers keep, and the sub-agents that sessions start.")
	p.add(`<div class="cards">`)
	p.card("", "Roster", "Each under its manager. A team is an agent and all below it, present or gone.", func() { s.roster(p) })
	if findings := s.Ledger.AgentFindings; len(findings) > 0 {
		p.card("", "Findings", "What deserves a look in the managers' state.", func() {
			p.table([]column{{"Finding", unbroken}, {"Manager", unbroken}, {"Cause", text}}, len(findings), maxRows, func(i int) []markup {
				return []markup{badge("warn", findings[i].Code), escape(findings[i].Tool), titled(escape(findings[i].Message), findings[i].Path)}
			})
		})
	}
	p.card("", "Clients", "Sessions by client, and what their sub-agents account for.", func() { s.clients(p) })
	p.add(`</div>`)
	return s.finish(p)
}

func (s *site) roster(p *page) {
	if len(s.Ledger.Agents) == 0 {
		p.empty("No agent manager's state was found in this home.")
		return
	}
	var nodes []*agents.Node
	var depths []int
	for node, depth := range agents.Walk(agents.Tree(s.Ledger.Agents)) {
		nodes, depths = append(nodes, node), append(depths, depth)
	}
	work := agents.Totals(s.Ledger, s.Query())
	columns := []column{
		{"Agent", text}, {"Status", unbroken}, {"Folder", optional}, {"Sessions", optionalNumber}, {"Active", number},
		{"Tokens", optionalNumber}, {"Team active", optionalNumber}, {"Team tokens", optionalNumber},
	}
	p.table(columns, len(nodes), maxRows, func(i int) []markup {
		node, total := nodes[i], work[nodes[i].ID]
		name := titled(format(`<b>{}</b>`, label(node.Label())), strings.TrimSuffix(node.Tool+" · "+node.Provider, " · "))
		if node.Loop != nil {
			name += badge("warn", "its managers form a loop")
		}
		active, tokens := effortCells(total.Own)
		cells := []markup{
			format(`<div class="branch{}" style="--depth:{}">{}</div>`, when(depths[i] > 0, " report"), min(depths[i], 8), name),
			statusOf(node.Agent), escape(label(node.Folder)), escape(render.Count(total.Own.Sessions)), active, tokens, "", "",
		}
		if len(node.Reports) > 0 {
			cells[6], cells[7] = effortCells(total.Team)
		}
		return cells
	})
}

func effortCells(effort agents.Work) (active, tokens markup) {
	if effort.Sessions == 0 {
		return `<span class="absent">–</span>`, `<span class="absent">–</span>`
	}
	return activeOf(totals.TimeSum{Active: effort.Active, Agent: effort.AgentTime}), tokensOf(effort.Usage)
}

func statusOf(agent *ledger.Agent) markup {
	switch {
	case !agent.Present:
		return badge("", cmp.Or(agent.GoneReason, "gone"))
	case agent.Status == record.AgentRunning:
		return badge("good", agent.Status)
	}
	return badge("", cmp.Or(agent.Status, unknown))
}

func (s *site) clients(p *page) {
	sessions, subagents, usage := map[string]int{}, map[string]int{}, map[string]totals.UsageSum{}
	for i := range s.Ledger.Sessions {
		session := &s.Ledger.Sessions[i]
		if sessions[session.Provider]++; session.IsSubagent {
			subagents[session.Provider]++
		}
	}
	query := s.Query(totals.ByProvider)
	times := timesByKey(totals.Time(s.Ledger, query))
	for _, sum := range totals.Usage(s.Ledger, query).Groups {
		usage[sum.Key[0]] = sum
	}
	columns := []column{
		{"Client", text}, {"Sessions", optionalNumber}, {"Active", number}, {"Cost", number}, {"Tokens", optionalNumber},
		{"Sub-agents", optionalNumber}, {"Their share of tokens", optionalNumber},
	}
	p.table(columns, len(s.providers), maxRows, func(i int) []markup {
		key := s.providers[i]
		used := usage[key]
		return []markup{
			format(`<i class="swatch {}"></i>{}`, colour(i), key), escape(render.Count(sessions[key])), activeOf(times[key]), costOf(used), tokensOf(used),
			escape(render.Count(subagents[key])), when(used.Sum() > 0, escape(percent(share(used.SubagentTokens, used.Sum())))),
		}
	})
}
