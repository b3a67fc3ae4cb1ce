//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

const mermaidVersion = "11.17.2"

// mermaidPage fetches the mermaid package into a folder of the test's, and gives a page that loads it
// with its default settings. The package's bundle holds its dependencies, so the version pins them too.
func mermaidPage(t *testing.T) string {
	h := newTestHome(t)
	for _, args := range [][]string{
		{"npm", "pack", "--silent", "--prefer-offline", "mermaid@" + mermaidVersion},
		{"tar", "-xzf", "mermaid-" + mermaidVersion + ".tgz", "package/dist/mermaid.min.js"},
	} {
		command := exec.Command(args[0], args[1:]...)
		command.Dir, command.Stderr = h.dir, os.Stderr
		if err := command.Run(); err != nil {
			t.Fatalf("%v: %v", args, err)
		}
	}
	h.write("index.html", []byte(`<!doctype html><meta charset="utf-8"><script src="package/dist/mermaid.min.js"></script><body><div id="out"></div>`))
	return h.path("index.html")
}

// charts returns every Mermaid chart below a home, in files of its own or in Markdown, with a file that has it.
func (h *testHome) charts() map[string]string {
	charts := map[string]string{}
	for name, data := range h.files(h.dir) {
		switch filepath.Ext(name) {
		case ".mmd":
			charts[string(data)] = name
		case ".md":
			for _, fence := range regexp.MustCompile("(?s)```mermaid\n(.*?\n)```").FindAllSubmatch(data, -1) {
				charts[string(fence[1])] = name
			}
		}
	}
	return charts
}

type drawnChart struct {
	Error, Text  string
	Edges, Nodes int
	IsInjected   bool
}

func drawChart(b *browser, chart string) drawnChart {
	quoted, _ := json.Marshal(chart) // A string always encodes.
	return evaluate[drawnChart](b, `mermaid.render("chart", `+string(quoted)+`).then(({ svg }) => {
		out.innerHTML = svg;
		const count = (selector) => out.querySelectorAll(selector).length;
		return { Text: out.textContent, Edges: count(".flowchart-link"), Nodes: count(".node"), IsInjected: count("img, script, a") > 0 || !!window.broken };
	}, (error) => ({ Error: String(error) }))`)
}

func TestE2EMermaidDrawsEveryChart(t *testing.T) {
	b := newBrowser(t)
	b.open(mermaidPage(t))
	// Mermaid's limits are in force, or the rest would prove nothing.
	if tooLarge := drawChart(b, "flowchart LR\n"+strings.Repeat("a --> b\n", 502)); tooLarge.Error == "" {
		t.Fatal("Mermaid drew more than 500 edges")
	}
	hostile, empty, large := hostileHome(t), newTestHome(t), newTestHome(t)
	large.write(".pi/agent/relocations.jsonl", longChainOfMoves(510))
	arrow, shown := regexp.MustCompile(`(?m)^\s*\w+ (-->|-\.->)`), ""
	for _, h := range []*testHome{hostile, empty, large} {
		h.run("run")
		if h != large {
			h.run("build-graphs", "--include-data", "--all-starts")
		}
		edges := 0
		for chart, name := range h.charts() {
			drawn := drawChart(b, chart)
			if want := len(arrow.FindAllString(chart, -1)); drawn.Error != "" || drawn.IsInjected || drawn.Nodes == 0 || drawn.Edges != want {
				t.Errorf("%s: %d of %d edges, injected %v, %s", name, drawn.Edges, want, drawn.IsInjected, drawn.Error)
			}
			edges, shown = edges+drawn.Edges, shown+drawn.Text
		}
		if h == large {
			expect(t, "edges in all parts", edges, 510)
		}
	}
	for _, name := range []string{hostileNames[0], hostileNames[1], hostileNames[3], hostileNames[5]} {
		if !strings.Contains(shown, private+name) {
			t.Errorf("no chart shows %q", name)
		}
	}
}

// longChainOfMoves is a manifest that makes one family too large for one chart.
func longChainOfMoves(count int) (manifest []byte) {
	for i := range count {
		manifest = fmt.Appendf(manifest, `{"ts":"2026-01-01T%02d:%02d:00Z","fromCwd":"/a","toCwd":"/a","sourceSession":"/s/%d.jsonl","destinationSession":"/s/%d.jsonl"}`+"\n",
			i/60, i%60, i, i+1)
	}
	return manifest
}
