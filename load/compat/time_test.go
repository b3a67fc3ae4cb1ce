package compat

import (
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

type timeRow struct {
	ProjectKey, Provider, SessionID string
	activeAmount
}

// minutesByProject adds up the active minutes of an array of the graph export.
func minutesByProject(t *testing.T, l *testLedger, array string) map[string]float64 {
	minutes := map[string]float64{}
	for _, row := range readArray[timeRow](t, l, GraphName, array) {
		if row.ActiveMinutes > 0 {
			minutes[row.ProjectKey] += row.ActiveMinutes
		}
	}
	return minutes
}

func TestSessionsThatOverlapOrTouchCountAsTheirUnion(t *testing.T) {
	l := &testLedger{}
	l.addSession("pi", "a")
	l.addWork("overlap", 0, 30)
	l.addWork("touch", 100, 120)
	l.addSession("codex", "b")
	l.addWork("overlap", 20, 45)
	l.addWork("touch", 120, 130)

	want := map[string]float64{"overlap": 45, "touch": 30}
	expect(t, "activeTimeMetrics", minutesByProject(t, l, "activeTimeMetrics"), want)
	expect(t, "activityMetrics", minutesByProject(t, l, "activityMetrics"), want)
	shares := map[string]activeAmount{}
	for _, row := range readArray[timeRow](t, l, GraphName, "activityMetrics") {
		if row.ProjectKey == "overlap" {
			shares[row.Provider] = row.activeAmount
		}
	}
	expect(t, "the shared minutes go to the provider that began", shares, map[string]activeAmount{
		"pi":    {ActiveMinutes: 30, ActiveHours: 0.5, WorkBlockCount: 1},
		"codex": {ActiveMinutes: 15, ActiveHours: 0.25},
	})
}

func TestMinutesAreNotRounded(t *testing.T) {
	l := &testLedger{}
	for i, name := range []string{"a", "b", "c"} {
		l.addSession("pi", name)
		l.addWork("short", float64(i), float64(i)+0.25)
	}
	expect(t, "minutes", minutesByProject(t, l, "activeTimeMetrics"), map[string]float64{"short": 0.75})
}

func TestTheIdleLimitApplies(t *testing.T) {
	l := &testLedger{idle: 20 * time.Minute}
	l.addSession("pi", "a")
	l.addWork("p", 0, 20)
	l.addWork("p", 20, 41)
	expect(t, "minutes", minutesByProject(t, l, "activeTimeMetrics"), map[string]float64{"p": 20})
}

func TestASessionHasItsTimeOfAllProjects(t *testing.T) {
	l := &testLedger{}
	l.addSession("pi", "a")
	l.addWork("second by name", 0, 10)
	l.addWork("first by name", 10, 25)
	l.addWork("second by name", 100, 105)
	span := readArray[timeRow](t, l, GraphName, "temporalActivitySpans")[0]
	expect(t, "span", span.activeAmount, activeAmount{ActiveMinutes: 30, ActiveHours: 0.5, WorkBlockCount: 2})
}

func TestCollapsedIntervalsNameTheirSessions(t *testing.T) {
	l := &testLedger{}
	_, observation := l.addSession("pi", "a")
	a := observation.Alias
	l.addWork("p", 0, 10)
	_, observation = l.addSession("pi", "b")
	b := observation.Alias
	l.addWork("p", 5, 20)
	l.addWork("p", 60, 70)

	type row struct {
		Metadata struct{ CollapsedIntervals []collapsedInterval }
	}
	got := readArray[row](t, l, GraphName, "activeTimeMetrics")[0].Metadata.CollapsedIntervals
	expect(t, "intervals", got, []collapsedInterval{
		{Start: at(0), End: at(20), ActiveMinutes: 20, WorkBlockCount: 1, SessionIDs: sortedSet([]string{a, b})},
		{Start: at(60), End: at(70), ActiveMinutes: 10, WorkBlockCount: 1, SessionIDs: []string{b}},
	})
}

func TestAVisitBeginsAfterTheCopiedRowsAndASubagentIsNoDeparture(t *testing.T) {
	l := &testLedger{}
	_, observation := l.addSession("pi", "source")
	observation.Events = 5
	_, observation = l.addSession("pi", "branch")
	l.Inherited = []ledger.InheritedRows{{Position: record.Position{Observation: observation.Key, Row: 1}, LastRow: 3}}
	l.addSession("pi", "sub-agent")
	l.addEdge("source", "branch", record.Branched)
	l.addEdge("branch", "sub-agent", record.Subagent)

	x := newIndex(l.inputs())
	source := x.primary["source"].visit
	branch := x.primary["branch"].visit
	expect(t, "the source's departure", source.DepartureRow, 3)
	expect(t, "the branch's arrival", branch.ArrivalRow, 3)
	expect(t, "the branch's departure", branch.DepartureTimestamp, 0)
}
