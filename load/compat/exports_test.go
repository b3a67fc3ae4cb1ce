package compat

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/ledger"
)

func TestOnlyFilesThatPiCanOpenHaveATitleInTheStoreExport(t *testing.T) {
	l := &testLedger{}
	l.addSession("pi", "live")
	l.addSession("claude", "another client's")
	for name, change := range map[string]func(*ledger.Session, *ledger.Observation){
		"deleted":     func(_ *ledger.Session, o *ledger.Observation) { o.Present = false },
		"in a backup": func(_ *ledger.Session, o *ledger.Observation) { o.RootKind = record.Backup },
		"imported":    func(_ *ledger.Session, o *ledger.Observation) { o.File = record.FileKey("other", o.Path) },
		"sub-agent":   func(s *ledger.Session, _ *ledger.Observation) { s.IsSubagent = true },
		"compressed": func(_ *ledger.Session, o *ledger.Observation) {
			o.Path += ".zst"
			o.File = record.FileKey("", o.Path)
		},
	} {
		change(l.addSession("pi", name))
	}
	l.Labels = []ledger.Label{{ID: "label_1", SessionID: "deleted", Type: titleLabel, Value: "from a sidecar"}}

	titlesInMetadata := func(array string) []string {
		var titles []string
		for _, row := range readArray[struct{ Metadata struct{ DisplayName string } }](t, l, StoreName, array) {
			if row.Metadata.DisplayName != "" {
				titles = append(titles, row.Metadata.DisplayName)
			}
		}
		return titles
	}
	titlesInLabels := func(fileName string) []string {
		var titles []string
		for _, row := range readArray[struct{ LabelType, Value string }](t, l, fileName, "labels") {
			if row.LabelType == "display_name" {
				titles = append(titles, row.Value)
			}
		}
		return titles
	}
	expect(t, "observations", titlesInMetadata("sessionObservations"), []string{"live"})
	expect(t, "labels", titlesInLabels(StoreName), []string{"live"})
	expect(t, "titles in sessions", len(titlesInMetadata("sessions")), len(l.Sessions))
	expect(t, "titles in the graph's labels", len(titlesInLabels(GraphName)), len(l.Sessions)+len(l.Labels))
}

func TestTheGraphExportOffersNoSubagentToResume(t *testing.T) {
	l := &testLedger{}
	l.addSession("pi", "origin")
	l.addSession("pi", "fork")
	subagent, _ := l.addSession("pi", "sub-agent")
	subagent.IsSubagent = true
	l.addEdge("origin", "fork", record.Fork)
	l.addEdge("fork", "sub-agent", record.Subagent)
	l.Compactions = []ledger.Compaction{{SessionID: "sub-agent", Time: at(7)}, {SessionID: "fork", Time: at(8)}}
	names := l.namesByAlias()

	edges := func(fileName, array string) []string {
		var edges []string
		for _, edge := range readArray[struct{ SourceSessionID, TargetSessionID string }](t, l, fileName, array) {
			edges = append(edges, names[edge.SourceSessionID]+" to "+names[edge.TargetSessionID])
		}
		return edges
	}
	expect(t, "edges", edges(GraphName, "edges"), []string{"origin to fork"})
	expect(t, "subagentEdges", edges(GraphName, "subagentEdges"), []string{"fork to sub-agent"})
	expect(t, "the store export's edges", edges(StoreName, "edges"), []string{"fork to sub-agent", "origin to fork"})
	var compacted []string
	for _, event := range readArray[struct{ SessionID string }](t, l, GraphName, "compactionEvents") {
		compacted = append(compacted, names[event.SessionID])
	}
	expect(t, "compactionEvents", compacted, []string{"fork"})
}

func TestAnEmptyColumnIsNullInTheGraphAndLeftOutOfTheStoreExport(t *testing.T) {
	l := &testLedger{}
	l.RepoObservations = []ledger.RepoObservation{{ID: "a", Path: "/work", ValidFrom: at(0), Confidence: "manual"}}
	row := func(fileName string) string {
		return string(readArray[json.RawMessage](t, l, fileName, "repoObservations")[0])
	}
	expect(t, "store export", row(StoreName), `{"id":"a","path":"/work","validFrom":"2026-05-04T08:00:00.000Z",`+
		`"confidence":"manual","source":"repo-identities.jsonl"}`)
	expect(t, "graph export", row(GraphName), `{"id":"a","repoIdentityId":null,"path":"/work","bucket":null,`+
		`"remoteUrl":null,"validFrom":"2026-05-04T08:00:00.000Z","validTo":null,"confidence":"manual",`+
		`"source":"repo-identities.jsonl","evidenceId":null,"metadata":{}}`)
}

