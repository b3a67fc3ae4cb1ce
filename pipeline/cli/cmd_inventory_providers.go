package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/survey"
	"astore/load/output"
	"astore/load/store"
	"astore/reports/lineage"
)

var inventoryProvidersCommand = &command{
	name: "inventory-providers", group: groupLineage, arguments: "[ARCHIVE]", maxArgs: 1,
	summary:  "Count an archive's files by provider, and name the fields that they have",
	details:  "The archive is AGENT_SESSION_ARCHIVE_ROOT, else ARCHIVE, else the first external root that exists.",
	examples: []string{"astore inventory-providers", "astore inventory-providers ~/archive --json"},
	setup: func(flags *pflag.FlagSet) action {
		a := &inventoryProvidersAction{}
		a.build = a.report
		a.declare(flags)
		return a
	},
}

type inventoryProvidersAction struct {
	fileReport
	root string
}

func (a *inventoryProvidersAction) validate(in *invocation) error {
	a.root = in.settings.Own.Var("AGENT_SESSION_ARCHIVE_ROOT")
	if a.root == "" && len(in.args) > 0 {
		a.root = in.path(in.args[0])
	}
	if a.root != "" && !extract.Exists(a.root) {
		return fmt.Errorf("there is no archive at %s", a.root)
	}
	a.root = cmp.Or(a.root, survey.DefaultArchive(in.settings.Scope))
	return nil
}

func (a *inventoryProvidersAction) report(_ *invocation, inputs *output.Inputs, _ *store.Store) (lineage.Report, error) {
	return lineage.NewArchive(inputs, a.root, survey.Archive(a.root)), nil
}
