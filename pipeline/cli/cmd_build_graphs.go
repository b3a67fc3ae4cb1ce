package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/load/output"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/graph"
	"astore/reports/render"
	"astore/reports/site"
)

var buildGraphsCommand = &command{
	name: "build-graphs", group: groupLineage,
	summary: "Write the lineage and timeline graphs as pages that stand alone",
	details: "Their names begin with the time. Each call removes what the call before it wrote in that folder;\n" +
		"rename a file to keep it. The reports of `astore run` have the same four graphs.",
	examples: []string{"astore build-graphs", "astore build-graphs --include-data --all-starts --out graphs"},
	setup: func(flags *pflag.FlagSet) action {
		a := &buildGraphsAction{}
		flags.StringVar(&a.out, "out", "", "write into `DIR` (default $AGENT_SESSION_GRAPH_OUTPUT_DIR, or ~/Desktop/session-graphs)")
		flags.BoolVar(&a.withData, "include-data", false, "also write the graphs as JSON, Mermaid and Markdown")
		flags.BoolVar(&a.options.AllStarts, "all-starts", false, "also show small and temporary sessions that have no edge")
		flags.BoolVar(&a.options.Unresolved, "include-unresolved", false, "also show edges classified as inferred-unresolved")
		flags.Bool("snapshot", false, "no effect; the names always have the time")
		return a
	},
}

type buildGraphsAction struct {
	anyValues
	out      string
	withData bool
	options  graph.Options
}

func (a *buildGraphsAction) run(in *invocation) error {
	dir := in.path(cmp.Or(a.out, in.settings.GraphPagesDir()))
	edges := 0
	write := func(inputs *output.Inputs, files output.Files) error {
		stamp := strings.NewReplacer(":", "-", ".", "-").Replace(record.TimeOf(inputs.Now).String())
		files = files.Prefixed(filepath.Join(dir, stamp+"-"))
		g := graph.New(inputs, a.options)
		edges = len(g.Links)
		if err := site.WriteGraphs(g, stamp, files); err != nil || !a.withData {
			return err
		}
		return g.WriteData(graphSources(in.settings.Scope.Home), files)
	}
	wrote, err := writeElsewhere(in, "build-graphs "+dir, write)
	if err != nil {
		return err
	}
	in.say("Wrote the graphs, with %s, to %s", render.Plural(edges, "edge"), dir)
	for _, path := range wrote {
		in.say("%s", path)
	}
	return nil
}

func graphSources(home extract.Home) graph.Inputs {
	layout := extract.PiLayoutOf(home)
	return graph.Inputs{
		ManifestPath:  layout.Manifests[0],
		ManifestPaths: layout.Manifests,
		OverlayPath:   layout.Overlays,
		SessionsDir:   layout.Sessions,
	}
}

// writeElsewhere brings the store up to date, and writes an output outside its folder, in place of the
// last one of that name.
func writeElsewhere(in *invocation, name string, write func(*output.Inputs, output.Files) error) (wrote []string, err error) {
	files := &output.Output{Name: name, Write: write, Cleanup: output.CleanEverywhere}
	err = withRefreshed(in, pipeline.Options{}, func(lock *storedir.Lock, result *pipeline.Result) (err error) {
		wrote, err = pipeline.WriteOutput(lock, in.settings, result.Snapshot, files)
		return err
	})
	return wrote, err
}
