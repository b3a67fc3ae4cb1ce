package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"slices"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/fixtures"
)

const (
	lineageManifest = ".pi/agent/session-move/manifests/relocations.jsonl"
	lineageOverlays = ".pi/agent/session-graph/lineage-overlays.jsonl"
	lineageMarks    = ".pi/agent/session-store/observation-marks.jsonl"
	lineageBackup   = "Downloads/session-backups/march/.pi/agent/sessions/"
)

// lineageHome is a scratch home whose sessions are invented as a test goes along.
type lineageHome struct {
	*testHome
	invented *fixtures.Home
}

func newLineageHome(t *testing.T) *lineageHome {
	t.Parallel()
	h := newTestHome(t)
	return &lineageHome{h, fixtures.NewHome(h.dir, 1)}
}

// start begins a session of one turn, some hours into March.
func (h *lineageHome) start(provider, cwd string, hours int) *fixtures.Session {
	at := time.Date(2026, 3, 1, hours, 0, 0, 0, time.UTC)
	return h.invented.Start(fixtures.Setting{Provider: provider, Cwd: cwd}, at).Turn(1).Save()
}

// goOn adds a turn after a pause.
func goOn(s *fixtures.Session, pause time.Duration) *fixtures.Session {
	return s.Wait(pause).Turn(1).Save()
}

// asWritten is a session's path as other files name it.
func asWritten(s *fixtures.Session) string { return fixtures.UserHome + "/" + s.Path }

func (h *lineageHome) note(file, format string, args ...any) {
	h.t.Helper()
	h.check(fixtures.AppendFile(h.path(file), fmt.Appendf(nil, format+"\n", args...)))
}

func (h *lineageHome) read(name string) []byte {
	h.t.Helper()
	data, err := os.ReadFile(h.path(name))
	h.check(err)
	return data
}

func (h *lineageHome) remove(name string) {
	h.t.Helper()
	h.check(os.RemoveAll(h.path(name)))
}

// backUp copies a session's file into the backup, and gives the copy's name.
func (h *lineageHome) backUp(s *fixtures.Session) string {
	name := lineageBackup + path.Base(path.Dir(s.Path)) + "/" + path.Base(s.Path)
	h.write(name, h.read(s.Path))
	return name
}

// makeLegacy moves the first record of the manifest into the legacy one.
func (h *lineageHome) makeLegacy() {
	first, rest, _ := bytes.Cut(h.read(lineageManifest), []byte("\n"))
	h.note(".pi/agent/relocations.jsonl", "%s", first)
	h.write(lineageManifest, rest)
}

// column returns the sorted values of a query's column named v.
func (h *lineageHome) column(query string) (values []string) {
	h.t.Helper()
	for _, row := range ask[[]struct{ V string }](h.testHome, "sql", query) {
		values = append(values, row.V)
	}
	slices.Sort(values)
	return values
}

// marks lists each mark as its session's folder and its type.
func (h *lineageHome) marks() []string {
	h.t.Helper()
	return h.column("SELECT s.folder || ' ' || m.type AS v FROM marks m JOIN sessions s ON s.id = m.session_id")
}

type resumeAnswer struct {
	Threads []struct {
		Label, Status string
		Choices       []struct{ Path, Command string }
	}
	More, Elsewhere, Gone int
}

// expectOffers compares the files that resume offers, thread by thread.
func (h *lineageHome) expectOffers(args []string, want ...[]*fixtures.Session) resumeAnswer {
	h.t.Helper()
	answer := ask[resumeAnswer](h.testHome, append([]string{"resume"}, args...)...)
	got, wanted := make([][]string, len(answer.Threads)), make([][]string, len(want))
	for i, thread := range answer.Threads {
		for _, choice := range thread.Choices {
			got[i] = append(got[i], choice.Path)
		}
	}
	for i, thread := range want {
		for _, session := range thread {
			wanted[i] = append(wanted[i], h.path(session.Path))
		}
	}
	expect(h.t, "offers", got, wanted)
	return answer
}

var everyProject = []string{"--all"}

func oneThread(choices ...*fixtures.Session) []*fixtures.Session { return choices }

func decodeFile[T any](h *lineageHome, name string) (value T) {
	h.t.Helper()
	h.check(json.Unmarshal(h.read(name), &value))
	return value
}
