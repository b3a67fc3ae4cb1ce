package e2e

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/fixtures"
	"astore/load/output"
	"astore/load/storedir"
)

// private is in every name of the hostile home.
const private = "Hushhush"

var hostileNames = []string{
	`"><img src=x onerror="window.broken=1">`, `</script><script>window.broken=1</script><!--`, "two\n# lines\r\n```",
	"=cmd|' /C calc'!A0", "\x1b[31mred\x1b]0;x\x07\u202e", `a"] --> b["c %%{init: {}}%% end`, "`[link](http://a.example/) {} $$x$$ &amp; \\",
}

// hostileHome has a fork, a move, an agent and a curated project for each hostile name, as a title
// and as a folder, and a line that cannot be read.
func hostileHome(t *testing.T) *testHome {
	h := newTestHome(t)
	home, start := fixtures.NewHome(h.dir, 3), time.Now().AddDate(0, 0, -10)
	line := func(format string, texts ...any) []byte {
		for i := range texts {
			texts[i], _ = json.Marshal(texts[i]) // A string always encodes.
		}
		return fmt.Appendf(nil, format+"\n", texts...)
	}
	for i, name := range hostileNames {
		name = private + name
		folder, at := "/src/"+name, start.AddDate(0, 0, i)
		first := home.Start(fixtures.Setting{Provider: "pi", Cwd: folder}, at).Turn(3).Name(name).Save()
		first.Move(folder+"-v2", false).Turn(2).Save()
		second := home.Start(fixtures.Setting{Provider: "claude", Cwd: folder, Branch: name}, at).Turn(9).Name(name).Save()
		second.Fork(time.Hour).Turn(1).Save()
		home.Append(fmt.Sprintf(".autonomos/agents/a%d.json", i), line(
			`{"schemaVersion":1,"id":%s,"name":%s,"managerId":%s,"workingDirectory":%s,"status":"running","provider":"claude-code",`+
				`"providerSessionId":%s,"createdAt":1770000000000,"startedAt":1770000000000,"updatedAt":1770000000000,"version":1}`,
			fmt.Sprint("a", i), name, fmt.Sprint("a", i-1), folder, second.ID))
		if i%2 == 0 {
			home.Append(".pi/agent/session-store/repo-identities.jsonl", line(
				`{"kind":"repo-identity","stableName":%[1]s,"displayName":%[1]s}`+"\n"+`{"kind":"repo-observation","stableName":%[1]s,"path":%[2]s}`+"\n"+
					`{"kind":"repo-event","eventType":%[1]s,"stableName":%[1]s,"fromPath":%[2]s,"summary":%[1]s}`, name, folder))
		}
		if i == 0 {
			home.Append(first.Path, []byte("{torn\n"))
		}
	}
	h.check(home.Err())
	return h
}

// pageData is the part of the pages' data that the tests read.
type pageData struct {
	Usage struct {
		Day, Input, Output, CacheRead, CacheWrite []int64
		InputCost, OutputCost                     []float64
	}
	Stretches struct{ Start, Length []int64 }
}

func readPageData(h *testHome, script []byte) (data pageData) {
	h.t.Helper()
	_, value, _ := bytes.Cut(script, []byte("="))
	h.check(json.Unmarshal(bytes.TrimRight(value, ";\n"), &data))
	return data
}

func TestSameTimeAtThePromptAndInTheGraphExport(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.env["ASTORE_IDLE"] = "10m"
	home := fixtures.NewHome(h.dir, 5)
	for i := range 40 {
		setting := fixtures.Setting{Provider: fixtures.Providers[i%3], Cwd: fmt.Sprint("/src/p", i%4)}
		home.Family(setting, time.Now().AddDate(0, 0, -3-i/2*5), 3, []string{"/src/p0"})
	}
	h.run("run")
	var export struct {
		ActiveTimeMetrics []struct {
			Project       string
			ActiveMinutes float64
		}
	}
	h.check(json.Unmarshal(h.files(h.storePath(""))["graph-export.json"], &export))
	expect(t, "exported projects", len(export.ActiveTimeMetrics), 4)
	active := h.active("project")
	for _, metric := range export.ActiveTimeMetrics {
		if minutes := active[metric.Project].Minutes(); math.Abs(minutes-metric.ActiveMinutes) > 0.5 {
			t.Errorf("%s has %v minutes at the prompt and %v in the export", metric.Project, minutes, metric.ActiveMinutes)
		}
	}
}

