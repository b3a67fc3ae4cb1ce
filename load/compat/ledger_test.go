package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/transform/ledger"
)

// testLedger builds a ledger in memory, one session at a time.
type testLedger struct {
	ledger.Ledger
	idle time.Duration
}

func at(minutes float64) record.Time {
	start := time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC)
	return record.TimeOf(start.Add(time.Duration(minutes * float64(time.Minute))))
}

// addSession adds a session with a thread of its own and one live file. Its name is also its id and
// its title. The pointers are valid until the next session or copy is added.
func (l *testLedger) addSession(provider, name string) (*ledger.Session, *ledger.Observation) {
	observation := l.addFile(provider, name, "/home/"+provider+"/"+name+".jsonl")
	l.Sessions = append(l.Sessions, ledger.Session{
		ID:          name,
		Provider:    provider,
		Title:       name,
		Top:         name,
		Thread:      "thread_" + name,
		Folder:      "/work",
		Observation: observation.Key,
		Path:        observation.Path,
		Present:     true,
		Start:       observation.First,
		End:         observation.Last,
		Events:      observation.Events,
		TimedEvents: observation.TimedEvents,
		Messages:    1,
	})
	l.Threads = append(l.Threads, ledger.Thread{ID: "thread_" + name, Status: ledger.NoTarget})
	return &l.Sessions[len(l.Sessions)-1], observation
}

// addFile adds a live file of this machine that holds a session.
func (l *testLedger) addFile(provider, sessionID, path string) *ledger.Observation {
	root := "/home/" + provider
	sourceID := record.SourceOf(provider, record.Live, root, path).ID()
	l.Observations = append(l.Observations, ledger.Observation{
		Observation: record.Observation{
			Key:      record.Key(len(l.Observations) + 1),
			File:     record.FileKey("", path),
			Provider: provider,
			ID:       record.PublicID("obs", sourceID, path),
			Alias:    record.PublicID("session", provider, path),
			SourceID: sourceID,
		},
		SessionID:   sessionID,
		Present:     true,
		Host:        "here",
		First:       at(0),
		Last:        at(10),
		Events:      2,
		TimedEvents: 2,
		Path:        path,
		Root:        root,
		RootKind:    record.Live,
	})
	return &l.Observations[len(l.Observations)-1]
}

func (l *testLedger) addEdge(source, target string, relation record.Relation) {
	id := "edge_" + source + "_" + target
	l.Edges = append(l.Edges, ledger.Edge{ID: id, Source: source, Target: target, Type: relation, Time: at(5)})
	l.ThreadEdges = append(l.ThreadEdges, ledger.ThreadEdge{EdgeID: id, Thread: "thread_" + source})
}

// addWork gives the last session an interval in a project, between two minutes.
func (l *testLedger) addWork(project string, from, to float64) {
	l.Dimensions = append(l.Dimensions, ledger.Dimensions{Project: project})
	l.Intervals = append(l.Intervals, ledger.Interval{
		Attribution: ledger.Attribution{
			Session:    ledger.SessionNo(len(l.Sessions) - 1),
			Dimensions: ledger.DimensionsNo(len(l.Dimensions) - 1),
			Time:       at(to),
		},
		Start:      at(from),
		LongestGap: int64(at(to) - at(from)),
	})
}

func (l *testLedger) inputs() *output.Inputs {
	return &output.Inputs{
		Dir:      "/home/store",
		GraphDir: "/home/graph",
		Ledger:   &l.Ledger,
		Zone:     time.UTC,
		Idle:     l.idle,
		Now:      at(1000).In(time.UTC),
	}
}

// text returns the file of a name that WriteStore or WriteGraph writes.
func (l *testLedger) text(t *testing.T, name string) []byte {
	t.Helper()
	var text bytes.Buffer
	files := func(path string, content encode.Content) error {
		if filepath.Base(path) != name {
			return content(io.Discard)
		}
		return content(&text)
	}
	for _, write := range []func(*output.Inputs, output.Files) error{WriteStore, WriteGraph} {
		if err := write(l.inputs(), files); err != nil {
			t.Fatal(err)
		}
	}
	return text.Bytes()
}

// readArray decodes one array of an export.
func readArray[Row any](t *testing.T, l *testLedger, fileName, array string) []Row {
	t.Helper()
	var document map[string]json.RawMessage
	if err := json.Unmarshal(l.text(t, fileName), &document); err != nil {
		t.Fatal(err)
	}
	var rows []Row
	if err := json.Unmarshal(document[array], &rows); err != nil {
		t.Fatalf("%s: %v", array, err)
	}
	return rows
}

// namesByAlias returns the ledger's session id behind each id of the exports.
func (l *testLedger) namesByAlias() map[string]string {
	names := map[string]string{}
	for _, f := range listFiles(&l.Ledger) {
		names[f.alias] = f.SessionID
	}
	return names
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// BenchmarkJSONExports writes both exports of a ledger in which each session has three stretches of
// work, and every third came from the one before.
func BenchmarkJSONExports(b *testing.B) {
	for _, sessions := range []int{3_000, 30_000} {
		b.Run(fmt.Sprint(sessions, " sessions"), func(b *testing.B) {
			l := &testLedger{}
			for i := range sessions {
				name := fmt.Sprintf("ses_%016d", i)
				session, observation := l.addSession("pi", name)
				session.Title = ""
				observation.ProviderID = fmt.Sprintf("%036d", i)
				observation.SHA256 = fmt.Sprintf("%064d", i)
				for step := range 30 {
					start := float64(i*100 + step + step/10*5)
					l.addWork(fmt.Sprint("/work/", i%40), start, start+1)
				}
				if i%3 == 1 {
					l.addEdge(l.Sessions[i-1].ID, name, record.Fork)
				}
			}
			var written byteCounter
			files := func(_ string, content encode.Content) error { return content(&written) }
			b.ReportAllocs()
			for b.Loop() {
				inputs := l.inputs()
				if WriteGraph(inputs, files) != nil || WriteStore(inputs, files) != nil {
					b.Fatal("an export failed")
				}
			}
			b.ReportMetric(float64(written)/1e6/float64(b.N), "MB/op")
		})
	}
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
