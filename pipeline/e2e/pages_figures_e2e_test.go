//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"astore/fixtures"
	"astore/reports/answers"
	"astore/reports/quota"
	"astore/reports/render"
)

// demoHome is the demo's home with groups and people, in a zone whose days do not begin on a full hour of UTC.
func demoHome(t *testing.T) (h *testHome, daysAgo func(int) string) {
	h = newTestHome(t)
	h.env["ASTORE_TZ"] = "Asia/Kolkata"
	h.env["ASTORE_IDLE"] = "10m"
	_, err := fixtures.WriteDemo(h.dir, time.Now())
	h.check(err)
	h.write(".config/astore/config.yaml", []byte("groups:\n  shop: ['*shop*', '*storefront*']\npeople:\n  me: [testbox]\n"))
	h.run("report")
	zone, err := time.LoadLocation(h.env["ASTORE_TZ"])
	h.check(err)
	return h, func(days int) string { return time.Now().In(zone).AddDate(0, 0, -days).Format(time.DateOnly) }
}

type listedFigures struct {
	Key string
	answers.Figures
}

type listAnswer struct {
	Rows  []listedFigures
	Total answers.Figures
}

// shownFigure is an element with an exact value.
type shownFigure struct {
	Value float64
	Text  string
}

// expectFigures compares the figures within an element with the prompt's, both exactly and as text.
// Those that are named must be there.
func (b *browser) expectFigures(what, selector string, want answers.Figures, names ...string) {
	b.t.Helper()
	shown := evaluate[map[string]shownFigure](b, `Object.fromEntries([...document.querySelector(`+strconv.Quote(selector)+`)
		.querySelectorAll("data")].map((e) => [e.className, {Value: Number(e.value), Text: e.textContent}]))`)
	wanted := map[string]shownFigure{
		"cost":          {Value: want.KnownCost(), Text: want.CostCell().Text},
		"active":        {Value: want.ActiveSeconds, Text: want.ActiveCell().Text},
		"agent":         {Value: want.AgentSeconds, Text: want.AgentCell().Text},
		"tokens":        {Value: float64(want.KnownTokens()), Text: render.ShortCount(want.KnownTokens())},
		"sessions":      {Value: float64(want.Sessions), Text: render.Count(want.Sessions)},
		"cacheMisses":   {Value: float64(want.CacheMisses), Text: render.Count(want.CacheMisses)},
		"cacheMissCost": {Value: want.CacheMissCost, Text: render.Dollars(want.CacheMissCost)},
	}
	for _, name := range names {
		got, isShown := shown[name]
		if !isShown || math.Abs(got.Value-wanted[name].Value) > 1e-6 || got.Text != wanted[name].Text {
			b.t.Errorf("%s: %s is %v on the page, and %v at the prompt", what, name, got, wanted[name])
		}
	}
}

var headlineFigures = []string{"cost", "active", "agent", "tokens", "sessions"}

func cardNamed(title string) string { return `.card[aria-label="` + title + `"]` }

func TestE2EPagesOfTheDemo(t *testing.T) {
	h, daysAgo := demoHome(t)
	b := newBrowser(t)
	t.Run("figures equal the prompt's", func(t *testing.T) { checkFigures(h, b.within(t), daysAgo) })
	t.Run("the address holds the view", func(t *testing.T) { checkAddress(h, b.within(t), daysAgo) })
	t.Run("a bar leads to its cause", func(t *testing.T) { checkWayToASession(h, b.within(t)) })
	t.Run("limits and the digest", func(t *testing.T) { checkThePresent(h, b.within(t)) })
	t.Run("every mark leads to sessions", func(t *testing.T) { checkEveryKindOfLink(h, b.within(t)) })
}

