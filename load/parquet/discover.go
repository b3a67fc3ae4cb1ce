package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
)

// Search asks which of the exports in some folders are new to a store.
type Search struct {
	Dirs []string
	// Host is the name of this machine.
	Host string
	// Exporting names the host whose export is about to be written, if one is.
	Exporting string
	// OnlyExporting passes over all other hosts.
	OnlyExporting bool
	// Home is what an export of Host or Exporting must be of, unless Adopt is set.
	Home  Home
	Adopt bool
}

// discovery is the working state of Discover.
type discovery struct {
	Search
	dir     storedir.Dir
	state   store.ImportState
	pending *Pending
}

// Discover looks at exports. Of those that the store has, it reads only the manifest.
func Discover(dir storedir.Dir, state store.ImportState, search Search) *Pending {
	d := discovery{Search: search, dir: dir, state: state, pending: &Pending{}}
	for _, folder := range search.Dirs {
		d.searchFolder(folder)
	}
	slices.SortStableFunc(d.pending.ready, func(a, b *source) int {
		return cmp.Or(
			cmp.Compare(a.host, b.host),
			cmp.Compare(a.manifest.ExportedAt, b.manifest.ExportedAt),
			cmp.Compare(a.manifest.checksum, b.manifest.checksum))
	})
	return d.pending
}

func (d *discovery) searchFolder(folder string) {
	shards, err := shardsIn(folder)
	if err != nil && !d.willBeMade(folder, err) {
		d.pending.Problems = append(d.pending.Problems, record.Problem{
			Path:    folder,
			Code:    codeUnreadable,
			Message: "the export folder cannot be read: " + storedir.Cause(err).Error(),
		})
	}
	for _, s := range shards {
		if d.OnlyExporting && s.host != d.Exporting {
			continue
		}
		if err := d.add(s); err != nil {
			d.pending.Problems = append(d.pending.Problems, record.Problem{
				Path:    s.manifestPath(),
				Code:    codeOf(err),
				Message: fmt.Sprintf("the export of host %s was not imported: %v", s.host, err),
			})
		}
	}
}

// willBeMade reports whether a folder is only missing, and the export will make it. One whose parent is
// missing too is taken to be unmounted.
func (d *discovery) willBeMade(folder string, failure error) bool {
	_, parentErr := os.Stat(filepath.Dir(folder))
	return d.Exporting != "" && errors.Is(failure, fs.ErrNotExist) && parentErr == nil
}

// add counts a host's export as known, or adds it to those that are ready.
func (d *discovery) add(s shard) error {
	m, err := s.readManifest()
	export := &source{shard: s, manifest: m}
	if s.host != d.Host {
		export.storedHost = s.host
	}
	if err == nil && m.Partial && d.hasOwnName(s) {
		return d.passOverPartial(export)
	}
	if d.isKnown(export, err) {
		d.pending.known++
		return nil
	}
	if err != nil {
		return err
	}
	if d.hasOwnName(s) && !d.Adopt {
		if err := export.checkOwner(d.dir, d.state, d.Home); err != nil {
			return err
		}
	}
	if err := export.open(); err != nil {
		return err
	}
	d.pending.ready = append(d.pending.ready, export)
	return nil
}

// passOverPartial takes note of a partial export under this machine's name. It is never restored.
func (d *discovery) passOverPartial(export *source) error {
	if !d.Adopt && !isKnownStore(d.state, export.storedHost, export.manifest.StoreID) {
		return errForeignPartial
	}
	d.pending.hasOwnPartial = true
	return nil
}

func (d *discovery) hasOwnName(s shard) bool { return s.host == d.Host || s.host == d.Exporting }

func (d *discovery) isKnown(export *source, readErr error) bool {
	// A manifest that cannot be read is a problem, unless the export is about to mend it.
	if readErr != nil && export.host != d.Exporting {
		return false
	}
	if d.hasOwnName(export.shard) {
		return export.mayReplace(d.dir, d.state, export.storedHost, export.manifest, readErr)
	}
	return d.state.HasMerged(export.storedHost, export.manifest.checksum)
}
