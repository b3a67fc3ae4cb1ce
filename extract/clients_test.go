package extract

import (
	"path/filepath"
	"testing"
	"time"

	"astore/extract/internal/parsetest"
	"astore/extract/record"
)

func TestTheFormatsOfOneProviderShareTheirVersion(t *testing.T) {
	versions := map[string]int{}
	for _, format := range formats {
		if format.IsSidecar {
			continue
		}
		if other, isKnown := versions[format.Provider]; isKnown && other != format.Version {
			t.Errorf("%s has version %d, and another format of its provider %d", format.Name, format.Version, other)
		}
		versions[format.Provider] = format.Version
	}
}

func TestAScanSaysWhereItLookedForAClient(t *testing.T) {
	const tasks = ".config/Claude/local-agent-mode-sessions"
	const storeTasks = "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/local-agent-mode-sessions"
	const xcode = "Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects"
	dir := writeHome(t, map[string][]byte{
		".claude/projects/p/one.jsonl":                    nil,
		".claude/projects/p/two.jsonl":                    nil,
		xcode + "/p/one.jsonl":                            nil,
		storeTasks + "/a/b/c/.claude/projects/p/s.jsonl":  nil,
		tasks + "/a/b/c/.claude/projects/p/s.jsonl":       nil,
		tasks + "/a/b/c/outputs/projects/p/results.jsonl": nil,
		tasks + "/a/b/c/notes.jsonl":                      nil,
	})
	found := map[string]int{}
	for _, client := range (Scope{Home: Home{Dir: dir}}).Scan().Clients() {
		for _, place := range client.Places {
			if client.Provider == "claude" && place.Exists {
				below, _ := filepath.Rel(dir, place.Path)
				found[filepath.ToSlash(below)] = place.Files
			}
		}
	}
	parsetest.Expect(t, "files", found, map[string]int{".claude/projects": 2, xcode: 1, storeTasks: 1, tasks: 1})
}

func TestAFileIsReadAgainWhenTheClockHasCaughtUp(t *testing.T) {
	const row = `{"type":"user","uuid":"u","sessionId":"one","timestamp":"2026-03-02T09:00:00.000Z"}`
	for _, ending := range []string{"\n", "\n{\"cut\n"} { // A file with a cut row has no place to go on from.
		scan := Scope{Home: Home{Dir: writeHome(t, map[string][]byte{".claude/projects/p/one.jsonl": []byte(row + ending)})}}.Scan()
		var stored []record.File
		var times []string
		reader := Reader{Dictionary: &record.Dictionary{}, Rows: func(rows *record.Rows) error {
			times = append(times, rows.Events[0].Time.String())
			return nil
		}}
		for _, year := range []int{2023, 2024, 2026, 2027} {
			scan.now = time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC)
			results, err := reader.Read(t.Context(), scan.Plan(stored, false, false))
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range results {
				stored = []record.File{result.File}
			}
		}
		parsetest.Expect(t, "times read", times, []string{"", "2026-03-02T09:00:00.000Z"})
	}
}
