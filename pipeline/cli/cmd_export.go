package cli

import (
	"cmp"
	"os"

	"github.com/spf13/pflag"

	"astore/load/compat"
	"astore/load/parquet"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/outgoing"
	"astore/reports/status"
	"astore/transform/partial"
)

var exportCommand = &command{
	name: "export", group: groupData,
	summary: "Write this machine's facts as Parquet, or the ledger as SQLite",
	details: "A Parquet export is a backup, the input of `astore import` on another machine, and a data lake.\n" +
		"Each host writes only its own files, and only those that changed, so DIR can be any synced folder.\n" +
		"With --project or --no-paths it is a partial export for a team, and no backup.\n" +
		"A SQLite export has agent-session-store's tables. Neither holds transcript text.",
	examples: []string{
		"astore export --format parquet --out ~/Sync/astore",
		"astore export --format parquet --out /mnt/lake --host build-07",
		"astore export --out ~/Team/astore --project 'github:acme/*' --no-paths --dry-run",
		"astore export --format sqlite --out sessions.sqlite",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &exportAction{}
		flags.StringVar(&a.format, "format", "parquet", "write in `FORMAT`: parquet or sqlite")
		flags.StringVar(&a.out, "out", "", "write to `PATH`: a folder for Parquet (default the config file's sync), a file for SQLite")
		flags.StringArrayVar(&a.projects, "project", nil, "export only the projects or folders that fit a `PATTERN` (repeatable)")
		flags.BoolVar(&a.noPaths, "no-paths", false, "leave out folders and branches")
		flags.BoolVar(&a.team, "team", false, "write the config file's team_export")
		flags.BoolVar(&a.dryRun, "dry-run", false, "show what would leave the machine, and write nothing")
		flags.BoolVar(&a.noRefresh, "no-refresh", false, "export the store as it is, without reading files first")
		flags.BoolVar(&a.adopt, "adopt", false, adoptUsage)
		offer(flags, "format", "parquet", "sqlite")
		return a
	},
}

type exportAction struct {
	format, out              string
	projects                 []string
	noPaths, team            bool
	dryRun, noRefresh, adopt bool
	// selection is nil for a whole export.
	selection *partial.Selection
}

func (a *exportAction) validate(in *invocation) error {
	if a.format != "parquet" && a.format != "sqlite" {
		return usageError("--format cannot be %q; choose parquet or sqlite", a.format)
	}
	if err := a.chooseSelection(in); err != nil {
		return err
	}
	if a.format == "sqlite" && (a.selection != nil || a.dryRun || a.adopt) {
		return usageError("a SQLite export takes none of --project, --no-paths, --team, --dry-run and --adopt")
	}
	if a.adopt && a.noRefresh {
		return usageError("--adopt may change the store, so it does not go with --no-refresh")
	}
	if a.format == "parquet" && a.selection == nil {
		a.out = cmp.Or(a.out, in.settings.Sync)
	}
	if a.out == "" && !a.dryRun {
		return usageError("export needs --out; see `astore export --help`")
	}
	a.out = in.path(a.out)
	return nil
}

func (a *exportAction) chooseSelection(in *invocation) error {
	isChosen := len(a.projects) > 0 || a.noPaths
	if a.team {
		team := in.settings.TeamExport
		if team == nil || isChosen {
			return usageError("--team needs team_export in the config file, and takes --project and --no-paths from there")
		}
		a.selection = &team.Selection
		a.out = cmp.Or(a.out, team.Dir)
		return nil
	}
	for i, pattern := range a.projects {
		if pattern == "" {
			return usageError("--project cannot be empty")
		}
		if isPath(pattern) {
			a.projects[i] = in.path(pattern)
		}
	}
	if isChosen {
		a.selection = &partial.Selection{Projects: a.projects, NoPaths: a.noPaths}
	}
	return nil
}

// run holds the lock throughout, so that two exports never write the same files.
func (a *exportAction) run(in *invocation) error {
	options := pipeline.Options{Rename: !a.dryRun, Adopt: a.adopt}
	write := a.writeParquet
	switch {
	case a.format == "sqlite":
		write = a.writeSQLite
	case a.dryRun:
		write = a.preview
	case a.selection == nil:
		options.ExportTo = a.out
	}
	work := func(lock *storedir.Lock, result *pipeline.Result) error { return write(in, lock, result) }
	if !a.noRefresh {
		return withRefreshed(in, options, work)
	}
	if in.settings.Dir.IsReadOnly() {
		private, err := in.settings.Dir.CopyForReading()
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(string(private)) }()
		in.settings.Dir = private
	}
	return withUnrefreshed(in, work)
}

// request returns what to export, and the store's info with the name that it goes under.
func (a *exportAction) request(in *invocation, info store.Info) (parquet.Request, store.Info) {
	request := pipeline.ExportRequest(in.settings, a.out)
	request.Selection = a.selection
	request.Adopt = a.adopt
	request.Thorough = true
	info.Host = in.settings.HostName(info.Host)
	return request, info
}

func (a *exportAction) preview(in *invocation, lock *storedir.Lock, result *pipeline.Result) error {
	request, info := a.request(in, result.Info)
	contents, err := parquet.Preview(in.ctx, lock, info, request)
	if err != nil {
		return err
	}
	warnUnmatched(in, contents.Unmatched)
	return new(display).show(in, outgoing.New(contents, in.settings.Idle))
}

func (a *exportAction) writeParquet(in *invocation, lock *storedir.Lock, result *pipeline.Result) error {
	sayImported(in, result.Imported)
	request, info := a.request(in, result.Info)
	exported, err := parquet.Export(in.ctx, lock, info, request)
	if err != nil {
		return err
	}
	sayExported(in, exported, a.out)
	return nil
}

func (a *exportAction) writeSQLite(in *invocation, lock *storedir.Lock, result *pipeline.Result) error {
	l, err := result.TimedLedger(in.settings.Idle)
	if err != nil {
		return err
	}
	from, err := result.Store()
	if err != nil {
		return err
	}
	if err := compat.ExportSQLite(lock, from, in.settings.Inputs(l), a.out); err != nil {
		return err
	}
	in.say("Exported %s to %s", status.DescribeCounts(store.CountsOf(l)), a.out)
	return lock.RecordExport(storedir.Export{Path: a.out})
}
