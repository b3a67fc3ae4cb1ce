package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"astore/fixtures"
)

const piFile = ".pi/agent/sessions/--src--/2026-03-02T09-00-00-000Z_one.jsonl"

func piHeader(id, cwd string) string {
	return fmt.Sprintf(`{"type":"session","version":3,"id":%q,"timestamp":"2026-03-02T09:00:00.000Z","cwd":"%s"}`, id, cwd)
}

// piReply is a response at so many minutes past nine, with 10 to that power of output tokens.
func piReply(minute int) string {
	return fmt.Sprintf(`{"type":"message","id":"r%[1]d","timestamp":"2026-03-02T09:%02[1]d:00.000Z","message":{"role":"assistant",`+
		`"content":[{"type":"text","text":"%s"}],"responseId":"m%[1]d","timestamp":1772442000000,"usage":{"output":1%[3]s}}}`, minute, fixtures.Canary, strings.Repeat("0", minute))
}

func lines(rows ...string) []byte { return []byte(strings.Join(rows, "\n") + "\n") }

func (h *testHome) expectOutput(want int64, args ...string) {
	h.t.Helper()
	expect(h.t, "output tokens", ask[usageAnswer](h, append([]string{"usage"}, args...)...).Total.Output, want)
}

func (h *testHome) expectProblems(want ...string) {
	h.t.Helper()
	var got []string
	for _, problem := range h.problems() {
		got = append(got, fmt.Sprint(problem.Line, " ", problem.Code))
	}
	expect(h.t, "problems", got, want)
}

func TestABadRowCostsOnlyItself(t *testing.T) {
	t.Parallel()
	second, stamp := piReply(2), `"2026-03-02T09:02:00.000Z"`
	with := func(old, replacement string) string { return strings.Replace(second, old, replacement, 1) }
	upToList, _, _ := strings.Cut(second, "]")
	const whole, without = 1110, 1010
	for name, c := range map[string]struct {
		row      string
		output   int64
		problems []string
	}{
		"cut":                        {second[:120], without, []string{"3 cut_row"}},
		"cut after an inner object":  {upToList, without, []string{"3 cut_row"}},
		"cut twice":                  {second[:120] + "\n" + second[:30], without, []string{"3 cut_row", "4 cut_row"}},
		"cut, with a row joined":     {piReply(9)[:120] + second, whole, []string{"3 cut_row"}},
		"cut at a colon, and joined": {`{"type":` + second, whole, []string{"3 cut_row"}},
		"two whole rows on a line":   {second + "\x00\x00" + piReply(4), whole + 10000, nil},
		"raw newlines in a string":   {with(fixtures.Canary, "one\n\n{two}\nthree"), whole, []string{"3 split_row"}},
		"no JSON":                    {"<<<<<<< " + fixtures.Canary, without, []string{"3 invalid_json"}},
		"no object":                  {`["a"]`, without, []string{"3 invalid_json"}},
		"too deep":                   {with(`"content":`, `"x":`+strings.Repeat("[", 1001)+strings.Repeat("]", 1001)+`,"content":`), without, []string{"3 too_deep"}},
		"unknown type":               {`{"type":"hologram","timestamp":` + stamp + `}`, without, nil},
		"text for a type":            {`{"type":"a ` + fixtures.Canary + `"}`, without, nil},
		"fields of other types":      {with(`"id":"r2"`, `"id":{"a":1},"cwd":7,"parentId":[]`), whole, nil},
		"count as a string":          {with(`100}`, `"100"}`), whole, nil},
		"count that is none":         {with(`100}`, `-100}`), without, []string{"3 bad_count"}},
		"time with an offset":        {with(stamp, `"2026-03-02T11:02:00+02:00"`), whole, nil},
		"time as a number":           {with(stamp, `1772442120000`), whole, nil},
		"time of 1970":               {with(stamp, `"1970-01-01T00:00:01Z"`), whole, []string{"3 bad_time"}},
		"time at the epoch":          {with(stamp, `0`), whole, []string{"3 bad_time"}},
		"time in the far future":     {with(stamp, `"2999-01-01T00:00:00Z"`), whole, []string{"3 bad_time"}},
		"25 MiB":                     {with(fixtures.Canary, strings.Repeat("x", 25<<20)), whole, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			h.write(piFile, lines(piHeader("one", "/src"), piReply(3), c.row, piReply(1)))
			h.expectProblems(c.problems...)
			h.expectOutput(c.output, "--no-refresh")
			if active := h.active("project", "--no-refresh")["/src"]; active != 3*time.Minute && c.output <= whole {
				t.Errorf("active time is %v", active)
			}
			h.run("sql", "--no-refresh", "FROM events")
		})
	}
}

func TestOffsetsAndHashesAreThoseOfTheRealBytes(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	rows := []string{piHeader("one", `/src/a\u0000b`), strings.Replace(piReply(1), fixtures.Canary, "\xff\xfe\u2028", 1), piReply(2)}
	data := []byte("\xef\xbb\xbf" + rows[0] + "\r\n\r\n" + rows[1] + "\r\n  " + rows[2] + "\x00\x00")
	h.write(piFile, data)
	type event struct {
		Row, Offset, Count int
		Hash, File, Cwd    string
	}
	var want []event
	for i, row := range rows {
		want = append(want, event{
			i + 1, bytes.Index(data, []byte(row)), len(row), fmt.Sprintf("%016x", xxh3.HashString(row)), fmt.Sprintf("%x", sha256.Sum256(data)), "/src/a\uFFFDb",
		})
	}
	expect(t, "events", ask[[]event](h, "sql", `SELECT row_number AS row, byte_offset AS offset, byte_count AS count, content_hash AS hash,
		sha256 AS file, e.cwd FROM events e JOIN observations o ON o.key = observation_key ORDER BY 1`), want)
}

