package cli

import (
	"cmp"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/extract/survey"
	"astore/load/output"
	"astore/load/store"
	"astore/reports/lineage"
	"astore/transform/forensic"
)

var validateTimelineCommand = &command{
	name: "validate-timeline", group: groupLineage,
	summary:  "Check each manifest record against its files' times and events",
	examples: []string{"astore validate-timeline", "astore validate-timeline --json"},
	setup: setupHistory(func(inputs *output.Inputs, history *forensic.History, timesOf lineage.TimesOf) lineage.Report {
		return lineage.NewTimeline(inputs, history, timesOf)
	}),
}

var prefixLineageCommand = &command{
	name: "prefix-lineage", group: groupLineage,
	summary:  "Show which files begin with which others' events, and where they part",
	examples: []string{"astore prefix-lineage", "astore prefix-lineage --json"},
	setup: setupHistory(func(inputs *output.Inputs, history *forensic.History, timesOf lineage.TimesOf) lineage.Report {
		return lineage.NewPrefixes(inputs, history, timesOf)
	}),
}

var indexSegmentsCommand = &command{
	name: "index-segments", group: groupLineage,
	summary:  "Cut the files where copies were taken, and show which parts are unique",
	examples: []string{"astore index-segments", "astore index-segments --json"},
	setup: setupHistory(func(inputs *output.Inputs, history *forensic.History, _ lineage.TimesOf) lineage.Report {
		return lineage.NewSegments(inputs, history)
	}),
}

var reconstructCommand = &command{
	name: "reconstruct", group: groupLineage,
	summary:  "Show each file's source, also where no manifest or parent field names it",
	examples: []string{"astore reconstruct", "astore reconstruct --json"},
	setup: setupHistory(func(inputs *output.Inputs, history *forensic.History, _ lineage.TimesOf) lineage.Report {
		return lineage.NewReconstruction(inputs, history)
	}),
}

// setupHistory is for a report on the stored rows of every session.
func setupHistory(build func(*output.Inputs, *forensic.History, lineage.TimesOf) lineage.Report) func(*pflag.FlagSet) action {
	return setupReport(func(in *invocation, inputs *output.Inputs, from *store.Store) (lineage.Report, error) {
		events, err := from.ReadEvents()
		if err != nil {
			return nil, err
		}
		readHost := cmp.Or(in.settings.Scope.Host, from.Info.Host)
		return build(inputs, forensic.NewHistory(inputs.Ledger, events), fileTimesOn(readHost)), nil
	}, nil)
}

// fileTimesOn looks on the disk for one host's files. Of any other it has only the name to go by.
func fileTimesOn(host string) lineage.TimesOf {
	return func(file *forensic.File) record.FileTimes {
		if file.Host == host {
			return survey.Times(file.Path)
		}
		times := survey.NameTimes(file.Path)
		times.Exists = file.Present
		return times
	}
}
