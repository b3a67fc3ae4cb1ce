//go:build e2e

package e2e

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// browser is a tab of headless Chromium. Its test fails if a page logs an error or asks a network for anything.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Fatalf("none of %v is on PATH", names)
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(names[at]), chromedp.Env("HOME="+t.TempDir()), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	limited, stop := context.WithTimeout(context.Background(), 8*time.Minute)
	allocator, release := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &browser{t, ctx}
	var watchers sync.WaitGroup
	t.Cleanup(func() { closeTab(); release(); stop(); watchers.Wait() })
	b.do(chromedp.EmulateViewport(1280, 900))
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Type == "error") {
				t.Errorf("the page logged: %s", message)
			}
		}
	})
	watchers.Go(func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(event.Request.URL, "file:") && !strings.HasPrefix(event.Request.URL, "data:") {
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// open loads a page afresh. What follows a # in the path is the address's fragment.
func (b *browser) open(path string) {
	b.t.Helper()
	path, fragment, _ := strings.Cut(path, "#")
	b.do(chromedp.Navigate("about:blank"))
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String() + "#" + fragment))
	b.await("the page is drawn", `!document.querySelector("[aria-busy=true]")`)
}

// await waits until an expression is true, also across a change of page.
func (b *browser) await(what, expression string) {
	b.t.Helper()
	const patience = time.Minute
	for began := time.Now(); time.Since(began) < patience; time.Sleep(50 * time.Millisecond) {
		// An error may only mean that the page is being replaced.
		isTrue, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if err == nil && isTrue {
			return
		}
	}
	b.t.Fatalf("%s: never true in %s: %s", what, evaluate[string](b, "location.href"), expression)
}

// awaitHeading waits until a page with a heading is drawn.
func (b *browser) awaitHeading(heading string) {
	b.t.Helper()
	b.await(heading, `document.querySelector("h1")?.innerText === `+strconv.Quote(heading)+
		` && document.readyState === "complete" && !document.querySelector("[aria-busy=true]")`)
}

// text returns what an element shows.
func (b *browser) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(`+strconv.Quote(selector)+`).innerText`)
}

// texts returns the text of every element that a selector matches.
func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map((e) => e.textContent)`)
}

// shows fails the test unless an element's text has each of some parts.
func (b *browser) shows(selector string, parts ...string) {
	b.t.Helper()
	text := b.text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Errorf("%s lacks %q: %.600s", selector, part, text)
		}
	}
}

// evaluate returns the value of an expression, after the page has had a frame to draw in.
func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](
		"new Promise((go) => requestAnimationFrame(() => setTimeout(go))).then(async () => ("+expression+"))", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%.200s: %v", expression, err)
	}
	return value
}

// holds fails the test unless an expression is true.
func (b *browser) holds(what, expression string) {
	b.t.Helper()
	if !evaluate[bool](b, "Boolean("+expression+")") {
		b.t.Errorf("%s: not true in %s: %s", what, evaluate[string](b, "location.pathname"), expression)
	}
}

// point moves the mouse to the middle of an element.
func (b *browser) point(selector string) {
	b.t.Helper()
	at := b.middleOf(selector)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
}

// click clicks on the middle of an element, as a mouse does.
func (b *browser) click(selector string) {
	b.t.Helper()
	at := b.middleOf(selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *browser) middleOf(selector string) [2]float64 {
	b.t.Helper()
	element := `document.querySelector(` + strconv.Quote(selector) + `)`
	evaluate[bool](b, element+`.scrollIntoView({block: "nearest"}), true`)
	// A link that wraps has a box for each line.
	return evaluate[[2]float64](b, `((r) => [r.x + r.width / 2, r.y + r.height / 2])(`+element+`.getClientRects()[0])`)
}

// choose sets a menu or a field, as if a person had.
func (b *browser) choose(selector, value string) {
	b.t.Helper()
	evaluate[bool](b, `((e, value) => {
		e.value = [...(e.options ?? [])].find((option) => option.text === value)?.value ?? value;
		return e.dispatchEvent(new Event("change"));
	})(document.querySelector(`+strconv.Quote(selector)+`), `+strconv.Quote(value)+`)`)
}

// within returns the same tab, for a subtest.
func (b *browser) within(t *testing.T) *browser { return &browser{t: t, ctx: b.ctx} }
