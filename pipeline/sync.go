package pipeline

import (
	"cmp"
	"context"
	"slices"

	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/store"
)

// findImports looks at the exports that a refresh is to merge. It returns nil if there are none to look at.
func findImports(j job, host string, state store.ImportState) (*parquet.Pending, error) {
	dir := j.lock.Dir
	exporting := cmp.Or(j.settings.Scope.Host, host)
	switch {
	case len(j.Imports) > 0:
		pending := parquet.Discover(dir, state, parquet.Search{Dirs: j.Imports, Host: host})
		return pending, pending.Refusal(j.Imports)
	case j.ExportTo != "":
		search := parquet.Search{Dirs: []string{j.ExportTo}, Host: host, Exporting: exporting, OnlyExporting: true}
		if pending := parquet.Discover(dir, state, search); len(pending.Hosts()) > 0 {
			return pending, nil
		}
	case j.Sync && j.settings.Sync != "":
		search := parquet.Search{Dirs: []string{j.settings.Sync}, Host: host, Exporting: exporting}
		return parquet.Discover(dir, state, search), nil
	}
	return nil, nil
}

// exportToSync writes this host's export into the sync folder, unless there is none or it is out of reach.
func exportToSync(ctx context.Context, j job, result *Result) (parquet.Summary, error) {
	target := j.settings.Sync
	if target == "" || slices.ContainsFunc(result.Imported.Problems, func(p record.Problem) bool { return p.Path == target }) {
		return parquet.Summary{}, nil
	}
	return parquet.Export(ctx, j.lock, result.Info, parquet.Request{Dir: target, Host: j.settings.Scope.Host})
}
