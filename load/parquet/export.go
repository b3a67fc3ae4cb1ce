package parquet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/partial"
	"astore/transform/pricing"
)

// Request asks for a host's facts to be written into a folder.
type Request struct {
	Dir string
	// Host is as files record it: empty for this machine.
	Host string
	// HomeID identifies the home that the host's files are read from.
	HomeID string
	// Selection makes the export a partial one. Nil means a whole one.
	Selection *partial.Selection
	// Adopt lets a partial export replace one that another store wrote under the host's name.
	Adopt  bool
	Prices *pricing.Table
	// Program identifies this build. Another one may count differently.
	Program string
	// Thorough also finds and replaces files that were damaged without a change of size.
	Thorough bool
}

// Summary says what an export holds, and how many of its files had to be written.
type Summary struct {
	Host           string
	Files, Written int
	Bytes          int64
	// Unmatched are the selection's patterns that chose nothing. It is empty if nothing had to be done.
	Unmatched []string
}

// Export writes the store's facts as Parquet. It leaves alone the files that are as they should be,
// and those of other hosts. info is the store's.
func Export(ctx context.Context, lock *storedir.Lock, info store.Info, request Request) (Summary, error) {
	target := shard{dir: request.Dir, host: cmp.Or(request.Host, info.Host)}
	e := exporter{Request: request, partWriter: partWriter{lock: lock, target: target, check: target.checkSize}}
	if request.Thorough {
		e.check = remembered(target.checkContent)
	}
	e.before, e.beforeErr = target.readManifest()
	if e.isUpToDate(info.Revision) {
		return e.before.summary(0), nil
	}
	var err error
	e.store, err = store.Open(lock.Dir)
	if err != nil {
		return Summary{}, err
	}
	defer e.store.Close()
	summary, err := e.run(ctx)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return Summary{}, fmt.Errorf("cannot export host %s to %s: %s", target.host, target.dir, reason)
	}
	return summary, nil
}

// exporter is the working state of Export.
type exporter struct {
	Request
	partWriter
	state store.ImportState
	// before is the manifest that is in place. It is nil if reading it failed with beforeErr.
	before    *manifest
	beforeErr error
}

// isUpToDate reports whether the export in place was written from this revision, and is still whole.
func (e *exporter) isUpToDate(revision string) bool {
	if e.before == nil || e.Thorough {
		return false
	}
	last := e.lock.FindExport(e.Dir, e.target.host)
	isSame := last.Revision == revision && last.Manifest == e.before.checksum && last.Selection == e.Selection.ID()
	return isSame && checkAll(e.before.Parts, e.check) == nil
}

func (e *exporter) run(ctx context.Context) (Summary, error) {
	state, err := e.store.ReadImportState()
	if err != nil {
		return Summary{}, err
	}
	e.state = state.WithExports(e.lock.Exports(), e.store.Info.Revision)
	if err := e.claim(); err != nil {
		return Summary{}, err
	}
	staged, err := stageFacts(e.lock, e.store, e.Request, e.target.host)
	if err != nil {
		return Summary{}, err
	}
	inputs, err := staged.addTotals(ctx, e.Request, e.earlierTotals())
	if err != nil {
		return Summary{}, err
	}
	inPlace, err := e.writeTables(ctx, staged, inputs)
	if err != nil {
		return Summary{}, err
	}
	e.target.removeUnlisted(inPlace, staged.tables)
	summary := inPlace.summary(e.written)
	summary.Unmatched = staged.unmatched
	written := e.newRecord()
	written.Revision = e.store.Info.Revision
	written.Manifest = inPlace.checksum
	return summary, e.lock.RecordExport(written)
}

// newRecord returns the folder's record of the export, as it is before anything is written.
func (e *exporter) newRecord() storedir.Export {
	return storedir.Export{Path: e.Dir, Host: e.target.host, StoreID: e.state.StoreID, Selection: e.Selection.ID()}
}

