package threads_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/ledger"
)

func TestTheSourceOfAMoveIsADeletionCandidateOnlyIfNothingWouldBeLost(t *testing.T) {
	type history struct {
		*factstest.Builder
		source, moved *factstest.Session
	}
	superseded := []string{ledger.Superseded}
	for name, test := range map[string]struct {
		change func(history)
		want   []string
	}{
		"untouched":                       {func(history) {}, []string{ledger.Superseded, ledger.DeletionCandidate}},
		"it grew":                         {func(h history) { h.source.Say(9) }, []string{ledger.GrewAfterMove}},
		"it got a row that is no message": {func(h history) { h.source.Say(9).LastEvent().Flags = 0 }, superseded},
		"it has a bad row":                {func(h history) { h.Problems = []record.Problem{{File: h.source.File.Key}} }, superseded},
		"its end is torn":                 {func(h history) { h.source.File.HasUnreadTail = true }, superseded},
		"the copy was cut":                {func(h history) { h.moved.Events = h.moved.Events[:1] }, superseded},
		"the copy is a link":              {func(h history) { h.moved.File.Stamp = h.source.File.Stamp }, superseded},
		"the copy is only in a backup": {func(h history) {
			h.moved.BackUp("/backups")
			h.moved.Delete()
		}, superseded},
		"it is preserved": {func(h history) {
			h.Mark(record.MarkRecord{Type: ledger.Preserve, Target: h.source.File.Path})
		}, []string{ledger.Preserve, ledger.Superseded}},
	} {
		h := history{Builder: factstest.New()}
		h.source = h.Session("source", "/w/old").Say(0, 1)
		h.moved = h.source.Move("moved", "/w/new", 2).Say(3)
		test.change(h)
		var got []string
		for _, mark := range h.Ledger().Marks {
			factstest.Expect(t, name+": the marked file", mark.ObservationID, h.source.Observation.ID)
			got = append(got, mark.Type)
		}
		factstest.Expect(t, name, got, test.want)
	}
}

func TestAnAmbiguousSessionIDDismissesNoFile(t *testing.T) {
	b := factstest.New()
	b.Session("a", "/w/a").Say(0).Diverge("b", "/w/b", 1)
	b.Mark(record.MarkRecord{Type: ledger.DeletionCandidate, SessionID: "a"})
	l := b.Ledger()
	factstest.Expect(t, "marks", len(l.Marks), 0)
	factstest.Expect(t, "problems", factstest.Problems(l), []string{"1 bad_record"})
}

func TestLabelsFindTheirFiles(t *testing.T) {
	b := factstest.New()
	root := b.Session("root", "/w/a").Say(0)
	left := root.Diverge("left", "/w/left", 1)
	right := root.Diverge("right", "/w/right", 2)
	backup := root.BackUp("/home/demo/backups")
	b.Overlay(record.Overlay{Kind: record.RootOverlay, Subject: root.File.Path, Label: "origin"})
	b.Overlay(record.Overlay{Kind: record.LabelOverlay, Subject: "/Users/other" + backup.File.Path, Label: "copy"})
	b.Overlay(record.Overlay{Kind: record.RootOverlay, Subject: "/old/--x--/never-read.jsonl", Label: "lost"})
	pin := func(current *factstest.Session, name string, minute int) {
		b.LineageNames = append(b.LineageNames, record.LineageName{
			SourceLine: b.Line("names.jsonl"), Root: root.File.Path, Current: current.File.Path, Name: name, Updated: factstest.At(minute),
		})
	}
	pin(left, "new name", 30)
	pin(left, "old name", 20)
	pin(right, "other name", 10)
	for range 2 {
		b.Mark(record.MarkRecord{Type: "intentional_branch", ObservationID: right.Observation.ID, Label: "keep"})
	}

	got := map[string]string{}
	for _, label := range b.Ledger().Labels {
		got[label.Type+" "+label.Value] += label.ObservationID
	}
	factstest.Expect(t, "labels", got, map[string]string{
		"lineage origin":                 root.Observation.ID,
		"lineage lost":                   "",
		"cwd copy":                       backup.Observation.ID,
		"pinned_lineage_name new name":   left.Observation.ID,
		"pinned_lineage_name other name": right.Observation.ID,
		"preserved_branch keep":          right.Observation.ID,
	})
}