func checkFigures(h *testHome, b *browser, daysAgo func(int) string) {
	dearest := func(by string) string { return ask[listAnswer](h, "usage", "--by", by, "--no-refresh").Rows[0].Key }
	project := dearest("project")
	for _, c := range []struct {
		period, since, until string
		where                url.Values
	}{
		{period: "all"},
		{since: daysAgo(29)},
		{period: "7", since: daysAgo(6), where: url.Values{"provider": {"claude"}}},
		{period: "90", since: daysAgo(89), where: url.Values{"model": {dearest("model")}, "project": {project}}},
		{since: daysAgo(70), until: daysAgo(33), where: url.Values{"group": {"shop"}, "person": {"me"}}},
		{since: daysAgo(100), until: daysAgo(10), where: url.Values{"group": {""}, "provider": {"codex"}}},
		{period: "all", where: url.Values{"agent-type": {"Explore"}}},
	} {
		address := c.where.Encode() + "&period=" + c.period
		args := []string{"projects", "--no-refresh", "--limit", "0"}
		if c.since != "" {
			args = append(args, "--since", c.since)
		}
		if c.until != "" {
			args = append(args, "--until", c.until)
			address += "&from=" + c.since + "&to=" + c.until
		}
		for name := range c.where {
			args = append(args, "--where", name+"="+c.where.Get(name))
		}
		want := ask[listAnswer](h, args...)
		if want.Total.KnownCost() == 0 {
			b.t.Fatalf("%v selects nothing", args)
		}
		b.open(h.storePath("reports/index.html#" + address))
		b.expectFigures(address, ".figures", want.Total, headlineFigures...)
		b.expectFigures(address, cardNamed("The cache"), want.Total, "cacheMisses", "cacheMissCost")
		kinds := want.Total.CostByKind
		b.shows(cardNamed("Cost by kind of token"), render.Dollars(kinds.Output), render.Dollars(kinds.CacheRead))
		caveats := evaluate[string](b, `document.querySelector(".figure:first-child .warning")?.ariaLabel ?? ""`)
		expect(b.t, address+": caveats", caveats, strings.Join(want.Total.CostCaveats(), " "))

		b.open(h.storePath("reports/projects.html#" + address))
		expect(b.t, address+": projects", len(b.texts(".card:first-child tbody tr")), len(want.Rows))
		for _, row := range want.Rows {
			selector := fmt.Sprintf(`tr:has(a[href$="project=%s"], a[href*="project=%[1]s&"])`, url.QueryEscape(row.Key))
			b.expectFigures(address+" "+row.Key, selector, row.Figures, "active", "sessions")
		}
	}
}

func checkAddress(h *testHome, b *browser, daysAgo func(int) string) {
	const cost = ".figures .cost"
	b.open(h.storePath("reports/index.html"))
	unfiltered := b.text(cost)
	b.choose("[name=provider]", "codex")
	b.await("the client is in the address", `location.hash.includes("provider=codex") && document.querySelector("select.set")`)
	b.choose("[name=to]", daysAgo(12))
	b.await("the range is shown", `document.querySelector(".past")`)
	b.shows(".heading", "It ended 12 days ago.")
	want := ask[listAnswer](h, "projects", "--provider", "codex", "--since", daysAgo(29), "--until", daysAgo(12)).Total
	b.expectFigures("a range", ".figures", want, headlineFigures...)
	b.do(chromedp.Reload())
	b.expectFigures("after a reload", ".figures", want, headlineFigures...)

	b.click(`.top a[href^="sessions.html"]`)
	b.awaitHeading("Sessions")
	b.shows(".card h2", render.Plural(want.Sessions, "session"))
	evaluate[bool](b, `setTimeout(() => history.go(-3), 100), true`)
	b.await("Back undoes the filters", `location.hash === "" && document.querySelector("`+cost+`")?.innerText === "`+unfiltered+`"`)
	b.holds("the menu follows", `document.querySelector("[name=provider]").selectedOptions[0].text === "All clients"`)
}

