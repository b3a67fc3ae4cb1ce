package roster

import (
	"fmt"

	"astore/extract/record"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/agents"
)

// Work is the time, tokens and cost of an agent or a team.
type Work struct {
	// Sessions counts a sub-agent as the session that it works for. Subagents counts them apart.
	Sessions      int     `json:"sessions"`
	Subagents     int     `json:"subagents"`
	ActiveSeconds float64 `json:"activeSeconds"`
	AgentSeconds  float64 `json:"agentSeconds"`
	// Tokens is null when no session has a usage record.
	Tokens *record.Tokens `json:"tokens"`
	// Cost is in US dollars, and leaves out UnpricedTokens. It is null when no token has a price.
	Cost           *float64 `json:"cost"`
	UnpricedTokens int64    `json:"unpricedTokens"`
	// ShownCost is Cost with the marks of its caveats.
	ShownCost render.Cell `json:"-"`
}

func newWork(sum agents.Work) Work {
	work := Work{
		Sessions:       sum.Sessions,
		Subagents:      sum.Subagents,
		ActiveSeconds:  sum.Active.Seconds(),
		AgentSeconds:   sum.AgentTime.Seconds(),
		UnpricedTokens: sum.Usage.UnpricedTokens,
	}
	if sum.Usage.Records > 0 {
		work.Tokens = &sum.Usage.Tokens
		spending := answers.NewSpending(sum.Usage)
		work.Cost = spending.Cost
		work.ShownCost = spending.CostCell()
	}
	return work
}

// activeCell is blank without a session.
func (w Work) activeCell() render.Cell {
	if w.Sessions == 0 {
		return render.Cell{}
	}
	return render.SecondsCell(w.ActiveSeconds)
}

// tokensCell is blank without a session.
func (w Work) tokensCell() render.Cell {
	switch {
	case w.Sessions == 0:
		return render.Cell{}
	case w.Tokens == nil:
		return render.UnknownCell()
	}
	return render.CountCell(w.Tokens.Sum())
}

// costCell is blank without a session.
func (w Work) costCell() render.Cell {
	if w.Sessions > 0 && w.Tokens == nil {
		return render.UnknownCell()
	}
	return w.ShownCost
}

// subagentsCell is blank without any.
func (w Work) subagentsCell() render.Cell {
	if w.Subagents == 0 {
		return render.Cell{}
	}
	return render.CountCell(w.Subagents)
}

func (w Work) describe() string {
	if w.Sessions == 0 {
		return "no transcript was found"
	}
	sessions := render.Sessions(w.Sessions, w.Subagents)
	text := fmt.Sprintf("%s, %s active, %s tokens", sessions, w.activeCell().Text, w.tokensCell().Text)
	if w.Cost != nil {
		text += ", " + w.costCell().Text
	}
	return text
}

// workColumns shows people the active time, the tokens and the cost of a row's work.
func workColumns[R any](titlePrefix string, work func(R) Work) []render.Column[R] {
	return render.ColumnsOf(work,
		render.NumberColumn(titlePrefix+"active", "", Work.activeCell),
		render.NumberColumn(titlePrefix+"tokens", "", Work.tokensCell).Droppable(4),
		render.NumberColumn(titlePrefix+"cost", "", Work.costCell),
	)
}

func workCSVColumns(keyPrefix string) []render.Column[Work] {
	tokens := func(key string, count func(*record.Tokens) int64) render.Column[Work] {
		return render.NumberColumn("", keyPrefix+"tokens."+key, func(w Work) render.Cell {
			if w.Tokens == nil {
				return render.UnknownCell()
			}
			return render.CountCell(count(w.Tokens))
		})
	}
	return []render.Column[Work]{
		render.CountColumn("", keyPrefix+"sessions", func(w Work) int { return w.Sessions }),
		render.SecondsColumn("", keyPrefix+"activeSeconds", func(w Work) float64 { return w.ActiveSeconds }),
		tokens("input", func(t *record.Tokens) int64 { return t.Input }),
		tokens("output", func(t *record.Tokens) int64 { return t.Output }),
		tokens("cacheRead", func(t *record.Tokens) int64 { return t.CacheRead }),
		tokens("cacheWrite", func(t *record.Tokens) int64 { return t.CacheWrite }),
	}
}

// costCSVColumns follow all the other columns, whose places scripts may rely on.
func costCSVColumns(keyPrefix string) []render.Column[Work] {
	return []render.Column[Work]{
		render.CountColumn("", keyPrefix+"subagents", func(w Work) int { return w.Subagents }),
		render.JSONColumn(keyPrefix+"cost", func(w Work) *float64 { return w.Cost }),
		render.CountColumn("", keyPrefix+"unpricedTokens", func(w Work) int64 { return w.UnpricedTokens }),
	}
}
