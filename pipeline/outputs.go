package pipeline

import (
	"slices"

	"astore/load/compat"
	"astore/load/output"
	"astore/pipeline/config"
	"astore/reports/answers"
	"astore/reports/digest"
	"astore/reports/graph"
	"astore/reports/identities"
	"astore/reports/lineage"
	"astore/reports/migrations"
	"astore/reports/quality"
	"astore/reports/roster"
	"astore/reports/site"
	"astore/reports/statusline"
)

// The outputs that a command also writes by themselves.
var (
	GraphOutput      = newOutput("graph", compat.WriteGraph)
	ThreadsOutput    = newOutput("threads", lineage.WriteThreads)
	IdentitiesOutput = newOutput("repo-identities", identities.WriteIdentities)
	CandidatesOutput = newOutput("repo-identity-candidates", identities.WriteCandidates)
)

var (
	pagesOutput      = newOutput("pages", writePages)
	validationOutput = newOutput("validation", quality.WriteValidation)
	statusLineOutput = newOutput("statusline", statusline.WriteSummary)

	storeExportOutputs = []*output.Output{
		newOutput("store-export", compat.WriteStore),
		newOutput("raw-source-manifest", quality.WriteRawManifest),
	}
	exportOutputs   = append([]*output.Output{GraphOutput}, storeExportOutputs...)
	documentOutputs = []*output.Output{
		newOutput("lineage", graph.WriteLineage),
		newOutput("summary", answers.WriteSummary),
		newOutput("digest", digest.Write),
		ThreadsOutput,
		newOutput("agents", roster.WriteMarkdown),
		newOutput("migrations", migrations.WriteMigrations),
		IdentitiesOutput,
		CandidatesOutput,
		validationOutput,
	}
)

// What `run`, `build` and `report` write. The slow ones come first, so that the cores finish together.
var (
	AllOutputs    = slices.Concat([]*output.Output{pagesOutput}, exportOutputs, documentOutputs, []*output.Output{statusLineOutput})
	BuildOutputs  = slices.Concat(exportOutputs, []*output.Output{validationOutput})
	ReportOutputs = slices.Concat([]*output.Output{pagesOutput}, documentOutputs)
)

// RunOutputs divides AllOutputs into those that `run` writes and those that the settings leave out.
func RunOutputs(settings *config.Settings) (written, skipped []*output.Output) {
	byKind := map[config.OutputKind][]*output.Output{
		config.Reports:     ReportOutputs,
		config.GraphExport: {GraphOutput},
		config.StoreExport: storeExportOutputs,
	}
	for _, kind := range settings.SkippedOutputs {
		skipped = append(skipped, byKind[kind]...)
	}
	written = slices.DeleteFunc(slices.Clone(AllOutputs), func(o *output.Output) bool { return slices.Contains(skipped, o) })
	return written, skipped
}

// newOutput returns an output that writes an HTML copy beside each of its Markdown files.
func newOutput(name string, write func(*output.Inputs, output.Files) error) *output.Output {
	return &output.Output{Name: name, Write: func(inputs *output.Inputs, files output.Files) error {
		return write(inputs, site.WithHTMLCopies(files))
	}}
}

func writePages(inputs *output.Inputs, files output.Files) error {
	return site.Write(inputs, site.Options{InStore: true, Exists: inputs.Exists}, files.Prefixed("reports/"))
}
