package reports

import (
	"cmp"
	"time"

	"astore/load"
	"astore/transform"
)

// Time answers where the time went.
type Time struct {
	By          string    `json:"by"`
	IdleSeconds float64   `json:"idleSeconds"`
	Rows        []TimeRow `json:"rows"`
	Total       TimeRow   `json:"total"`
}

// TimeRow is one group.
type TimeRow struct {
	Key                  load.Nullable `json:"key"`
	ActiveSeconds        float64       `json:"activeSeconds"`
	AgentSeconds         float64       `json:"agentSeconds"`
	SessionsWithoutTimes int           `json:"sessionsWithoutTimes"`
}

// NewTime asks a ledger. The query has one dimension.
func NewTime(ledger *transform.Ledger, query transform.Query) *Time {
	totals := ledger.SumTime(query)
	answer := &Time{By: query.By[0].Name, IdleSeconds: query.Idle.Seconds(), Rows: []TimeRow{}, Total: newTimeRow(totals.Total)}
	for _, sum := range totals.Groups {
		answer.Rows = append(answer.Rows, newTimeRow(sum))
	}
	return answer
}

func newTimeRow(sum transform.TimeSum) TimeRow {
	return TimeRow{load.Nullable(sum.Key[0]), seconds(sum.Active), seconds(sum.Agent), sum.SessionsWithoutTimes}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func (r TimeRow) cells(label string) []string {
	if r.AgentSeconds == 0 && r.SessionsWithoutTimes > 0 {
		return []string{label, unknown, unknown}
	}
	return []string{label, Duration(time.Duration(r.ActiveSeconds * 1e9)), Duration(time.Duration(r.AgentSeconds * 1e9))}
}

// Table lays out the answer.
func (t *Time) Table() Table {
	table := Table{Columns: []Column{{t.By, false}, {"active", true}, {"agent", true}}, Total: t.Total.cells("total")}
	for _, row := range t.Rows {
		table.Rows = append(table.Rows, row.cells(cmp.Or(string(row.Key), unknown)))
	}
	if count := t.Total.SessionsWithoutTimes; count > 0 {
		table.Notes = append(table.Notes, "Time is unknown for "+Plural(count, "session")+" whose rows have none.")
	}
	return table
}
