package pipeline

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/compat"
	"astore/reports"
)

var statusCommand = &command{
	name: "status", group: groupStart,
	summary:  "Show where the store is, what it holds and how the last runs went",
	details:  "It reads no transcript and changes nothing.",
	examples: []string{"astore status", "astore status --json", "astore status --check --max-age 3h"},
	setup: func(flags *pflag.FlagSet) action {
		var shown display
		shown.declare(flags)
		check := flags.Bool("check", false, "exit with 1 if the last run failed, or none has succeeded lately")
		age := flags.String("max-age", "2d", "with --check, the longest `TIME` since a run succeeded")
		return func(a *app, _ []string) error {
			maxAge, err := parseLength("--max-age", *age)
			if err != nil {
				return err
			}
			status, err := a.status()
			if err == nil {
				err = shown.show(a, status)
			}
			if err != nil || !*check && !flags.Changed("max-age") {
				return err
			}
			return status.Check(time.Now(), maxAge)
		}
	},
}

func (a *app) status() (*reports.Status, error) {
	names := []string{
		filepath.Base(a.dir.StorePath()), compat.GraphName, "session-store.export.json", "repo-identities.md",
		"reports/index.html", "reports/summary.md",
	}
	status, err := reports.NewStatus(a.dir, names, a.zone)
	if err != nil {
		return nil, err
	}
	if note := reports.SQLiteNote(a.dir); note != "" {
		status.Notes = append(status.Notes, note)
	}
	runs, err := a.dir.Runs()
	status.RunHistory = reports.NewRunHistory(runs, extract.IsAlive)
	return status, err
}

// parseLength reads a length of time that may be in days.
func parseLength(flag, text string) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		length = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || length <= 0 {
		return 0, usageError("%s %q is not a length of time such as 30m, 6h or 1d", flag, text)
	}
	return length, nil
}
