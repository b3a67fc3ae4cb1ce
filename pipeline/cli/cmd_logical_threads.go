package cli

import (
	"astore/load/output"
	"astore/load/store"
	"astore/pipeline"
	"astore/reports/lineage"
)

var logicalThreadsCommand = &command{
	name: "logical-threads", group: groupLineage,
	summary:  "Write logical-threads.md: the sessions that are one piece of work",
	examples: []string{"astore logical-threads", "astore logical-threads --json"},
	setup:    setupReport(reportThreads, pipeline.ThreadsOutput),
}

func reportThreads(_ *invocation, inputs *output.Inputs, _ *store.Store) (lineage.Report, error) {
	return lineage.NewThreads(inputs), nil
}
