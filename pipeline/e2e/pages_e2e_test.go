//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"astore/fixtures"
)

const shownTip = `(document.querySelector("#tip:not([hidden])")?.innerText ?? "")`

// largeHome has 3,000 sessions in 40 folders. One in thirty has the title "Needle".
func largeHome(t *testing.T) *testHome {
	h := newTestHome(t)
	home, start := fixtures.NewHome(h.dir, 11), time.Now().AddDate(0, 0, -502)
	for i := range 1500 {
		setting := fixtures.Setting{Provider: []string{"pi", "claude"}[i%2], Cwd: fmt.Sprint("/src/p", i%40)}
		fork := home.Start(setting, start.Add(time.Duration(i)*8*time.Hour)).Turn(1).Save().Fork(time.Minute).Turn(1)
		if i%15 == 0 {
			fork.Name("Needle")
		}
		fork.Save()
	}
	h.check(home.Err())
	return h
}

// Every page draws offline, and people's text does nothing.
func TestE2EEveryPageIsHarmlessAndFitsAPhone(t *testing.T) {
	h, b := hostileHome(t), newBrowser(t)
	h.run("run")
	h.run("build-graphs")
	h.run("report", "--redact", "--out", h.path("to-share"))
	b.do(chromedp.EmulateViewport(360, 800))
	shown := ""
	var pages []string
	for name := range h.files(h.dir) {
		if filepath.Ext(name) != ".html" {
			continue
		}
		pages = append(pages, h.path(name))
	}
	for _, top := range []string{h.storePath("reports") + "/", h.path("to-share") + "/"} {
		b.open(top + "sessions.html")
		pages = append(pages, top+evaluate[string](b, `document.querySelector("td a").getAttribute("href")`))
		b.open(top + "projects.html")
		pages = append(pages, top+evaluate[string](b, `document.querySelector("td a").getAttribute("href")`))
	}
	for _, page := range pages {
		b.open(page)
		b.holds("nothing was injected", `!window.broken && !document.querySelector("img, a[href^=http]")`)
		b.holds("it is styled", `getComputedStyle(document.body).fontSize === "14px" && document.querySelector("h1")`)
		b.holds("it fits", `document.documentElement.scrollWidth <= innerWidth`)
		b.holds("a graph is drawn", `!document.querySelector(".stage") || document.querySelectorAll(".stage [data-tip]").length > 5`)
		shown += evaluate[string](b, `document.body.innerText`)
	}
	for _, name := range []string{hostileNames[0], hostileNames[1], hostileNames[3], `two\n# lines`, `\x1b[31mred`} {
		if !strings.Contains(shown, private+name) {
			t.Errorf("no page shows %q", name)
		}
	}
	b.open(h.storePath("reports/lineage-full.html"))
	b.do(chromedp.SendKeys("#filter", "onerror"))
	b.point(".node")
	b.holds("details are text", shownTip+`.includes(`+strconv.Quote(hostileNames[0])+`) && !window.broken`)
}

func TestE2EOverviewByKeyboardInLightAndDark(t *testing.T) {
	h, b := hostileHome(t), newBrowser(t)
	h.run("report")
	b.open(h.storePath("reports/index.html"))
	for tabs := 0; evaluate[string](b, `document.activeElement.innerText`) != "All time"; tabs++ {
		if b.do(chromedp.KeyEvent(kb.Tab)); tabs > 15 {
			t.Fatal("Tab does not reach the periods")
		}
	}
	b.do(chromedp.KeyEvent(kb.Enter))
	b.await("Enter chooses a period", `document.activeElement.ariaCurrent === "true"`)
	b.do(chromedp.Focus(".chart"))
	evaluate[bool](b, "true") // A chart that scrolls into view hides the tip.
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	day, _, _ := strings.Cut(evaluate[string](b, shownTip), ":")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.awaitHeading(day)

	for scheme, comparison := range map[string]string{"light": "> 200", "dark": "< 50"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		h.check(err)
		b.holds(scheme, `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] `+comparison)
	}
}

func TestE2EGraphsAtThreeThousandSessions(t *testing.T) {
	h, b := largeHome(t), newBrowser(t)
	h.run("report")
	const count, stage = `document.querySelector("#count").value`, `document.querySelector(".stage")`
	for name, mark := range map[string]string{
		"lineage-full": ".node", "lineage-focused": ".node", "timeline-projects": ".block", "timeline-sessions": ".block",
	} {
		b.open(h.storePath("reports/" + name + ".html"))
		expect(t, name, evaluate[string](b, count), "3,000 of 3,000 sessions")
		b.holds("a legend", `/claude[^]*fork/.test(document.querySelector(".legend").innerText)`)
		b.holds("legible text", `[...document.querySelectorAll(".stage text")].every((e) => e.getBoundingClientRect().height >= 10)`)
		b.holds("no labels overlap", `((all) => all.length > 8 && all.every((a) => all.every((o) => a === o ||
			a.right <= o.left || o.right <= a.left || a.bottom <= o.top || o.bottom <= a.top)))(
			[...document.querySelectorAll(".stage .title")].map((e) => e.getBoundingClientRect()))`)
		b.point(".stage " + mark)
		b.holds("details on hover", shownTip+`.includes("Active: ")`)

		// A tip must not go on describing what has scrolled away.
		evaluate[int](b, stage+`.scrollTop = 1e7`)
		b.holds("no stale details", `((tip) => !tip || document.querySelector(".stage .current")?.tip().filter(Boolean).join("\n") === tip)(`+shownTip+`)`)
		b.holds("the end is drawn", stage+`.scrollTop > 0 && document.querySelector(".stage `+mark+`")`)
		area := stage + `.scrollWidth * ` + stage + `.scrollHeight`
		before := evaluate[string](b, `String(`+area+`)`)
		b.do(chromedp.Focus(".stage"), chromedp.KeyEvent("+"))
		b.holds("zoom", area+` > 1.3 * `+before)
		b.do(chromedp.Click("#reset"), chromedp.SendKeys("#filter", "needle"))
		expect(t, name+" filtered", evaluate[string](b, count), "100 of 3,000 sessions")
		b.do(chromedp.Focus(".stage"), chromedp.KeyEvent("n"))
		b.holds("details by keyboard", shownTip)
	}

	// The list begins with a part of its rows, and shows the rest on request.
	b.open(h.storePath("reports/sessions.html#period=all&q=needle&sort=start"))
	b.click(".more")
	expect(t, "rows found", len(b.texts("tbody tr")), 100)
	b.holds("nothing is left", `document.querySelector(".more").hidden`)
}