// Graphs load nothing from a network, and a title's quotes, tags and newlines stay text.
func TestPagesKeepTextAsTextAndLinkOnlyToFiles(t *testing.T) {
	t.Parallel()
	h := hostileHome(t)
	h.run("report")
	h.run("build-graphs", "--include-data", "--out", h.storePath("graphs"))
	files, titles := h.files(h.storePath("")), 0
	reference := regexp.MustCompile(`<[a-z]+ [^<>]*\b(?:href|src)="([^"#]+)`)
	for name, data := range files {
		text := string(data)
		if stem, isMarkdown := strings.CutSuffix(name, ".md"); isMarkdown && !strings.HasPrefix(name, "graphs/") && files[stem+".html"] == nil {
			t.Errorf("%s has no twin", name)
		}
		if !slices.Contains([]string{".html", ".js", ".md", ".mmd"}, path.Ext(name)) {
			continue
		}
		for _, raw := range []string{"<img", "<script>window.broken", "\n# lines", "\x1b", "\u202e", fixtures.Canary} {
			if strings.Contains(text, raw) {
				t.Errorf("%s has %q", name, raw)
			}
		}
		titles += strings.Count(text, html.EscapeString(hostileNames[0]))
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			if match[1] != "data:," && files[path.Join(path.Dir(name), match[1])] == nil {
				t.Errorf("%s refers to %s, which is no file", name, match[1])
			}
		}
	}
	if titles == 0 {
		t.Error("no page shows the title")
	}
}

// A twin takes its name from its Markdown, so it could take a page's place.
func TestNoTwoOutputsShareAFile(t *testing.T) {
	t.Parallel()
	h := hostileHome(t)
	h.run("run")
	owners := map[string]string{}
	for name, entry := range output.ReadManifest(storedir.Dir(h.storePath(""))) {
		for file := range entry.Sizes {
			if other, isTaken := owners[file]; isTaken {
				t.Errorf("%s and %s both write %s", name, other, file)
			}
			owners[file] = name
		}
	}
	expect(t, "the owner of the agents' twin", owners["reports/agents.html"], "agents")
}

func TestRedactedCopyHasTheNumbersAndNoNames(t *testing.T) {
	t.Parallel()
	h := hostileHome(t)
	out := h.path("to-share")
	// It takes the place of a copy with the real names.
	h.run("report", "--out", out)
	plain := h.files(out)
	h.check(os.Remove(h.storePath("outputs.json")))
	h.run("report", "--redact", "--out", out)
	redacted := h.files(out)
	expect(t, "files", len(redacted), len(plain))
	const dataFile = "assets/dataset.js"
	want := readPageData(h, plain[dataFile])
	if len(want.Stretches.Start) == 0 || slices.Max(want.Usage.OutputCost) == 0 {
		t.Fatal("the plain copy has no time or no cost")
	}
	expect(t, "the amounts", readPageData(h, redacted[dataFile]), want)
	agentFigures := regexp.MustCompile(`<data [^>]+>`)
	expect(t, "the agents' figures", len(agentFigures.FindAll(redacted["roster.html"], -1)), len(agentFigures.FindAll(plain["roster.html"], -1)))
	secrets := regexp.MustCompile(`(?i)` + private + `|/src/|testbox|tracker|ses_[0-9a-f]|[0-9a-f]{8}-[0-9a-f]{4}-|` + regexp.QuoteMeta(h.dir))
	for name, data := range redacted {
		if found := secrets.Find(append(data, name...)); found != nil {
			t.Errorf("%s has %q", name, found)
		}
	}
	if !secrets.Match(plain[dataFile]) || !strings.Contains(string(redacted[dataFile]), "claude-sonnet-5-6") {
		t.Error("the plain copy needs the names, and the redacted one the models")
	}
}

func TestBuildGraphsReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	h := hostileHome(t)
	const older = "2020-01-01T00-00-00-000Z-lineage-full.html"
	h.write("Desktop/session-graphs/"+older, []byte("written by another program"))
	names := func() (names map[string]string) {
		names = map[string]string{}
		for name, data := range h.files(h.path("Desktop/session-graphs")) {
			if stamp := name[:24]; name != older {
				names[name[25:]] += strings.ReplaceAll(string(regexp.MustCompile(`<title>.*</title>`).Find(data)), stamp, "STAMP")
			}
		}
		return names
	}
	want := map[string]string{
		"lineage-full.html": "<title>STAMP — Lineage Full</title>", "lineage-focused.html": "<title>STAMP — Lineage Focused</title>",
		"timeline-projects.html": "<title>STAMP — Timeline Projects</title>", "timeline-sessions.html": "<title>STAMP — Timeline Sessions</title>",
	}
	h.run("build-graphs", "--include-data")
	withData := names()
	for name := range strings.FieldsSeq("lineage-full.json lineage-full.mmd lineage-full.md lineage-focused.mmd timeline-projects.json timeline-sessions.json temporal-inventory.json") {
		if _, exists := withData[name]; !exists {
			t.Errorf("%s is missing", name)
		}
	}
	h.run("build-graphs", "--snapshot")
	expect(t, "files after a second call", names(), want)
	expect(t, "the other program's file", string(h.files(h.path("Desktop/session-graphs"))[older]), "written by another program")
}

func BenchmarkPages(b *testing.B) {
	h := homeIn(b, b.TempDir())
	_, err := fixtures.WriteDemo(h.dir, time.Now())
	h.check(err)
	h.run("report")
	for b.Loop() {
		h.check(os.Remove(h.storePath("reports/index.html")))
		h.run("report")
	}
}