func TestEmptyAndHeaderOnlyFilesAreNoProblem(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.writeAll(map[string][]byte{
		piFile: lines(piHeader("one", "/src")), ".claude/projects/p/a.jsonl": nil, ".codex/sessions/b.jsonl.zst": nil,
		".claude/projects/p/._a.jsonl": []byte("\x00\x05\x16\x07 Mac OS X\n"),
	}).expectProblems()
	rows := ask[struct{ Rows []struct{ Output *int64 } }](h, "usage").Rows
	expect(t, "a session without usage is unknown, not zero", rows, []struct{ Output *int64 }{{nil}})
}

func TestChangesToAFileAreNoticed(t *testing.T) {
	t.Parallel()
	header := piHeader("one", "/src")
	before := lines(header, piReply(1), piReply(2))
	edited := bytes.Replace(before, []byte(`"output":100`), []byte(`"output":700`), 1)
	for name, c := range map[string]struct {
		after          []byte
		output, absent int64
	}{
		"rewritten at the same size and time": {edited, 710, 0},
		"rewritten and grown":                 {slices.Concat(edited, lines(piReply(3))), 1710, 0},
		"cut":                                 {before[:len(before)-20], 110, 1},
		"emptied":                             {nil, 110, 3},
		"a row swapped for another":           {lines(header, piReply(1), piReply(3)), 1110, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, past := newTestHome(t), time.Now().Add(-time.Hour)
			for _, data := range [][]byte{before, c.after} {
				h.write(piFile, data)
				h.check(os.Chtimes(h.path(piFile), past, past))
				h.expectProblems()
			}
			h.expectOutput(c.output)
			absent := ask[[]struct{ Count int64 }](h, "sql", "SELECT count(*) AS count FROM events WHERE NOT present")
			expect(t, "absent rows", absent[0].Count, c.absent)
		})
	}
}

func TestUTF16IsNamed(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(".pi/agent/relocations.jsonl", []byte("\xff\xfe{\x00}\x00"))
	h.expectProblems("0 bad_encoding")
}

func TestATailOfNULsMayStillBeFilled(t *testing.T) {
	t.Parallel()
	h, start := newTestHome(t), lines(piHeader("one", "/src"), piReply(1))
	h.write(piFile, append(slices.Clone(start), make([]byte, 100)...))
	h.expectOutput(10)
	h.write(piFile, slices.Concat(start, lines(piReply(2))))
	h.expectOutput(110)
	h.expectProblems()
}

func packed(data []byte) []byte {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return encoder.EncodeAll(data, nil)
}

func TestAFileThatIsCompressedOrMovedStaysOneSession(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	invented := fixtures.NewHome(h.dir, 1)
	session := invented.Start(fixtures.Setting{Provider: "codex", Cwd: "/src"}, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)).Turn(3).Save()
	h.expectTruth(&invented.Truth)
	archived := ".codex/archived_sessions/" + session.Path[strings.LastIndexByte(session.Path, '/')+1:] + ".zst"
	h.write(archived, packed(h.files(h.dir)[session.Path]))
	h.check(os.Remove(h.path(session.Path)))
	h.expectTruth(&invented.Truth)
	expect(t, "the session's file", ask[[]struct{ Path string }](h, "sql", "SELECT path FROM sessions WHERE present")[0].Path, h.path(archived))
}

func TestBadCompressionIsAProblemAndKeepsWhatCameBefore(t *testing.T) {
	t.Parallel()
	start := packed(lines(piHeader("one", "/src"), piReply(1)))
	endless := func(unit string) []byte {
		return slices.Concat(start, bytes.Repeat(packed(bytes.Repeat([]byte(unit), 1<<20)), 20000))
	}
	for name, c := range map[string]struct {
		data    []byte
		problem string
	}{
		"garbage follows": {slices.Concat(start, []byte("not zstd")), "0 bad_compression"},
		"an endless row":  {endless("x"), "0 too_large"},
		"endless lines":   {endless("\n"), "0 too_large"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newTestHome(t)
			h.write(piFile+".zst", c.data)
			h.expectProblems(c.problem)
			h.expectOutput(10)
		})
	}
}

func TestAnUnmountedRootLosesNothing(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write("disk/sessions/one.jsonl", lines(piHeader("one", "/src"), piReply(1)))
	h.write("disk/notes.jsonl", lines("not a session"))
	h.env["AGENT_SESSION_EXTERNAL_ROOTS"] = h.path("disk")
	h.expectOutput(10)
	h.check(os.Rename(h.path("disk"), h.path("away")))
	h.expectProblems()
	expect(t, "sessions present", len(ask[[]struct{}](h, "sql", "FROM sessions WHERE present")), 1)
	expect(t, "a named root that is missing", h.problems("--root", h.path("typo")), []problemFound{{h.path("typo"), "unreadable", 0}})
	h.expectOutput(10, "--root", h.path("away"))
}

func TestOneFolderSpelledManyWaysIsOneProject(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	for i, cwd := range []string{`c:\\Work\\app`, `C:\\Work\\app`, `C:/Work/app/`, "/mnt/c/Work/app", "/Users/me/cafe\u0301", "/Users/me/caf\u00e9"} {
		h.write(fmt.Sprintf(".pi/agent/sessions/b/%d.jsonl", i), lines(piHeader(fmt.Sprint(i), cwd), piReply(i+1)))
	}
	expect(t, "projects", h.active("project"), map[string]time.Duration{`C:\Work\app`: 4 * time.Minute, "/Users/me/caf\u00e9": 6 * time.Minute})
}
