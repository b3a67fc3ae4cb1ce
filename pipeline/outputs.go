package pipeline

import (
	"slices"

	"astore/load"
	"astore/load/compat"
	"astore/reports"
	"astore/reports/graph"
	"astore/reports/lineage"
	"astore/reports/site"
)

// output is a file, or a set of files, that is made from the ledger.
type output struct {
	name string
	// stage is the command that writes it by itself.
	stage string
	write func(*load.Edition, load.Files) error
}

// outputs is the one list of what `run` writes. The slow ones come first.
var outputs = withTwins([]*output{
	{"pages", stageReport, writePages},
	{"graph", stageGraph, compat.WriteGraph},
	{"store-export", stageBuild, compat.WriteStore},
	{"raw-source-manifest", stageBuild, reports.WriteRawManifest},
	{"lineage", stageReport, graph.WriteLineage},
	{"summary", stageReport, reports.WriteSummary},
	{"threads", stageReport, lineage.WriteThreads},
	{"agents", stageReport, reports.WriteAgents},
	{"migrations", stageReport, reports.WriteMigrations},
	repoIdentitiesOutput,
	candidatesOutput,
	validationOutput,
})

var validationOutput = &output{"validation", stageBuild, reports.WriteValidation}

const (
	stageBuild  = "build"
	stageGraph  = "export-graph"
	stageReport = "report"
)

func outputsOf(stage string) []*output {
	return slices.DeleteFunc(slices.Clone(outputs), func(o *output) bool { return o.stage != stage })
}

// withTwins has each output write an HTML twin beside each of its Markdown files. It changes them in
// place, so that a command which writes one by itself never leaves a stale twin.
func withTwins(list []*output) []*output {
	for _, o := range list {
		write := o.write
		o.write = func(edition *load.Edition, files load.Files) error { return write(edition, site.WithTwins(files)) }
	}
	return list
}

// prefixed puts a prefix before the path of each file.
func prefixed(prefix string, files load.Files) load.Files {
	return func(path string, content load.Content) error { return files(prefix+path, content) }
}