func checkWayToASession(h *testHome, b *browser) {
	days := ask[listAnswer](h, "usage", "--by", "day").Rows
	day := slices.MaxFunc(days, func(x, y listedFigures) int { return int(math.Copysign(1, x.KnownCost()-y.KnownCost())) })
	date, err := time.Parse(time.DateOnly, day.Key)
	h.check(err)
	b.open(h.storePath("reports/index.html#period=all"))
	b.shows(cardNamed("Week by week"), "The dearest day was "+date.Format("Mon 2 Jan 2006")+", at "+day.CostCell().Text)

	monday := date.AddDate(0, 0, -(int(date.Weekday())+6)%7).Format(time.DateOnly)
	week := evaluate[string](b, `[...document.querySelectorAll(".plot a")].map((a) => a.getAttribute("href"))
		.find((href) => href.split("to=")[1] >= "`+monday+`")`)
	b.click(`.plot a[href="` + week + `"]`)
	// The first or the last week may have only that day.
	if oneDay := "#from=" + day.Key + "&to=" + day.Key; week != oneDay {
		b.await("a week has days", `document.querySelector('`+cardNamed("Day by day")+`')`)
		b.click(`.plot a[href="` + oneDay + `"]`)
	}
	b.awaitHeading(date.Format("Mon 2 Jan 2006"))
	onThatDay := ask[listAnswer](h, "sessions", "--since", day.Key, "--until", day.Key, "--sort", "cost")
	b.expectFigures("the day", ".figures", onThatDay.Total, headlineFigures...)
	row := cardNamed("The day's sessions") + " tbody tr"
	b.expectFigures("its dearest session", row, onThatDay.Rows[0].Figures, "cost", "active", "tokens")

	b.click(row + " .of-tokens")
	b.await("a session", `location.pathname.endsWith("session.html") && document.querySelector(".figures")`)
	id := onThatDay.Rows[0].Key
	b.shows(".heading", id)
	all := ask[listAnswer](h, "sessions", "--limit", "0").Rows
	whole := all[slices.IndexFunc(all, func(row listedFigures) bool { return row.Key == id })]
	b.expectFigures("the session", ".figures", whole.Figures, "cost", "active", "tokens")
	b.shows("main", "Context", "Resume", "Models", "Tools", "The cache")

	delegating := all[slices.IndexFunc(all, func(row listedFigures) bool { return row.Subagents > 1 && row.Subagents < 7 })]
	b.open(h.storePath("reports/session.html#id=" + delegating.Key))
	expect(b.t, "sub-agents", len(b.texts(cardNamed("Sub-agents")+" tbody tr")), delegating.Subagents)
}

// checkEveryKindOfLink follows a mark or row of each card, to some of the period's sessions.
func checkEveryKindOfLink(h *testHome, b *browser) {
	project := ask[listAnswer](h, "usage", "--by", "project").Rows[0].Key
	overview := h.storePath("reports/index.html#period=all&project=" + url.QueryEscape(project))
	b.open(overview)
	b.holds("every mark and row is a link", `[...document.querySelectorAll(".chart [data-tip]")].every((e) => e.hasAttribute("href")) &&
		[...document.querySelectorAll("tbody tr, .parts li")].every((row) => row.querySelector("a[href]"))`)
	all := evaluate[int](b, `Number(document.querySelector(".figures .sessions").value)`)
	var addresses []string
	for _, selector := range []string{
		cardNamed("Hours of the week") + " a:has(.h4)", cardNamed("Parallel agents") + ` a[href$="parallel=1"]`,
		cardNamed("Session length") + " a", cardNamed("The cache") + " a", cardNamed("Tools") + " tr:last-child a",
	} {
		addresses = append(addresses, evaluate[string](b, `document.querySelector(`+strconv.Quote(selector)+`).getAttribute("href")`))
	}
	for _, address := range addresses {
		b.open(h.storePath("reports") + "/" + address)
		found := evaluate[int](b, `parseInt(document.querySelector(".card h2").innerText)`)
		if found == 0 || found >= all {
			b.t.Errorf("%s lists %d of %d sessions", address, found, all)
		}
	}

	b.open(h.storePath("reports/sessions.html"))
	b.click("th.of-active button")
	b.do(chromedp.Reload())
	times := evaluate[[]float64](b, `[...document.querySelectorAll("td .active")].map((e) => -e.value)`)
	if len(times) < 20 || !slices.IsSorted(times) {
		b.t.Errorf("the sessions are not sorted by time: %v", times)
	}
}

func checkThePresent(h *testHome, b *browser) {
	week := ask[listAnswer](h, "projects", "--since", "7d").Total
	b.open(h.storePath("reports/index.html"))
	b.shows(cardNamed("The last seven days"), week.CostCell().Text, "Read the digest")
	b.choose("[name=provider]", "codex")
	b.await("a filter hides what it cannot govern", `!document.querySelector('`+cardNamed("The last seven days")+`')`)

	limits := ask[quota.Limits](h, "limits", "--limit", "0")
	open := limits.Limits[slices.IndexFunc(limits.Limits, func(w quota.Window) bool { return !w.Expired })]
	b.open(h.storePath("reports/limits.html"))
	b.shows(cardNamed(open.Name()), render.Percent(open.UsedPercent), open.Projects[0].Name)
	expect(b.t, "limit hits", len(b.texts(cardNamed("Limit hits")+" tbody tr")), len(limits.Lockouts))
	b.click(cardNamed("Limit hits") + " td a")
	b.await("a hit leads to its day", `document.querySelector("select.set") && document.querySelector(".lanes")`)
}
