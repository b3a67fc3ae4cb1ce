//go:build e2e

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"astore/fixtures"
)

var graphNames = []string{"timeline-projects", "timeline-sessions", "lineage-full", "lineage-focused"}

// The cases share a browser, since starting one takes longer than any of them.
func TestE2EPagesOfSmallAndDamagedHomes(t *testing.T) {
	b := newBrowser(t)
	for name, check := range map[string]func(*testing.T, *browser){
		"an empty home":               checkEmptyHome,
		"one session":                 checkOneSession,
		"only a damaged source":       checkDamagedSource,
		"branches and a moved folder": checkResumeCommands,
		"candidates":                  checkCandidates,
		"agents":                      checkAgents,
		"sessions of one minute":      checkNamesakes,
	} {
		t.Run(name, func(t *testing.T) { check(t, b.within(t)) })
	}
}

func yesterday() time.Time { return time.Now().UTC().Truncate(24 * time.Hour).Add(-14 * time.Hour) }

func checkEmptyHome(t *testing.T, b *browser) {
	h := newTestHome(t)
	h.run("report")
	for _, name := range graphNames {
		b.open(h.storePath("reports/" + name + ".html"))
		expect(t, name, b.texts(".stage text"), []string{"There are no sessions yet."})
	}
	b.open(h.storePath("reports/index.html"))
	b.shows("main", "astore demo")

	// A Markdown report has a way back.
	for _, name := range []string{"logical-threads.html", "reports/summary.html"} {
		b.open(h.storePath(name))
		b.click(".back a")
		b.awaitHeading("Overview")
	}
}

func checkOneSession(t *testing.T, b *browser) {
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 1)
	home.Start(fixtures.Setting{Provider: "pi", Cwd: "/src/shop"}, time.Now().AddDate(0, 0, -40)).Turn(1).Save()
	h.run("report")
	for _, name := range graphNames[:3] {
		b.open(h.storePath("reports/" + name + ".html"))
		expect(t, name, b.text("#count"), "1 of 1 session")
	}
	b.open(h.storePath("reports/lineage-focused.html"))
	expect(t, "no edges", b.texts(".stage text"), []string{"No session was forked, moved or delegated."})

	b.open(h.storePath("reports/index.html"))
	b.shows(".heading", "It ends 40 days ago, on the last day with activity.")
	shades := b.texts(cardNamed("Calendar") + " .legend li")
	expect(t, "shades of the calendar", len(shades), 1)
	b.holds("nothing without data", `!/Skills|Groups|People|Sub-agent types|Counted once/.test(document.body.innerText) && !document.querySelector("select")`)
}

func checkDamagedSource(t *testing.T, b *browser) {
	h := newTestHome(t)
	h.write(".claude/projects/p/a.jsonl", []byte("\xff\xfe{\x00}\x00\n\x00"))
	h.run("report")
	b.do(chromedp.EmulateViewport(390, 800))
	defer b.do(chromedp.EmulateViewport(1280, 900))
	b.open(h.storePath("reports/index.html"))
	b.holds("the demo is not suggested", `!document.body.innerText.includes("demo")`)
	b.click("main a")
	b.awaitHeading("Data quality")
	b.shows(".items", "bad_encoding", "Nothing new was read from this file", "save it as UTF-8")
	b.holds("no false comfort", `!/rest of (its|the) file/.test(document.body.innerText)`)
	b.holds("a phone shows the whole cause", `[...document.querySelectorAll(".cause, .effect, .remedy")]
		.filter((e) => e.getBoundingClientRect().right <= innerWidth).length === 3`)
}

