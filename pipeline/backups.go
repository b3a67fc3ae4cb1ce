package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"astore/load/backup"
	"astore/load/encode"
	"astore/load/output"
	"astore/load/parquet"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline/config"
	"astore/reports/backups"
)

// FindBackups verifies the store and each earlier one, and looks for this host's exports. It changes nothing.
func FindBackups(settings *config.Settings) (*backups.Report, error) {
	dir := settings.Dir
	if _, err := dir.StoreFile(); err != nil {
		return nil, err
	}
	kept, err := backup.List(dir)
	if err != nil {
		return nil, err
	}
	var sources []backups.Source
	for _, b := range kept {
		sources = append(sources, backups.Source{Kind: backups.Kind(b.Slot), File: inspectStore(b.Path), Backup: &b})
	}
	for _, path := range store.PreMigrationPaths(dir) {
		sources = append(sources, backups.Source{Kind: backups.PreMigration, File: inspectStore(path)})
	}
	report := backups.New(inspectStore(dir.StorePath()), sources, store.SetAsidePaths(dir), settings.Zone)
	for _, folder := range ownExports(settings, settings.HostName(report.StoredHost())) {
		report.Sources = append(report.Sources, exportSource(folder))
	}
	return report, nil
}

// InspectSource describes a store's file or an export's folder that a person named.
func InspectSource(settings *config.Settings, path, storedHost string) (backups.Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return backups.Source{}, fmt.Errorf("cannot read %s: %w", path, storedir.Cause(err))
	}
	if !info.IsDir() {
		return backups.Source{Kind: backups.Named, File: inspectStore(path)}, nil
	}
	if host := settings.HostName(storedHost); !parquet.HasBackup(path, host) {
		return backups.Source{}, fmt.Errorf("%s has no whole export of host %s; name this machine with --host, or use `astore import`", path, host)
	}
	return exportSource(path), nil
}

func exportSource(folder string) backups.Source {
	return backups.Source{Kind: backups.Export, File: backups.File{Path: folder, State: backups.Unchecked}}
}

// ownExports lists the folders that have an export of a host, the last one written first.
func ownExports(settings *config.Settings, host string) []string {
	var folders []string
	for _, export := range slices.Backward(settings.Dir.Exports()) {
		if export.Host == host {
			folders = append(folders, export.Path)
		}
	}
	if settings.Sync != "" && !slices.Contains(folders, settings.Sync) {
		folders = append(folders, settings.Sync)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !parquet.HasBackup(folder, host) })
}

// inspectStore reads a store's file whole, and describes it.
func inspectStore(path string) backups.File {
	file := backups.File{Path: path, State: backups.Sound}
	err := describeStore(&file)
	damage, isDamaged := errors.AsType[*store.DamagedError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		file.State = backups.Missing
	case isDamaged:
		file.State = backups.Damaged
		file.Fault = encode.Nullable(damage.Reason)
	case err != nil:
		file.State = backups.Unreadable
		file.Fault = encode.Nullable(err.Error())
	}
	return file
}

func describeStore(file *backups.File) error {
	info, err := os.Stat(file.Path)
	if err != nil {
		return err
	}
	file.Size = new(info.Size())
	opened, err := store.OpenFile(file.Path)
	if err != nil {
		return err
	}
	defer opened.Close()
	file.UpdatedAt = opened.Info.UpdatedAt
	file.Host = encode.Nullable(opened.Info.Host)
	file.SchemaVersion = new(opened.Info.SchemaVersion)
	if err := opened.Verify(); err != nil {
		return err
	}
	counts, err := opened.Counts()
	if err != nil {
		return err
	}
	file.Sessions = new(counts.Sessions)
	file.Events = new(counts.Events)
	return nil
}

// HadStore reports whether a folder shows that a store was once made in it.
func HadStore(dir storedir.Dir) bool {
	_, err := os.Stat(dir.Path(backup.FolderName))
	return err == nil || len(output.ReadManifest(dir)) > 0
}

// guardLostHistory notices a store that is missing, or was replaced by an older one. It holds the
// backups that have what was lost, and says so. present is zero if there is no store.
func guardLostHistory(j job, present store.Info) error {
	if j.isRestoring {
		return nil
	}
	newer, unheld, err := backup.HoldNewer(j.lock, present.UpdatedAt)
	if err != nil {
		return fmt.Errorf("cannot keep the earlier stores in %s: %w", j.lock.Path(backup.FolderName), storedir.Cause(err))
	}
	var message string
	switch {
	case present.SchemaVersion == 0 && HadStore(j.lock.Dir):
		message = "%s is missing, so a new store is built from the files that exist. `astore restore` lists what can bring back the rest."
	case newer > 0:
		message = "%s is older than a backup of it, and may lack history. `astore restore` lists what can bring that back."
	default:
		return nil
	}
	if unheld > 0 {
		message += " Do that now: too many backups wait for it, so the newest are not held."
	}
	if j.Alert != nil {
		j.Alert(message, j.lock.StorePath())
	}
	return nil
}
