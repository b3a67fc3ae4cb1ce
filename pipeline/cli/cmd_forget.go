package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/lookup"
	"astore/transform/forget"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var forgetCommand = &command{
	name: "forget", group: groupData,
	summary: "Remove a project, a session or everything before a date, for good",
	details: "Without --yes it only shows what would go. Transcripts are left alone; hashes in tombstones.jsonl\n" +
		"keep their rows out of later runs, forks and imports. A machine that imports this one drops what it\n" +
		"had from here, and asks with --pending before it drops anything else.\n" +
		"To keep out future work in a folder too, list it under `exclude` in the config file.",
	examples: []string{
		"astore forget --project ~/src/client-x",
		"astore forget --session 5f2c9a1e --yes",
		"astore forget --before 2025-01-01 --yes",
		"astore forget --pending",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &forgetAction{}
		flags.StringArrayVar(&a.projects, "project", nil, "forget the work so far in a `PROJECT`, by name or folder (repeatable)")
		flags.StringArrayVar(&a.sessions, "session", nil, "forget a `SESSION` and its sub-agents, by id, title or file (repeatable)")
		flags.StringVar(&a.before, "before", "", "forget everything before a `DATE`, such as 2025-01-01 or 365d")
		flags.BoolVar(&a.pending, "pending", false, "forget here too what other hosts have forgotten")
		flags.BoolVar(&a.keep, "keep", false, "with --pending: keep that work, and stop listing it as a problem")
		flags.BoolVar(&a.yes, "yes", false, "do it; it cannot be undone")
		a.declare(flags)
		return a
	},
}

type forgetAction struct {
	display
	projects, sessions []string
	before             string
	beforeTime         record.Time
	pending, keep, yes bool
}

func (a *forgetAction) validate(in *invocation) error {
	// With two, some would read "this project before that date", and lose far more.
	chosen := 0
	for _, isGiven := range []bool{len(a.projects) > 0, len(a.sessions) > 0, a.before != "", a.pending} {
		if isGiven {
			chosen++
		}
	}
	if chosen != 1 {
		return usageError("forget needs one of --project, --session, --before and --pending; see `astore forget --help`")
	}
	if a.keep && (!a.pending || a.yes) {
		return usageError("--keep goes only with --pending, and not with --yes")
	}
	if a.before == "" {
		return nil
	}
	now := time.Now()
	before, _, ok := totals.ParseSpan(a.before, now, in.settings.Zone)
	if !ok {
		return usageError("--before cannot be %q; give a date such as 2025-01-01, or an age such as 365d", a.before)
	}
	if before > record.TimeOf(now) {
		return usageError("--before %s lies in the future, so work that is not yet done would be lost too", a.before)
	}
	a.beforeTime = before
	return nil
}

func (a *forgetAction) run(in *invocation) error {
	return withRefreshed(in, pipeline.Options{}, func(lock *storedir.Lock, result *pipeline.Result) error {
		return a.forget(in, lock, result.Snapshot)
	})
}

func (a *forgetAction) forget(in *invocation, lock *storedir.Lock, from *pipeline.Snapshot) error {
	tombstones, err := a.tombstones(in, from)
	if err != nil {
		return err
	}
	if a.keep {
		from.Close()
		return decline(in, lock, tombstones)
	}
	report, err := pipeline.PreviewForget(in.settings, from, tombstones)
	if err != nil {
		return err
	}
	if len(tombstones) == 0 {
		in.warn("Nothing is pending.")
		if a.isTable() {
			return nil
		}
		return a.show(in, report)
	}
	if !a.yes {
		refusal := withExitCode(ExitRefused, errors.New("nothing was removed; add --yes to forget this for good"))
		return cmp.Or(a.show(in, report), refusal)
	}
	from.Close()
	if err := pipeline.Forget(in.ctx, lock, in.settings, tombstones); err != nil {
		return err
	}
	report.Done = true
	return a.show(in, report)
}

func decline(in *invocation, lock *storedir.Lock, pending []record.Tombstone) error {
	result, err := refresh(in, lock, pipeline.Options{Declined: pending})
	if err != nil {
		return err
	}
	result.Close()
	in.warn("Nothing was removed, and nothing is pending.")
	return nil
}

func (a *forgetAction) tombstones(in *invocation, from *pipeline.Snapshot) ([]record.Tombstone, error) {
	if a.pending {
		return pipeline.PendingTombstones(from)
	}
	if a.before != "" {
		return forget.TimeTombstones(a.beforeTime), nil
	}
	l, err := from.Ledger()
	if err != nil {
		return nil, err
	}
	if len(a.sessions) > 0 {
		return a.sessionTombstones(in, l)
	}
	var keys []string
	for _, text := range a.projects {
		found, err := findProjects(in, l.Projects, text)
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	return pipeline.ProjectTombstones(from, keys)
}

func (a *forgetAction) sessionTombstones(in *invocation, l *ledger.Ledger) ([]record.Tombstone, error) {
	var ids []string
	for _, text := range a.sessions {
		session, err := lookup.FindSession(l, text, in.path(text))
		if err != nil {
			return nil, err
		}
		ids = append(ids, session.ID)
	}
	return forget.SessionTombstones(ids...), nil
}
