package site

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/answers"
	"astore/transform/ledger"
	"astore/transform/totals"
)

func block(start string, length time.Duration) totals.Block {
	at, _ := record.ParseTime([]byte(start))
	return totals.Block{Start: at, End: at + record.Time(length.Milliseconds())}
}

func TestByConcurrency(t *testing.T) {
	got := byConcurrency([]totals.Block{
		block("2026-03-02T09:00:00Z", time.Hour),
		block("2026-03-02T09:30:00Z", time.Hour),
		block("2026-03-02T09:40:00Z", 5*time.Minute),
		block("2026-03-02T10:30:00Z", 10*time.Minute), // It only touches the second.
	})
	if want := []time.Duration{70 * time.Minute, 25 * time.Minute, 5 * time.Minute}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestByHourOfWeekFollowsTheClock(t *testing.T) {
	const sunday = 6 * 24
	for name, c := range map[string]struct {
		block totals.Block
		want  map[int]time.Duration
	}{
		"Asia/Kolkata": {
			block: block("2026-03-01T18:00:00Z", time.Hour),
			want:  map[int]time.Duration{sunday + 23: 30 * time.Minute, 0: 30 * time.Minute},
		},
		// The hour from two comes twice.
		"Europe/Paris": {
			block: block("2026-10-25T00:00:00Z", 150*time.Minute),
			want:  map[int]time.Duration{sunday + 2: 2 * time.Hour, sunday + 3: 30 * time.Minute},
		},
	} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for hour, got := range byHourOfWeek([]totals.Block{c.block}, zone) {
			if got != c.want[hour] {
				t.Errorf("%s: hour %d has %v, want %v", name, hour, got, c.want[hour])
			}
		}
	}
}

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

func TestPagesAreBoundedAndKeepTheLatestProject(t *testing.T) {
	const count = 5000
	l := &ledger.Ledger{}
	for i := range count {
		// The later a project, the smaller.
		key, start := fmt.Sprint("/src/p", i), record.Time(1.7e12)+record.Time(i)*3_600_000
		credit := ledger.Attribution{Session: ledger.SessionNo(i), Dimensions: ledger.DimensionsNo(i), Time: start + record.Time(count-i)*100}
		l.Projects = append(l.Projects, ledger.Project{Key: key, Name: key})
		l.Dimensions = append(l.Dimensions, ledger.Dimensions{Project: key})
		l.Sessions = append(l.Sessions, ledger.Session{ID: key, Project: key, Dimensions: credit.Dimensions, Start: start, End: credit.Time})
		l.Intervals = append(l.Intervals, ledger.Interval{Attribution: credit, Start: start})
	}
	files := map[string]string{}
	if err := Write(&output.Inputs{Ledger: l, Zone: time.UTC, Idle: time.Hour, Now: time.Now()}, Options{}, collect(files)); err != nil {
		t.Fatal(err)
	}
	list := files["projects.html"]
	if len(files) > maxProjectPages+15 || !strings.Contains(list, "Only the 100 largest and latest have a page") {
		t.Errorf("%d files, or no word of the bound", len(files))
	}
	if !strings.Contains(list, ">/src/p0</a>") || !strings.Contains(list, ">/src/p4999</a>") || !strings.Contains(list, ">/src/p2500<small>") {
		t.Error("the largest and the latest project need a link, and the others a row")
	}
}

func TestPagesCountSessionsAndWordCaveatsAsThePromptDoes(t *testing.T) {
	now := time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)
	l := &ledger.Ledger{}
	l.Projects = []ledger.Project{{Key: "shop", Name: "shop"}}
	l.Dimensions = []ledger.Dimensions{{Project: "shop", Model: "home-made"}}
	addSession := func(id, top string, daysAgo ...int) {
		session := ledger.Session{ID: id, Top: top, IsSubagent: id != top, Provider: "pi", Project: "shop", HasUsage: true}
		for _, days := range daysAgo {
			var usage ledger.Usage
			usage.Session = ledger.SessionNo(len(l.Sessions))
			usage.Time = record.TimeOf(now.AddDate(0, 0, -days))
			usage.Input = 10
			usage.WholeSession = true
			l.Usage = append(l.Usage, usage)
			session.Start = record.Earliest(session.Start, usage.Time)
		}
		l.Sessions = append(l.Sessions, session)
	}
	addSession("resumed", "resumed", 60, 1)
	addSession("helper", "resumed", 1)
	addSession("older", "older", 20)
	addSession("never read", "never read")
	in := &output.Inputs{Ledger: l, Zone: time.UTC, Idle: time.Hour, Now: now}
	files := map[string]string{}
	if err := Write(in, Options{}, collect(files)); err != nil {
		t.Fatal(err)
	}
	prompt := answers.NewProjectList(l, in.Query(), "time").Total
	if prompt.Sessions != 2 || prompt.Subagents != 1 {
		t.Fatalf("the prompt has %d sessions and %d sub-agents", prompt.Sessions, prompt.Subagents)
	}

	projectPage := ProjectsFolder + "/" + record.PublicID("project", "shop") + ".html"
	sessionCount := regexp.MustCompile(`class="sessions" value="(\d+)"`)
	for name, want := range map[string][]string{
		"index.html":    {"1", "2", "2", "2", "2"}, // 7, 30 and 90 days, all time, and the project's row.
		"projects.html": {"2"},
		"roster.html":   {"2"},
		projectPage:     {"2"},
	} {
		var got []string
		for _, match := range sessionCount.FindAllStringSubmatch(files[name], -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s counts %v sessions, want %v", name, got, want)
		}
	}
	caveats := prompt.CostCaveats()
	if len(caveats) != 2 {
		t.Fatalf("the prompt's caveats are %q", caveats)
	}
	for _, text := range append(caveats, "2 sessions with 1 sub-agent in 1 project") {
		if !strings.Contains(files["index.html"], string(escape(text))) {
			t.Errorf("the overview lacks %q", text)
		}
	}
}
