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
	"astore/reports/status"
)

var exportCommand = &command{
	name: "export", group: groupData,
	summary: "Write this machine's facts as Parquet, or the ledger as SQLite",
	details: "A Parquet export is a backup, the input of `astore import` on another machine, and a data lake.\n" +
		"Each host writes only its own files, and only those that changed, so DIR can be any synced folder.\n" +
		"A SQLite export has agent-session-store's tables. Neither holds transcript text.",
	examples: []string{
		"astore export --format parquet --out ~/Sync/astore",
		"astore export --format parquet --out /mnt/lake --host build-07",
		"astore export --format sqlite --out sessions.sqlite",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &exportAction{}
		flags.StringVar(&a.format, "format", "parquet", "write in `FORMAT`: parquet or sqlite")
		flags.StringVar(&a.out, "out", "", "write to `PATH`: a folder for Parquet (default the config file's sync), a file for SQLite")
		flags.BoolVar(&a.noRefresh, "no-refresh", false, "export the store as it is, without reading files first")
		flags.BoolVar(&a.adopt, "adopt", false, adoptUsage)
		offer(flags, "format", "parquet", "sqlite")
		return a
	},
}

type exportAction struct {
	format, out      string
	noRefresh, adopt bool
}

func (a *exportAction) validate(in *invocation) error {
	if a.format != "parquet" && a.format != "sqlite" {
		return usageError("--format cannot be %q; choose parquet or sqlite", a.format)
	}
	if a.format == "parquet" {
		a.out = cmp.Or(a.out, in.settings.Sync)
	}
	if a.out == "" {
		return usageError("export needs --out; see `astore export --help`")
	}
	if a.adopt && (a.noRefresh || a.format != "parquet") {
		return usageError("--adopt merges a Parquet export into the store, so it goes with neither --no-refresh nor SQLite")
	}
	a.out = in.path(a.out)
	return nil
}

// run holds the lock throughout, so that two exports never write the same files.
func (a *exportAction) run(in *invocation) error {
	options := pipeline.Options{Rename: true, Adopt: a.adopt}
	write := a.writeSQLite
	if a.format == "parquet" {
		options.ExportTo = a.out
		write = a.writeParquet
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
		defer os.RemoveAll(string(private))
		in.settings.Dir = private
	}
	return withUnrefreshed(in, work)
}

func (a *exportAction) writeParquet(in *invocation, lock *storedir.Lock, result *pipeline.Result) error {
	sayImported(in, result.Imported)
	info := result.Info
	info.Host = in.settings.HostName(info.Host)
	request := pipeline.ExportRequest(in.settings, a.out)
	request.Thorough = true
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
