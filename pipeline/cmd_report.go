package pipeline

import (
	"github.com/spf13/pflag"

	"astore/reports"
)

var reportCommand = &command{
	name: stageReport, aliases: []string{"reports"}, group: groupStart,
	summary:  "Bring the store up to date, and write the reports",
	examples: []string{"astore report", "astore report --tz Europe/Paris --idle 15m"},
	setup:    func(flags *pflag.FlagSet) action { return stageAction(flags, refresh{outputs: outputsOf(stageReport)}) },
}

var reportOutputs = []*output{
	{"lineage", stageReport, reports.WriteLineage},
	{"summary", stageReport, reports.WriteSummary},
}

var pageCommands []*command
