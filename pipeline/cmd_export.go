package pipeline

import (
	"cmp"
	"time"

	"github.com/spf13/pflag"

	"astore/load"
	"astore/load/compat"
	"astore/reports"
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
		format := flags.String("format", "parquet", "write in `FORMAT`: parquet or sqlite")
		out := flags.String("out", "", "write to `PATH`: a folder for Parquet (default the config file's sync), a file for SQLite")
		noRefresh := flags.Bool("no-refresh", false, "export the store as it is, without reading files first")
		return func(a *app, _ []string) error {
			how, write := refresh{isQuestion: true}, a.exportSQLite
			switch *format {
			case "parquet":
				*out, write = cmp.Or(*out, a.config.Sync), a.exportParquet
				how.exportTo = a.own.Expand(*out)
			case "sqlite":
			default:
				return usageError("--format cannot be %q; choose parquet or sqlite", *format)
			}
			if *out == "" {
				return usageError("export needs --out; see `astore export --help`")
			}
			return a.export(how, *noRefresh, func(lock *load.Lock, from *snapshot) error { return write(lock, from, a.own.Expand(*out)) })
		}
	},
}

// export holds the lock throughout, so that two exports never write the same files.
func (a *app) export(how refresh, noRefresh bool, write func(*load.Lock, *snapshot) error) error {
	if noRefresh {
		last, err := a.lastStore() // It fails without a store, and migrates an older one.
		if err != nil {
			return err
		}
		last.close()
	}
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	result := &refreshed{}
	if noRefresh {
		result.snapshot, err = openSnapshot(a.dir)
	} else {
		result, err = a.refresh(lock, how)
	}
	if err != nil {
		return err
	}
	defer result.close()
	if result.arrivals != nil {
		a.say("Merged the export of host %s that another store had written there.", result.arrivals.New[0].Host())
	}
	return write(lock, result.snapshot)
}

func (a *app) exportParquet(lock *load.Lock, from *snapshot, dir string) error {
	exported, err := lock.Export(a.ctx, load.Export{Dir: dir, Host: a.scope.Host, Thorough: true}, a.nextInfo(from.info, refresh{isQuestion: true}))
	if err == nil {
		a.sayExported(exported, dir)
	}
	return err
}

func (a *app) sayExported(exported load.Exported, dir string) {
	a.say("Exported host %s to %s: wrote %d of %s (%s in all).",
		exported.Host, dir, exported.Written, reports.Plural(exported.Files, "file"), reports.Bytes(exported.Bytes))
}

func (a *app) exportSQLite(lock *load.Lock, from *snapshot, path string) error {
	ledger, err := a.timedLedger(from, nil)
	if err != nil {
		return err
	}
	store, err := a.dir.Open()
	if err != nil {
		return err
	}
	defer store.Close()
	if err := compat.ExportSQLite(lock, store, a.newEdition(ledger, time.Now()), path); err != nil {
		return err
	}
	a.say("Exported %s to %s", reports.Holdings(load.CountsOf(ledger)), path)
	return lock.NoteExport(load.NotedExport{Path: path})
}
