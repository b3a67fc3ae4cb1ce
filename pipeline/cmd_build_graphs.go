package pipeline

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/load"
	"astore/reports"
	"astore/reports/graph"
	"astore/reports/site"
)

var buildGraphsCommand = &command{
	name: "build-graphs", group: groupLineage,
	summary: "Write the lineage and timeline graphs as pages that stand alone",
	details: "Their names begin with the time. Each call removes what the call before it wrote in that folder;\n" +
		"rename a file to keep it. The reports of `astore run` have the same four graphs.",
	examples: []string{"astore build-graphs", "astore build-graphs --include-data --all-starts --out graphs"},
	setup: func(flags *pflag.FlagSet) action {
		var options graph.Options
		out := flags.String("out", "", "write into `DIR` (default $AGENT_SESSION_GRAPH_OUTPUT_DIR, or ~/Desktop/session-graphs)")
		withData := flags.Bool("include-data", false, "also write the graphs as JSON, Mermaid and Markdown")
		flags.BoolVar(&options.AllStarts, "all-starts", false, "also show small and temporary sessions that have no edge")
		flags.BoolVar(&options.Unresolved, "include-unresolved", false, "also show edges classified as inferred-unresolved")
		flags.Bool("snapshot", false, "no effect; the names always have the time")
		return func(a *app, _ []string) error { return a.buildGraphs(a.graphFolder(*out), options, *withData) }
	},
}

// graphFolder keeps the graphs of another home off the user's own desktop.
func (a *app) graphFolder(chosen string) string {
	usual := filepath.Join(a.own.Dir, "Desktop", "session-graphs")
	if a.scope.Home.Dir != a.own.Dir {
		usual = a.dir.Path("session-graphs")
	}
	return a.own.Expand(cmp.Or(chosen, a.own.Var("AGENT_SESSION_GRAPH_OUTPUT_DIR"), usual))
}

func (a *app) buildGraphs(dir string, options graph.Options, withData bool) error {
	agentDir := extract.AgentDir(a.scope.Home)
	legacy := filepath.Join(agentDir, "relocations.jsonl")
	inputs := graph.Inputs{
		ManifestPath: legacy, ManifestPaths: []string{legacy, filepath.Join(agentDir, "session-move", "manifests", "relocations.jsonl")},
		OverlayPath: filepath.Join(agentDir, "session-graph", "lineage-overlays.jsonl"), SessionsDir: filepath.Join(agentDir, "sessions"),
	}
	edges := 0
	wrote, err := a.replaceFiles("build-graphs "+dir, func(edition *load.Edition, files load.Files) error {
		stamp := strings.NewReplacer(":", "-", ".", "-").Replace(record.TimeOf(edition.Now).String())
		files = prefixed(filepath.Join(dir, stamp+"-"), files)
		g := graph.New(edition, options)
		edges = len(g.Links)
		if err := site.WriteGraphs(g, stamp, files); err != nil || !withData {
			return err
		}
		return g.WriteData(inputs, files)
	})
	if err != nil {
		return err
	}
	a.say("Wrote the graphs, with %s, to %s", reports.Plural(edges, "edge"), dir)
	for _, path := range wrote {
		a.say("%s", path)
	}
	return nil
}

// replaceFiles brings the store up to date and writes a set of files from it, wherever they lie.
// Of the set that last had the name, it removes the files that are still as they were written.
func (a *app) replaceFiles(name string, write func(*load.Edition, load.Files) error) ([]string, error) {
	lock, err := a.queueForLock()
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	current, err := a.refresh(lock, refresh{isQuestion: true})
	if err != nil {
		return nil, err
	}
	defer current.close()
	ledger, err := a.timedLedger(current.snapshot, nil)
	if err != nil {
		return nil, err
	}
	earlier, press := lock.ReadWritten()[name], a.newPress(lock, current.snapshot)
	defer press.batch.Discard()
	if err := press.stage(ledger, []*output{{name: name, write: write}}); err != nil {
		return nil, err
	}
	wrote, err := press.commit()
	if err != nil {
		return nil, err
	}
	for path, size := range earlier.Sizes {
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Size() == size && !slices.Contains(wrote, path) {
			_ = os.Remove(path) // One that stays costs only its space.
		}
	}
	return wrote, nil
}