// claim makes sure that the host's files may be replaced. If there are none yet, it records whose they will be.
func (e *exporter) claim() error {
	if !slices.Contains(HostsIn(e.Dir), e.target.host) {
		return e.lock.RecordExport(e.newRecord())
	}
	isPartial := e.Selection != nil
	wasPartial := e.lock.FindExport(e.Dir, e.target.host).Selection != ""
	if e.before != nil {
		wasPartial = e.before.Partial
	}
	otherwise := fmt.Sprintf("choose another folder, or remove the %s folders there", e.target.partition())
	switch {
	case isPartial && !wasPartial:
		return errors.New("an export of that name is there that may be a backup, and a partial one never replaces it; " + otherwise)
	case wasPartial && !isPartial:
		return errors.New("a partial export of that name is there, and a whole one would show its readers everything; " + otherwise)
	case isPartial && e.before != nil:
		if e.Adopt || isKnownStore(e.state, e.Host, e.before.StoreID) {
			return nil
		}
		return errForeignPartial
	case e.target.mayReplace(e.lock.Dir, e.state, e.Host, e.before, e.beforeErr):
		return nil
	}
	return fmt.Errorf("another store's export of that name is there, which this store has not merged; "+
		"`astore import %s` merges it or says why it cannot. Otherwise take another --host, %s", e.Dir, otherwise)
}

// earlierTotals leaves out the months of which a file has to be mended.
func (e *exporter) earlierTotals() earlierTotals {
	if e.before == nil {
		return earlierTotals{}
	}
	earlier := earlierTotals{inputs: maps.Clone(e.before.Inputs), parts: e.before.Parts}
	for _, t := range totalTables() {
		for _, p := range earlier.parts {
			if p.Table == t.name && e.check(p) != nil {
				delete(earlier.inputs, p.Month)
			}
		}
	}
	return earlier
}

// writeTables returns the manifest that is in place afterwards.
func (e *exporter) writeTables(ctx context.Context, staged *staging, inputs map[string]string) (*manifest, error) {
	parts := staged.parts()
	if e.isIncluded(parts) {
		return e.before, nil
	}
	if e.before != nil {
		e.reusable = e.before.Parts
	}
	if err := e.writeAll(ctx, staged.tables, parts); err != nil {
		return nil, err
	}
	return e.writeManifest(parts, inputs)
}

// hasMergedBefore reports whether the export in place is another store's, which this one has merged.
func (e *exporter) hasMergedBefore() bool {
	return e.before != nil && e.state.HasMerged(e.Host, e.before.checksum)
}

// isIncluded reports whether another store has merged just these rows into the export in place. Two
// clones of a home see different files as present, so they would otherwise take turns for ever.
func (e *exporter) isIncluded(parts []part) bool {
	if !e.hasMergedBefore() || !slices.Contains(e.before.Includes, contentID(parts)) {
		return false
	}
	return checkAll(e.before.Parts, e.check) == nil
}

// writeManifest returns the manifest that is in place afterwards. One that would say the same is left
// alone, or hosts that import each other would never come to rest.
func (e *exporter) writeManifest(parts []part, inputs map[string]string) (*manifest, error) {
	next := &manifest{
		Format:     exportFormat,
		Version:    LayoutVersion,
		Host:       e.target.host,
		StoreID:    e.state.StoreID,
		Partial:    e.Selection != nil,
		ExportedAt: record.TimeOf(time.Now()),
		Inputs:     inputs,
		Parts:      parts,
	}
	if !next.Partial {
		next.HomeID = e.HomeID
	}
	if before := e.before; before != nil {
		if before.StoreID == next.StoreID && before.Version == next.Version && slices.Equal(before.Parts, parts) {
			return before, nil
		}
		next.ExportedAt = max(next.ExportedAt, before.ExportedAt+1) // The clock may have been set back.
	}
	if e.hasMergedBefore() {
		next.Includes = withLatest(e.before.Includes, contentID(e.before.Parts))
	}
	if err := e.lock.WriteFile(e.target.manifestPath(), encode.JSON(next)); err != nil {
		return nil, err
	}
	return e.target.readManifest()
}

func (m *manifest) summary(written int) Summary {
	summary := Summary{Host: m.Host, Files: len(m.Parts), Written: written}
	for _, p := range m.Parts {
		summary.Bytes += p.Size
	}
	return summary
}
