package pipeline

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"astore/extract/record"
	"astore/load"
	"astore/reports"
	"astore/transform"
)

var forgetCommand = &command{
	name: "forget", group: groupData,
	summary: "Remove a project, a session or everything before a date, for good",
	details: "Without --yes it only shows what would go. Transcripts are left alone; hashes in tombstones.jsonl\n" +
		"keep their rows out of later runs, forks and imports, and out of every machine that imports this one.\n" +
		"To keep out future work in a folder too, list it under `exclude` in the config file.",
	examples: []string{
		"astore forget --project ~/src/client-x",
		"astore forget --session 5f2c9a1e --yes",
		"astore forget --before 2025-01-01 --yes",
	},
	setup: func(flags *pflag.FlagSet) action {
		f := &forgetting{}
		flags.StringArrayVar(&f.projects, "project", nil, "forget the work so far in a `PROJECT`, by name or folder (repeatable)")
		flags.StringArrayVar(&f.sessions, "session", nil, "forget a `SESSION` and its sub-agents, by id, title or file (repeatable)")
		flags.StringVar(&f.before, "before", "", "forget everything before a `DATE`, such as 2025-01-01 or 365d")
		flags.BoolVar(&f.yes, "yes", false, "do it; it cannot be undone")
		f.declare(flags)
		return func(a *app, _ []string) error { return f.run(a) }
	},
}

type forgetting struct {
	display
	projects, sessions []string
	before             string
	yes                bool
}

func (f *forgetting) run(a *app) error {
	// With two, some would read "this project before that date", and lose far more.
	if min(len(f.projects), 1)+min(len(f.sessions), 1)+min(len(f.before), 1) != 1 {
		return usageError("forget needs one of --project, --session and --before; see `astore forget --help`")
	}
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	current, err := a.refresh(lock, refresh{isQuestion: true})
	if err != nil {
		return err
	}
	ledger, err := current.read(nil)
	if current.close(); err != nil {
		return err
	}
	tombstones, err := f.tombstones(a, ledger)
	if err != nil {
		return err
	}
	answer, err := a.previewForgetting(ledger, tombstones)
	if err != nil {
		return err
	}
	if !f.yes {
		if err := f.show(a, answer); err != nil {
			return err
		}
		return exitError{exitRefused, errors.New("nothing was removed; add --yes to forget this for good")}
	}
	// The second refresh reads the tombstones back from the sidecar, so that any export has them.
	for _, how := range []refresh{{isQuestion: true, tombstones: tombstones}, {isQuestion: true, outputs: outputs}} {
		result, err := a.refresh(lock, how)
		if err != nil {
			return err
		}
		result.close()
	}
	answer.Done = true
	return f.show(a, answer)
}

func (f *forgetting) tombstones(a *app, ledger *transform.Ledger) ([]record.Tombstone, error) {
	now := time.Now()
	if f.before != "" {
		before, _, ok := transform.ParseSpan(f.before, now, a.zone)
		if !ok {
			return nil, usageError("--before cannot be %q; give a date such as 2025-01-01, or an age such as 365d", f.before)
		} else if before > record.TimeOf(now) {
			return nil, usageError("--before %s lies in the future, so work that is not yet done would be lost too", f.before)
		}
		return transform.ForgetBefore(before), nil
	}
	var ids, keys []string
	for _, text := range f.sessions {
		session, err := reports.FindSession(ledger, text, a.own.Expand(text))
		if err != nil {
			return nil, err
		}
		ids = append(ids, session.ID)
	}
	if len(ids) > 0 {
		return transform.ForgetSessions(ids...), nil
	}
	for _, text := range f.projects {
		found, err := reports.FindProjects(ledger.Projects, text, a.own.Expand(text))
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	return transform.ForgetProjects(ledger, record.TimeOf(now), keys...), nil
}

// previewForgetting sifts the facts in memory, and compares the ledgers.
func (a *app) previewForgetting(ledger *transform.Ledger, tombstones []record.Tombstone) (*reports.Forgotten, error) {
	store, err := a.dir.Open()
	if err != nil {
		return nil, err
	}
	defer store.Close()
	facts, err := store.ReadFacts()
	if err != nil {
		return nil, err
	}
	var intake load.Intake
	if intake, err = store.ReadIntake(); err != nil {
		return nil, err
	}
	removal := transform.Sift(facts, a.sieve(store.Info, intake, tombstones))
	after := transform.Derive(facts, transform.Options{Host: store.Info.Host, Grain: transform.DefaultGrain})
	return reports.NewForgotten(ledger, after, max(a.idle, transform.DefaultGrain), removal.Transcripts, a.findRemains(removal, intake)), nil
}

func (a *app) findRemains(removal *transform.Removal, intake load.Intake) []load.Remains {
	var rewritten []string
	for _, output := range outputs {
		rewritten = append(rewritten, output.name)
	}
	return a.dir.AddOldReports(a.dir.FindRemains(removal, intake), removal, []string{a.graphDir, a.graphFolder("")}, rewritten)
}
