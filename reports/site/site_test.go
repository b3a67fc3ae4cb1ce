package site

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/answers"
	"astore/transform/factstest"
	"astore/transform/totals"
)

func TestTextStaysText(t *testing.T) {
	got := format(`<a title="{}">{}{}</a>`, `"'{}`, "<b>&\n\x1b\u202e\xff", markup("<br>"))
	if want := markup(`<a title="&#34;&#39;{}">&lt;b&gt;&amp;\n\x1b\u202e` + "\uFFFD<br></a>"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnknownIsNeverZero(t *testing.T) {
	untimed := totals.TimeSum{SessionsWithoutTimes: 2}
	unbilled := totals.UsageSum{SessionsWithoutUsage: 1}
	unpriced := totals.UsageSum{Tokens: record.Tokens{Input: 5}, Records: 1, UnpricedTokens: 5, UnpricedModels: []string{"home-made"}}
	for want, got := range map[string]markup{
		`>unknown<.*rows have none`:         activeFigure(answers.NewFigures(totals.Overview{Time: untimed})),
		`>unknown<.*without a usage record`: tokensFigure(answers.NewFigures(totals.Overview{Usage: unbilled})),
		`>unpriced<.*home-made`:             costFigure(answers.NewFigures(totals.Overview{Usage: unpriced})),
	} {
		value, caveat, _ := strings.Cut(want, ".*")
		if !strings.Contains(string(got), value) || !strings.Contains(string(got), caveat) {
			t.Errorf("%s does not show %s", got, want)
		}
	}
}

func collect(files map[string]string) output.Files {
	return func(path string, content encode.Content) error {
		var text strings.Builder
		err := content(&text)
		files[path] = text.String()
		return err
	}
}

func TestHTMLCopy(t *testing.T) {
	source := "# Title\n\n<script>alert(1)</script>\n\n| n |\n| --: |\n" + strings.Repeat("| 7 |\n", maxCopyRows+3) +
		"\n## After\n\n```mermaid\nflowchart LR\n```\n"
	files := map[string]string{}
	if err := WithHTMLCopies(collect(files))("a/b.md", encode.Text(source)); err != nil || files["a/b.md"] != source {
		t.Fatal("the Markdown was not passed on:", err)
	}
	page := files["a/b.html"]
	for _, part := range []string{"<title>Title</title>", "has 3 more rows", "<h2>After</h2>", "</code></pre></details>"} {
		if !strings.Contains(page, part) {
			t.Errorf("the copy lacks %s", part)
		}
	}
	if strings.Contains(page, "<script") || strings.Count(page, ">7</td>") != maxCopyRows {
		t.Error("the copy has raw HTML, or the wrong rows")
	}
}

func TestACopyInTheStoreLeadsBackToTheOverview(t *testing.T) {
	for path, want := range map[string]string{"reports/summary": `href="index.html"`, "threads": `href="reports/index.html"`} {
		files := map[string]string{}
		if err := WithHTMLCopies(collect(files))(path+".md", encode.Text("# Title\n")); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(files[path+".html"], want) {
			t.Errorf("%s.html lacks %s", path, want)
		}
	}
}

func TestEveryAssetIsUsed(t *testing.T) {
	entries, err := assets.ReadDir("assets")
	if err != nil {
		t.Fatal(err)
	}
	length := 0
	for _, entry := range entries {
		length += len(joinAssets(entry.Name()))
	}
	if used := len(style()) + len(script()); used != length {
		t.Errorf("the assets have %d bytes, and the pages use %d", length, used)
	}
}

func TestTheFilesDoNotFollowTheSessions(t *testing.T) {
	namesAt := func(sessions int) []string {
		b := factstest.New()
		for i := range sessions {
			b.Session(fmt.Sprint("s", i), fmt.Sprint("/src/p", i)).Say(i).Respond(i+1, 10)
		}
		files := map[string]string{}
		in := &output.Inputs{Ledger: b.Ledger(), Zone: time.UTC, Idle: time.Hour, Now: factstest.Start}
		if err := Write(in, Options{}, collect(files)); err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(maps.Keys(files))
	}
	if few, many := namesAt(0), namesAt(300); !slices.Equal(few, many) {
		t.Errorf("no session gives %v, and many give %v", few, many)
	}
}

// BenchmarkWrite has about the sessions, responses and tool calls of a gigabyte of transcripts.
func BenchmarkWrite(b *testing.B) {
	const sessions, responses, minutesApart = 2700, 45, 40
	facts := factstest.New()
	for i := range sessions {
		session := facts.Session(fmt.Sprint("s", i), fmt.Sprint("/src/p", i%40))
		for response := range responses {
			minute := i*minutesApart + 2*response
			session.Respond(minute, 1000).Call(minute+1, fmt.Sprint("tool", response%6))
		}
	}
	now := factstest.Start.Add(sessions * minutesApart * time.Minute)
	in := &output.Inputs{Ledger: facts.Ledger(), Zone: time.UTC, Idle: time.Hour, Now: now}
	discard := func(_ string, content encode.Content) error { return content(io.Discard) }
	for b.Loop() {
		if err := Write(in, Options{}, discard); err != nil {
			b.Fatal(err)
		}
	}
}
