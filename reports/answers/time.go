package answers

import (
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Time answers where the time went.
type Time struct {
	Grouped[TimeRow]
	IdleSeconds float64 `json:"idleSeconds"`
}

// TimeRow is one group.
type TimeRow struct {
	Group
	TimeSpent
}

// NewTime sums active time by the query's one or two dimensions.
func NewTime(source ledger.Source, query totals.Query) *Time {
	names := newLabels(source.Catalog())
	sum := func(query totals.Query) (rows []TimeRow, total TimeRow) {
		sums := totals.Time(source, query)
		for _, group := range sums.Groups {
			rows = append(rows, TimeRow{Group: newGroup(names, query.By, group.Key), TimeSpent: NewTimeSpent(group)})
		}
		return rows, TimeRow{TimeSpent: NewTimeSpent(sums.Total)}
	}
	answer := &Time{Grouped: newGrouped(query, sum), IdleSeconds: query.Idle.Seconds()}
	answer.sortBy(TimeRow.active)
	return answer
}

func (r TimeRow) active() float64 { return r.ActiveSeconds }

// Table lays out the answer.
func (t *Time) Table() render.Table {
	timeSpent := func(row TimeRow) TimeSpent { return row.TimeSpent }
	columns := render.ColumnsOf(timeSpent, timeColumns(render.AllFormats, t.subagentFormats())...)
	columns = append(columns, render.BarColumn("active", TimeRow.active))
	table := t.table(columns...)
	if t.Total.AgentSeconds > t.Total.ActiveSeconds {
		table = table.WithNotes(parallelWorkNote)
	}
	return table.WithNotes(t.Total.TimeCaveats()...)
}

// parallelWorkNote explains why agent time can exceed active time.
const parallelWorkNote = "Active time counts parallel work once; agent time adds it up."

// TimeSpent is a group's time.
type TimeSpent struct {
	ActiveSeconds float64 `json:"activeSeconds"`
	AgentSeconds  float64 `json:"agentSeconds"`
	// OwnSeconds and SubagentSeconds are the two parts of AgentSeconds.
	OwnSeconds           float64 `json:"ownSeconds"`
	SubagentSeconds      float64 `json:"subagentSeconds"`
	SessionsWithoutTimes int     `json:"sessionsWithoutTimes"`
}

// NewTimeSpent describes a sum of intervals.
func NewTimeSpent(sum totals.TimeSum) TimeSpent {
	return TimeSpent{
		ActiveSeconds:        render.Seconds(sum.Active),
		AgentSeconds:         render.Seconds(sum.Agent),
		OwnSeconds:           render.Seconds(sum.Agent - sum.Subagent),
		SubagentSeconds:      render.Seconds(sum.Subagent),
		SessionsWithoutTimes: sum.SessionsWithoutTimes,
	}
}

// ActiveCell shows the active time.
func (t TimeSpent) ActiveCell() render.Cell { return t.cell(t.ActiveSeconds) }

// AgentCell shows the agent time.
func (t TimeSpent) AgentCell() render.Cell { return t.cell(t.AgentSeconds) }

func (t TimeSpent) ownCell() render.Cell { return t.cell(t.OwnSeconds) }

func (t TimeSpent) subagentCell() render.Cell { return t.cell(t.SubagentSeconds) }

// cell shows one of the group's times, which are all unknown if only untimed sessions make it up.
func (t TimeSpent) cell(seconds float64) render.Cell {
	if t.AgentSeconds == 0 && t.SessionsWithoutTimes > 0 {
		return render.UnknownCell()
	}
	return render.SecondsCell(seconds)
}

// TimeCaveats returns sentences on what the time leaves out.
func (t TimeSpent) TimeCaveats() []string {
	if t.SessionsWithoutTimes == 0 {
		return nil
	}
	return []string{"Time is unknown for " + render.Plural(t.SessionsWithoutTimes, "session") + " whose rows have none."}
}

// timeColumns shows active time everywhere, and agent time and its parts only in the given formats.
func timeColumns(agentTime, subagents render.Format) []render.Column[TimeSpent] {
	return []render.Column[TimeSpent]{
		render.NumberColumn("own", "ownSeconds", TimeSpent.ownCell).Droppable(2).Only(subagents),
		render.NumberColumn("sub-agents", "subagentSeconds", TimeSpent.subagentCell).Droppable(2).Only(subagents),
		render.NumberColumn("agent time", "agentSeconds", TimeSpent.AgentCell).Droppable(1).Only(agentTime),
		render.NumberColumn("active", "activeSeconds", TimeSpent.ActiveCell),
	}
}