func TestRowsAreSortedByIDAndTheFirstOfAnIDWins(t *testing.T) {
	l := &testLedger{}
	l.RepoIdentities = []ledger.RepoIdentity{
		{ID: "b", StableName: "first b"},
		{ID: "a", StableName: "only a"},
		{ID: "b", StableName: "second b"},
	}
	type row struct{ StableName string }
	want := []row{{StableName: "only a"}, {StableName: "first b"}}
	expect(t, "rows", readArray[row](t, l, StoreName, "repoIdentities"), want)
}

func TestControlCharactersAreEscapedAndKeepTheirValue(t *testing.T) {
	const controls = "\x1b\u0085\u009b\u061c\u200f\u202e\u2066"
	type row struct {
		StableName string
		Metadata   struct{ Note string }
	}
	for _, control := range controls {
		text := "é " + string(control) + " 語"
		metadata, _ := json.Marshal(map[string]string{"note": text})
		l := &testLedger{}
		l.RepoIdentities = []ledger.RepoIdentity{{ID: "a", StableName: text, Metadata: metadata}}
		for _, fileName := range []string{StoreName, GraphName} {
			if bytes.ContainsRune(l.text(t, fileName), control) {
				t.Errorf("%s has a raw %U", fileName, control)
			}
			got := readArray[row](t, l, fileName, "repoIdentities")[0]
			expect(t, fileName, []string{got.StableName, got.Metadata.Note}, []string{text, text})
		}
	}
}

func TestSidecarMetadataIsPassedOn(t *testing.T) {
	for written, want := range map[string]string{
		``:                             `{"label":"ours"}`,
		`{"n": 1e400, "none": null}`:   `{"label":"ours","n":1e400,"none":null}`,
		"{\"label\":\n\"theirs\"}":     `{"label":"ours"}`,
		`{"torn":`:                     `{"label":"ours","unparsed":"{\"torn\":"}`,
		`["an array is no object", 1]`: `{"label":"ours","unparsed":"[\"an array is no object\", 1]"}`,
	} {
		metadata := parseSidecarMetadata([]byte(written))
		metadata.setText("label", "ours")
		got, err := newRowEncoder().encode(metadata)
		if err != nil || string(got) != want {
			t.Errorf("%q became %s, %v; want %s", written, got, err, want)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteFailsTheExport(t *testing.T) {
	l := &testLedger{}
	err := WriteStore(l.inputs(), func(_ string, content encode.Content) error { return content(failingWriter{}) })
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestOfSeveralSessionsOfOnePathThePresentLocalOneKeepsItsIDs(t *testing.T) {
	const path = "/home/pi/shared.jsonl"
	l := &testLedger{}
	for _, name := range []string{"imported", "replaced", "present"} {
		l.Sessions = append(l.Sessions, ledger.Session{ID: name, Observation: l.addFile("pi", name, path).Key})
	}
	l.Observations[0].File = record.FileKey("other", path)
	l.Observations[0].Host = "other"
	l.Observations[1].Present = false

	keys := map[string]string{}
	var ids []string
	for _, f := range listFiles(&l.Ledger) {
		keys[f.SessionID] = f.canonicalKey
		ids = append(ids, f.alias, f.observationID)
		expect(t, f.SessionID+" has the path's ids", f.alias == f.Alias && f.observationID == f.ID, f.SessionID == "present")
	}
	expect(t, "keys", keys, map[string]string{
		"present":  path,
		"replaced": path + "#replaced@here",
		"imported": path + "#imported@other",
	})
	expect(t, "distinct ids", len(sortedSet(slices.Clone(ids))), len(ids))
}

func TestACopyNamesThePrimaryFileAndHasNoTime(t *testing.T) {
	l := &testLedger{}
	_, primary := l.addSession("pi", "a")
	primaryAlias := primary.Alias
	l.addWork("/work", 0, 10)
	copyAlias := l.addFile("pi", "a", "/home/pi/copy.jsonl").Alias

	type metadata struct {
		CopyOf     string
		ActiveTime struct{ ActiveMinutes float64 }
	}
	got := map[string]metadata{}
	for _, row := range readArray[struct {
		ID       string
		Metadata metadata
	}](t, l, GraphName, "sessions") {
		got[row.ID] = row.Metadata
	}
	expect(t, "the primary file's minutes", got[primaryAlias].ActiveTime.ActiveMinutes, 10)
	expect(t, "the copy", got[copyAlias], metadata{CopyOf: primaryAlias})
}
