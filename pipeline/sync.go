package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/store"
	"astore/load/storedir"
	"astore/pipeline/config"
)

// findImports looks at the exports that a refresh is to merge. It returns nil if there are none to look at.
func findImports(j job, host string, state store.ImportState) (*parquet.Pending, error) {
	search := parquet.Search{Host: host, Home: j.settings.Scope, Adopt: j.Adopt}
	exporting := cmp.Or(j.settings.Scope.Host, host)
	switch {
	case len(j.Imports) > 0:
		search.Dirs = j.Imports
		pending := parquet.Discover(j.lock.Dir, state, search)
		return pending, pending.Refusal(j.Imports)
	case j.ExportTo != "":
		search.Dirs = []string{j.ExportTo}
		search.Exporting = exporting
		search.OnlyExporting = true
		return mergeBeforeExport(parquet.Discover(j.lock.Dir, state, search))
	case j.Sync && j.settings.Sync != "":
		search.Dirs = []string{j.settings.Sync}
		search.Exporting = exporting
		return parquet.Discover(j.lock.Dir, state, search), nil
	}
	return nil, nil
}

// mergeBeforeExport returns the export that is about to be replaced, if it has to be merged first. Any
// other fault is left to the export, which refuses to replace what was not merged.
func mergeBeforeExport(found *parquet.Pending) (*parquet.Pending, error) {
	if clash := found.NameClash(); clash != nil {
		return nil, fmt.Errorf("%s: %s; nothing was changed", clash.Path, clash.Message)
	}
	if found.IsEmpty() {
		return nil, nil
	}
	return found, nil
}

// ExportRequest returns the request to export the home that is read into a folder.
func ExportRequest(settings *config.Settings, dir string) parquet.Request {
	return parquet.Request{
		Dir:     dir,
		Host:    settings.Scope.Host,
		HomeID:  settings.Scope.HomeID(),
		Prices:  settings.Prices(),
		Program: programHash(),
	}
}

// ExportForTeam writes the partial export that the config file asks for, if it does. It imports nothing.
func ExportForTeam(ctx context.Context, lock *storedir.Lock, settings *config.Settings, info store.Info) (parquet.Summary, error) {
	team := settings.TeamExport
	if team == nil {
		return parquet.Summary{}, nil
	}
	// A folder whose parent is missing is taken to be unmounted, and is not made anew.
	if _, err := os.Stat(filepath.Dir(team.Dir)); err != nil {
		return parquet.Summary{}, fmt.Errorf("the store is up to date, but the folder of team_export, %s, is out of reach: %w",
			team.Dir, storedir.Cause(err))
	}
	request := ExportRequest(settings, team.Dir)
	request.Selection = &team.Selection
	return parquet.Export(ctx, lock, info, request)
}

// exportToSync writes this host's export into the sync folder, if there is one. A folder that is out of
// reach, or in which another machine has this one's name, is a problem already.
func exportToSync(ctx context.Context, j job, result *Result) (parquet.Summary, error) {
	target := j.settings.Sync
	if target == "" || result.Imported.NameClash() != nil {
		return parquet.Summary{}, nil
	}
	if slices.ContainsFunc(result.Imported.Problems, func(p record.Problem) bool { return p.Path == target }) {
		return parquet.Summary{}, nil
	}
	return parquet.Export(ctx, j.lock, result.Info, ExportRequest(j.settings, target))
}
