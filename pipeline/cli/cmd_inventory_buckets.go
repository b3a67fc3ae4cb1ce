package cli

import (
	"astore/extract"
	"astore/extract/survey"
	"astore/load/output"
	"astore/load/store"
	"astore/reports/lineage"
	"astore/transform/forensic"
)

var inventoryBucketsCommand = &command{
	name: "inventory-buckets", group: groupLineage,
	summary:  "Say what became of the folder behind each of Pi's session buckets",
	details:  "A folder that is gone is looked for in the manifests, and by name among the repositories below ~/git.",
	examples: []string{"astore inventory-buckets", "astore inventory-buckets --json"},
	setup:    setupReport(reportBuckets, nil),
}

func reportBuckets(in *invocation, inputs *output.Inputs, from *store.Store) (lineage.Report, error) {
	gitRoot := in.settings.Scope.Home.Path("git")
	disk := forensic.Disk{
		Host:      from.Info.Host,
		IsBucket:  survey.IsBucket,
		Exists:    extract.Exists,
		Checkouts: survey.Checkouts(gitRoot),
	}
	return lineage.NewBuckets(inputs, disk, gitRoot), nil
}
