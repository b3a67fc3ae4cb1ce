package answers

import (
	"slices"
	"time"

	"astore/reports/render"
	"astore/transform"
)

// Time answers where the time went.
type Time struct {
	Grouped[TimeRow]
	IdleSeconds float64 `json:"idleSeconds"`
}

// TimeRow is one group.
type TimeRow struct {
	Group
	Effort
}

// Effort is a group's time.
type Effort struct {
	ActiveSeconds float64 `json:"activeSeconds"`
	AgentSeconds  float64 `json:"agentSeconds"`
	// OwnSeconds and SubagentSeconds are the two parts of AgentSeconds.
	OwnSeconds           float64 `json:"ownSeconds"`
	SubagentSeconds      float64 `json:"subagentSeconds"`
	SessionsWithoutTimes int     `json:"sessionsWithoutTimes"`
}

// NewTime asks a ledger. The query has one or two dimensions.
func NewTime(ledger *transform.Ledger, query transform.Query) *Time {
	answer, names := &Time{IdleSeconds: query.Idle.Seconds()}, newLabels(ledger)
	answer.fill(query, func(query transform.Query) (rows []TimeRow, total TimeRow) {
		totals := transform.SumTime(ledger, query)
		for _, sum := range totals.Groups {
			rows = append(rows, TimeRow{names.group(query.By, sum.Key), newEffort(sum)})
		}
		return rows, TimeRow{Effort: newEffort(totals.Total)}
	}, TimeRow.weight)
	return answer
}

func (r TimeRow) weight() float64 { return r.ActiveSeconds }

func newEffort(sum transform.TimeSum) Effort {
	return Effort{seconds(sum.Active), seconds(sum.Agent), seconds(sum.Agent - sum.Subagent), seconds(sum.Subagent), sum.SessionsWithoutTimes}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func (e Effort) cell(seconds float64) render.Cell {
	if e.AgentSeconds == 0 && e.SessionsWithoutTimes > 0 {
		return render.TokensCell(nil)
	}
	return render.SecondsCell(seconds)
}

// effortFields shows agent time in one medium, and the sub-agents' share of it in another.
func effortFields(agent, shares render.Medium) []render.Field[Effort] {
	return []render.Field[Effort]{
		render.NumberField("own", "ownSeconds", func(e Effort) render.Cell { return e.cell(e.OwnSeconds) }).Spared(2).Only(shares),
		render.NumberField("sub-agents", "subagentSeconds", func(e Effort) render.Cell { return e.cell(e.SubagentSeconds) }).Spared(2).Only(shares),
		render.NumberField("agent time", "agentSeconds", func(e Effort) render.Cell { return e.cell(e.AgentSeconds) }).Spared(1).Only(agent),
		render.NumberField("active", "activeSeconds", func(e Effort) render.Cell { return e.cell(e.ActiveSeconds) }),
	}
}

func (e Effort) notes() (notes []string) {
	if e.AgentSeconds > e.ActiveSeconds {
		notes = append(notes, "Active time counts parallel work once; agent time adds it up.")
	}
	if count := e.SessionsWithoutTimes; count > 0 {
		notes = append(notes, "Time is unknown for "+render.Plural(count, "session")+" whose rows have none.")
	}
	return notes
}

// Table lays out the answer.
func (t *Time) Table() render.Table {
	shares := render.InCSV
	if t.isBySession() {
		shares = render.Everywhere
	}
	measures := render.Within(func(r TimeRow) Effort { return r.Effort }, effortFields(render.Everywhere, shares)...)
	return t.sheet(measures, "active", TimeRow.weight).Table(slices.Concat(t.notes(len(t.Rows)), t.Total.notes())...)
}
