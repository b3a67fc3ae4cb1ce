package roster

import (
	"fmt"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/agents"
)

// Work is the time and tokens of an agent or a team.
type Work struct {
	Sessions      int     `json:"sessions"`
	ActiveSeconds float64 `json:"activeSeconds"`
	AgentSeconds  float64 `json:"agentSeconds"`
	// Tokens is null when no session has a usage record.
	Tokens *record.Tokens `json:"tokens"`
}

func newWork(sum agents.Work) Work {
	work := Work{Sessions: sum.Sessions, ActiveSeconds: sum.Active.Seconds(), AgentSeconds: sum.AgentTime.Seconds()}
	if sum.Usage.Records > 0 {
		work.Tokens = &sum.Usage.Tokens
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

func (w Work) describe() string {
	if w.Sessions == 0 {
		return "no transcript was found"
	}
	return fmt.Sprintf("%s, %s active, %s tokens",
		render.Plural(w.Sessions, "session"), w.activeCell().Text, w.tokensCell().Text)
}

// workColumns shows people the active time and the tokens of a row's work.
func workColumns[R any](titlePrefix string, work func(R) Work) []render.Column[R] {
	return render.ColumnsOf(work,
		render.NumberColumn(titlePrefix+"active", "", Work.activeCell),
		render.NumberColumn(titlePrefix+"tokens", "", Work.tokensCell),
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
