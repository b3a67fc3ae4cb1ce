package source_test

import (
	"testing"

	"astore/extract/internal/parsetest"
	"astore/extract/internal/source"
	"astore/extract/record"
)

func TestADatabaseIsReadByTheSessionsThatChanged(t *testing.T) {
	sessions := []string{"same", "changes", "damaged", "leaves"}
	fingerprints := map[string]record.Key{}
	format := &source.Format{Read: func(sink *source.Sink) error {
		for _, id := range sessions {
			if sink.SkipUnchanged(id, "", fingerprints[id]) {
				continue
			}
			sink.Session.ProviderID = id
			sink.Event(source.Row{Key: record.NewKey(id)})
			if id == "damaged" {
				sink.Problem(source.CodeBadRecord, "a field is missing")
			}
			sink.EndSharedSession()
		}
		return nil
	}}
	idsRead := func(result *parsetest.Result) (ids []string) {
		for _, observation := range result.Observations {
			ids = append(ids, observation.ProviderID)
		}
		return ids
	}
	first := parsetest.Read(t, format, "sessions.db", "")
	parsetest.Expect(t, "first", idsRead(first), sessions)

	fingerprints["changes"]++
	sessions = sessions[:3]
	second := first.Again(t)
	parsetest.Expect(t, "second", idsRead(second), []string{"changes", "damaged"})
	parsetest.Expect(t, "unchanged", second.Unchanged, []record.Key{first.Observations[0].Key})

	sessions = append(sessions, "leaves")
	parsetest.Expect(t, "after it came back", idsRead(second.Again(t)), []string{"damaged", "leaves"})
}
