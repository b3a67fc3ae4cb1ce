package dataset

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/output"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// figures are what a page adds up.
type figures struct {
	tokens        int64
	active, agent time.Duration
	sessions      int
}

// sumRows does what the pages' script does, for one project on one day.
func sumRows(d *Dataset, project string, day int32) figures {
	projects := d.Facets[0]
	var sum figures
	tops := map[ledger.SessionNo]bool{}
	take := func(p *Position, row int) bool {
		isWanted := p.Day[row] == day && projects.Keys[projects.OfPlace[p.Place[row]]] == project
		if isWanted {
			tops[d.Sessions.Top[p.Session[row]]] = true
		}
		return isWanted
	}
	for row := range d.Usage.Day {
		if take(&d.Usage.Position, row) {
			sum.tokens += d.Usage.Input[row] + d.Usage.Output[row] + d.Usage.CacheRead[row] + d.Usage.CacheWrite[row]
		}
	}
	var coveredUntil Millis
	for row, start := range d.Stretches.Start {
		if take(&d.Stretches.Position, row) {
			end := start + d.Stretches.Length[row]
			sum.agent += time.Duration(end-start) * time.Millisecond
			sum.active += time.Duration(max(0, end-max(start, coveredUntil))) * time.Millisecond
			coveredUntil = max(coveredUntil, end)
		}
	}
	for row, isSign := range d.Starts.IsSign {
		if isSign == 1 {
			take(&d.Starts.Position, row)
		}
	}
	sum.sessions = len(tops)
	return sum
}

// The histories have rows at whole minutes, so some intervals end exactly at midnight.
func TestTheRowsOfADayAndAProjectAddUpToItsTotals(t *testing.T) {
	const secondsPerDay = 24 * 60 * 60
	const offset = 5*60*60 + 30*60
	zone := time.FixedZone("ahead", offset)
	compared := 0
	for seed := range uint64(20) {
		l := factstest.Random(rand.New(rand.NewPCG(seed, 1)), 200).Ledger()
		in := &output.Inputs{Ledger: l, Zone: zone, Now: factstest.Start}
		data := New(in)
		firstDay := (factstest.Start.Unix() + offset) / secondsPerDay
		for day := firstDay; day < firstDay+3; day++ {
			for _, project := range l.Projects {
				query := in.Query()
				query.Projects = []string{project.Key}
				query.Since = record.TimeOf(time.Unix(day*secondsPerDay-offset, 0))
				query.Until = query.Since + secondsPerDay*1000
				_, total := totals.Overviews(l, query)
				want := figures{tokens: total.Usage.Sum(), active: total.Time.Active, agent: total.Time.Agent, sessions: total.Sessions}
				if got := sumRows(data, project.Key, int32(day)); got != want {
					t.Errorf("seed %d, day %d, %s: got %+v, want %+v", seed, day, project.Key, got, want)
				}
				compared += want.sessions
			}
		}
	}
	if compared == 0 {
		t.Fatal("no session was compared")
	}
}

func TestASessionThatEndsAtMidnightCountsOnBothDays(t *testing.T) {
	b := factstest.New()
	b.Session("late", "/w").Say(0).Respond(1, 5).Say(10)
	_, minutes, _ := factstest.Start.Clock()
	untilMidnight := (24-factstest.Start.Hour())*60 - minutes
	zone := time.FixedZone("late", (untilMidnight-10)*60)
	data := New(&output.Inputs{Ledger: b.Ledger(), Zone: zone, Now: factstest.Start})
	first := data.Stretches.Day[0]
	if got := sumRows(data, "/w", first+1); got != (figures{sessions: 1}) {
		t.Errorf("the second day has %+v", got)
	}
}

func TestALongCurveKeepsItsPeaksAndMarks(t *testing.T) {
	curve := Curve{Step: 1}
	const responses, peak, miss, compaction = 1000, 333, 7, 998
	for i := range responses {
		context := int64(1)
		if i == peak {
			context = 99
		}
		curve.add(context, i == miss || i == miss+1, i == compaction)
	}
	const step = 16
	if curve.Step != step || len(curve.Contexts) != (responses+step-1)/step || slices.Index(curve.Contexts, 99) != peak/step {
		t.Errorf("the curve is %+v", curve)
	}
	if !slices.Equal(curve.Misses, []int{0}) || !slices.Equal(curve.Compactions, []int{compaction / step}) {
		t.Errorf("the misses are at %v, and the compactions at %v", curve.Misses, curve.Compactions)
	}
}

func TestOffsetsFollowTheClocks(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	b := factstest.New()
	b.Session("a", "/w").Say(0)
	data := New(&output.Inputs{Ledger: b.Ledger(), Zone: zone, Now: factstest.Start.AddDate(2, 0, 0)})
	for hours := 0; hours < 2*365*24; hours += 7 {
		at := factstest.Start.Add(time.Duration(hours) * time.Hour)
		var got Millis
		for _, offset := range data.Offsets {
			if offset.From <= Millis(at.UnixMilli()) {
				got = offset.Offset
			}
		}
		if _, want := at.In(zone).Zone(); got != Millis(want)*1000 {
			t.Fatalf("at %v the offset is %d ms, want %d s", at, got, want)
		}
	}
}
