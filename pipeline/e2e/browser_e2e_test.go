//go:build e2e

package e2e

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"slices"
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

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
}

// evaluate gives the value of an expression, after the page has had a frame to draw in.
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
	at := evaluate[[2]float64](b, `((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2]; })(document.querySelector('`+selector+`'))`)
	b.do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
}
