package factstest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"astore/transform/ledger"
	"astore/transform/totals"
)

// Expect fails the test unless two values are deeply equal.
func Expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// Names returns the names that the builder gave to sessions, by their ids. A session that was never
// read is called by its path.
func Names(l *ledger.Ledger) map[string]string {
	names := map[string]string{}
	for i := range l.Sessions {
		names[l.Sessions[i].ID] = l.Sessions[i].Path
	}
	for i := range l.Observations {
		names[l.Observations[i].SessionID] = l.Observations[i].Identity
	}
	return names
}

// Minutes returns the active minutes of each group that has any. Sessions are called by their names.
func Minutes(l *ledger.Ledger, by *totals.Dimension) map[string]int {
	names := Names(l)
	minutes := map[string]int{}
	for _, sum := range totals.Time(l, totals.Query{By: []*totals.Dimension{by}}).Groups {
		if sum.Active > 0 {
			minutes[cmp.Or(names[sum.Key[0]], sum.Key[0])] = int(sum.Active.Minutes())
		}
	}
	return minutes
}

// Tokens returns the tokens of each group that has any. Sessions are called by their names.
func Tokens(l *ledger.Ledger, by *totals.Dimension) map[string]int64 {
	names := Names(l)
	tokens := map[string]int64{}
	for _, sum := range totals.Usage(l, totals.Query{By: []*totals.Dimension{by}}).Groups {
		if sum.Sum() > 0 {
			tokens[cmp.Or(names[sum.Key[0]], sum.Key[0])] = sum.Sum()
		}
	}
	return tokens
}

// Edges returns each edge as "SOURCE TYPE TARGET", sorted.
func Edges(l *ledger.Ledger) (edges []string) {
	names := Names(l)
	for _, edge := range l.Edges {
		edges = append(edges, fmt.Sprintf("%s %s %s", names[edge.Source], edge.Type, names[edge.Target]))
	}
	slices.Sort(edges)
	return edges
}

// Problems returns each problem as "LINE CODE".
func Problems(l *ledger.Ledger) (problems []string) {
	for _, problem := range l.Problems {
		problems = append(problems, fmt.Sprint(problem.Line, " ", problem.Code))
	}
	return problems
}
