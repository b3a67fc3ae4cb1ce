package reports

import (
	"cmp"

	"astore/load"
	"astore/transform"
)

// Usage answers where the tokens went.
type Usage struct {
	By    string     `json:"by"`
	Rows  []UsageRow `json:"rows"`
	Total UsageRow   `json:"total"`
}

// UsageRow is one group. Its counts are null when none of its sessions has a usage record.
type UsageRow struct {
	Key                  load.Nullable `json:"key"`
	Input                *int64        `json:"input"`
	Output               *int64        `json:"output"`
	CacheRead            *int64        `json:"cacheRead"`
	CacheWrite           *int64        `json:"cacheWrite"`
	WholeSessionRecords  int           `json:"wholeSessionRecords"`
	SessionsWithoutUsage int           `json:"sessionsWithoutUsage"`
}

// NewUsage asks a ledger. The query has one dimension.
func NewUsage(ledger *transform.Ledger, query transform.Query) *Usage {
	totals := ledger.SumUsage(query)
	usage := &Usage{By: query.By[0].Name, Rows: []UsageRow{}, Total: newUsageRow(totals.Total)}
	for _, sum := range totals.Groups {
		usage.Rows = append(usage.Rows, newUsageRow(sum))
	}
	return usage
}

func newUsageRow(sum transform.UsageSum) UsageRow {
	row := UsageRow{Key: load.Nullable(sum.Key[0]), WholeSessionRecords: sum.WholeSessionRecords, SessionsWithoutUsage: sum.SessionsWithoutUsage}
	if sum.Records > 0 || sum.SessionsWithoutUsage == 0 {
		row.Input, row.Output, row.CacheRead, row.CacheWrite = &sum.Input, &sum.Output, &sum.CacheRead, &sum.CacheWrite
	}
	return row
}

func (r UsageRow) cells(label string) []string {
	if r.Input == nil {
		return []string{label, unknown, unknown, unknown, unknown}
	}
	return []string{label, Count(*r.Input), Count(*r.Output), Count(*r.CacheRead), Count(*r.CacheWrite)}
}

// Table lays out the answer.
func (u *Usage) Table() Table {
	table := Table{
		Columns: []Column{{u.By, false}, {"input", true}, {"output", true}, {"cache read", true}, {"cache write", true}},
		Total:   u.Total.cells("total"),
	}
	for _, row := range u.Rows {
		table.Rows = append(table.Rows, row.cells(cmp.Or(string(row.Key), unknown)))
	}
	if count := u.Total.SessionsWithoutUsage; count > 0 {
		table.Notes = append(table.Notes, "Tokens are unknown for "+Plural(count, "session")+" without a usage record.")
	}
	if count := u.Total.WholeSessionRecords; count > 0 {
		table.Notes = append(table.Notes, Plural(count, "figure")+" known only for a whole session, dated at its end.")
	}
	return table
}
