package pipeline

import (
	"slices"

	"astore/load"
	"astore/reports"
)

// output is a file, or a set of files, that is made from the ledger.
type output struct {
	name string
	// stage is the command that writes it by itself.
	stage string
	write func(*load.Edition, load.Files) error
}

// outputs is the one list of what `run` writes. The slow ones come first.
var outputs = slices.Concat(compatOutputs, reportOutputs, identityOutputs, lineageOutputs, agentOutputs, accountOutputs, []*output{
	{"validation", stageBuild, reports.WriteValidation},
})

const (
	stageBuild  = "build"
	stageGraph  = "export-graph"
	stageReport = "report"
)

func outputsOf(stage string) []*output {
	return slices.DeleteFunc(slices.Clone(outputs), func(o *output) bool { return o.stage != stage })
}
