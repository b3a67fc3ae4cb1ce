package pipeline

import (
	"path/filepath"

	"github.com/spf13/pflag"

	"astore/load/compat"
	"astore/reports"
)

var statusCommand = &command{
	name: "status", group: groupStart,
	summary:  "Show where the store is, what it holds and how fresh it is",
	details:  "It reads no transcript and changes nothing.",
	examples: []string{"astore status", "astore status --json"},
	setup: func(flags *pflag.FlagSet) action {
		var shown display
		shown.declare(flags)
		return func(a *app, _ []string) error {
			names := []string{filepath.Base(a.dir.StorePath()), compat.GraphName, "build-validation.md", "reports/summary.md"}
			status, err := reports.NewStatus(a.dir, names, a.zone)
			if err != nil {
				return err
			}
			return shown.show(a, status)
		}
	},
}
