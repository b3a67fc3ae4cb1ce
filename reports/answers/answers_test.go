package answers

import (
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// request is a usage record in a session of its own.
type request struct {
	day     int
	project string
	tokens  int64
}

func ledgerOf(requests ...request) *ledger.Ledger {
	l := &ledger.Ledger{}
	for i, r := range requests {
		id := "ses_" + string(rune('a'+i))
		var usage ledger.Usage
		usage.Session = ledger.SessionNo(i)
		usage.Dimensions = ledger.DimensionsNo(i)
		usage.Time = record.TimeOf(time.Date(2026, 3, r.day, 12, 0, 0, 0, time.UTC))
		usage.Input = r.tokens
		l.Usage = append(l.Usage, usage)
		l.Sessions = append(l.Sessions, ledger.Session{ID: id, Top: id, Provider: "pi", HasUsage: true})
		l.Dimensions = append(l.Dimensions, ledger.Dimensions{Project: r.project})
	}
	return l
}

var threeDays = []request{
	{day: 1, project: "docs", tokens: 5},
	{day: 2, project: "docs", tokens: 10},
	{day: 2, project: "shop", tokens: 30},
	{day: 3, project: "shop", tokens: 1},
}

func queryBy(by ...*totals.Dimension) totals.Query { return totals.Query{By: by} }

func TestOrderAndLimit(t *testing.T) {
	for name, c := range map[string]struct {
		query   totals.Query
		limit   int
		want    []string
		omitted int
	}{
		"the largest first":  {query: queryBy(totals.ByProject), want: []string{"shop", "docs"}},
		"the largest only":   {query: queryBy(totals.ByProject), limit: 1, want: []string{"shop"}, omitted: 1},
		"the latest periods": {query: queryBy(totals.ByDay), limit: 2, want: []string{"2026-03-02", "2026-03-03"}, omitted: 1},
		"within periods": {
			query: queryBy(totals.ByDay, totals.ByProject), limit: 2,
			want: []string{"2026-03-02 shop", "2026-03-02 docs", "2026-03-03 shop"}, omitted: 1,
		},
		"periods within": {
			query: queryBy(totals.ByProject, totals.ByDay), limit: 1,
			want: []string{"shop 2026-03-02", "shop 2026-03-03"}, omitted: 2,
		},
	} {
		usage := NewUsage(ledgerOf(threeDays...), c.query)
		usage.Limit(c.limit)
		var got []string
		for _, row := range usage.Rows {
			got = append(got, strings.TrimSpace(string(row.Key+" "+row.parts[1].key)))
		}
		if !slices.Equal(got, c.want) || usage.OmittedRows != c.omitted || usage.Total.KnownTokens() != 46 {
			t.Errorf("%s: rows %q, %d omitted, %d in all", name, got, usage.OmittedRows, usage.Total.KnownTokens())
		}
	}
}

func TestCSVColumns(t *testing.T) {
	const (
		times  = "ownSeconds,subagentSeconds,agentSeconds,activeSeconds"
		tokens = "input,output,cacheRead,cacheWrite,ownTokens,subagentTokens,tokens,cost,unpricedTokens"
	)
	l := ledgerOf(threeDays...)
	bySession := queryBy(totals.ByTopSession)
	for want, answer := range map[string]render.Answer{
		"day,session,subname," + tokens: NewUsage(l, queryBy(totals.ByDay, totals.ByTopSession)),
		"session,name," + times:         NewTime(l, bySession),
		"tool,server,calls,failures":    NewTools(l, queryBy(), false),
		"server,calls,failures":         NewTools(l, queryBy(), true),

		"project,name,kind,lastActiveAt,sessions," + times + "," + tokens:               NewProjectList(l, queryBy(), orderCost),
		"session,lastActiveAt,provider,project,title,subagents," + times + "," + tokens: NewSessionList(l, bySession, orderTime),
	} {
		var out strings.Builder
		if err := answer.Table().WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		if got, _, _ := strings.Cut(out.String(), "\n"); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARangeOfDaysNamesItsFirstAndLastDay(t *testing.T) {
	query := queryBy(totals.ByDay)
	query.Since = record.TimeOf(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC))
	query.Until = record.TimeOf(time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC))
	notes := NewUsage(ledgerOf(threeDays...), query).Table().Notes
	if want := "Only from 2026-03-02 to 2026-03-03."; notes[0] != want {
		t.Errorf("got %q, want %q", notes[0], want)
	}
}

func TestUnknownIsNeverZero(t *testing.T) {
	untimed := NewTimeSpent(totals.TimeSum{SessionsWithoutTimes: 1})
	unbilled := NewSpending(totals.UsageSum{SessionsWithoutUsage: 1})
	unpriced := NewUsage(ledgerOf(threeDays...), queryBy(totals.ByDay)).Total
	got := []render.Cell{untimed.ActiveCell(), unbilled.TokensCell(), unbilled.CostCell(), unpriced.CostCell()}
	want := []render.Cell{render.UnknownCell(), render.UnknownCell(), render.UnknownCell(), {Text: "unpriced"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