func checkResumeCommands(t *testing.T, b *browser) {
	h := newTestHome(t)
	h.write("shop/README", nil)
	home := fixtures.NewHome(h.dir, 1)
	first := home.Start(fixtures.Setting{Provider: "claude", Cwd: h.path("shop")}, yesterday()).Turn(2).Save()
	left := first.Fork(time.Hour).Turn(1).Save()
	right := first.Fork(2 * time.Hour).Turn(1).Save()
	h.run("report")
	page := h.storePath("reports/index.html#project=" + h.path("shop"))
	b.open(page)
	b.shows(cardNamed("What to resume"), "claude --resume "+left.ID, "claude --resume "+right.ID)

	b.click(".command button")
	b.await("the button answers", `document.querySelector(".command button").innerText !== "Copy"`)
	b.await("the button resets", `document.querySelector(".command button").innerText === "Copy"`)

	h.check(os.Rename(h.path("shop"), h.path("store")))
	h.run("report")
	b.open(page)
	b.shows(cardNamed("What to resume"), "its folder "+h.path("shop")+" is gone")
	expect(t, "commands", len(b.texts(".command")), 0)
}

func checkCandidates(t *testing.T, b *browser) {
	h := &projectHome{testHome: newTestHome(t)}
	h.renameHarbor()
	// The user's own home is another, so the command works only if it names this one and its store.
	user := newTestHome(t)
	user.run("report", "--home", h.dir, "--store", h.path("kept"))
	b.open(h.path("kept/reports/quality.html"))
	commands := b.texts(cardNamed("Projects that look like one") + " code")
	if len(commands) != 2 || !strings.Contains(commands[0], " approve-") || !strings.Contains(commands[1], " reject-") {
		t.Fatalf("the commands are %q", commands)
	}
	user.run(strings.Fields(strings.ReplaceAll(commands[1], "'", ""))[1:]...)
	user.run("report", "--home", h.dir, "--store", h.path("kept"))
	b.open(h.path("kept/reports/quality.html"))
	b.holds("the candidate is gone", `!document.body.innerText.includes("look like one")`)
}

func checkAgents(t *testing.T, b *browser) {
	r := newRegistry(t, len(registrySteps))
	home := fixtures.NewHome(r.dir, 1)
	own := home.Start(fixtures.Setting{Provider: "claude", Cwd: "/src/shop"}, yesterday()).Turn(1).Name("Nightly build").Save()
	home.Start(fixtures.Setting{Provider: "claude", Cwd: "/src/shop"}, yesterday()).Turn(1).Name("Other work").Save()
	r.exec(`INSERT INTO durable_agents (id, name, provider, provider_session_id, state, active_run_token, active_owner_pid)
		VALUES ('d', 'nightly', 'claude', ?, 'running', 'x', ?)`, own.ID, deadPID)
	r.run("report")
	b.open(r.storePath("reports/roster.html"))
	expect(t, "the status", b.texts("td .badge"), []string{"process dead"})
	b.shows(".items", "stale_run", "The agent is not at work", "Start it again")
	b.click("td a")
	b.awaitHeading("Sessions")
	expect(t, "its sessions", b.texts("td a"), []string{"Nightly build"})
}

func checkNamesakes(t *testing.T, b *browser) {
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 1)
	home.Start(fixtures.Setting{Provider: "pi", Cwd: "/src/blog"}, yesterday()).Turn(1).Save().Fork(time.Hour).Turn(1).Save()
	var small *fixtures.Session
	for range 5 {
		small = home.Start(fixtures.Setting{Provider: "claude", Cwd: "/tmp/scratch"}, yesterday()).Turn(1).Save()
	}
	h.run("report")
	b.open(h.storePath("reports/sessions.html#provider=claude"))
	expect(t, "names", len(slices.Compact(slices.Sorted(slices.Values(b.texts("td a"))))), 5)
	b.do(chromedp.SendKeys(".card input", small.ID))
	names := b.texts("td a")
	expect(t, "found by the client's id", len(names), 1)

	for _, name := range graphNames[2:] {
		for _, id := range []string{small.ID, strings.TrimPrefix(names[0], "Session ")} {
			b.open(h.storePath("reports/" + name + ".html#filter=" + id))
			expect(t, name+" with "+id, b.text("#count"), "1 of 7 sessions")
		}
	}
	b.click(".node")
	b.awaitHeading(names[0])
}
