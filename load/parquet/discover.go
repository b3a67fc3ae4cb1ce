package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/inventory"
)

// Search asks which of the exports in some folders are new to a store.
type Search struct {
	Dirs []string
	// Host is the name of this machine.
	Host string
	// Exporting names the host whose export is about to be written. If this store wrote the one that
	// is there, that is passed over.
	Exporting string
	// OnlyExporting passes over all other hosts.
	OnlyExporting bool
}

// Pending is what a search found. A nil one has nothing to import.
type Pending struct {
	// ready are the new exports, whole and checked.
	ready []*source
	// known counts the exports that the store has already.
	known int
	// Problems has one for each export or folder that cannot be used.
	Problems []record.Problem
}

// Discover looks at exports. Of those that the store has, it reads only the manifest.
func Discover(dir storedir.Dir, state store.ImportState, search Search) *Pending {
	pending := &Pending{}
	for _, folder := range search.Dirs {
		shards, err := shardsIn(folder)
		if err != nil && search.needs(folder, err) {
			pending.Problems = append(pending.Problems, record.Problem{
				Path:    folder,
				Code:    codeUnreadable,
				Message: "the export folder cannot be read: " + storedir.Cause(err).Error(),
			})
		}
		for _, s := range shards {
			if s.host == search.Exporting || !search.OnlyExporting {
				pending.add(dir, state, search, s)
			}
		}
	}
	slices.SortStableFunc(pending.ready, func(a, b *source) int {
		return cmp.Or(
			cmp.Compare(a.host, b.host),
			cmp.Compare(a.manifest.ExportedAt, b.manifest.ExportedAt),
			cmp.Compare(a.manifest.checksum, b.manifest.checksum))
	})
	return pending
}

// needs reports whether it is a problem that a folder cannot be read. It is none if the export will make it.
func (s Search) needs(folder string, failure error) bool {
	_, parentErr := os.Stat(filepath.Dir(folder))
	willBeMade := s.Exporting != "" && errors.Is(failure, fs.ErrNotExist) && parentErr == nil
	return !s.OnlyExporting && !willBeMade
}

func (p *Pending) add(dir storedir.Dir, state store.ImportState, search Search, s shard) {
	m, err := s.readManifest()
	export := &source{shard: s, manifest: m}
	if s.host != search.Host {
		export.storedHost = s.host
	}
	isOwn := s.host == search.Exporting && s.isWrittenBy(dir, state, m)
	if isOwn || err == nil && state.HasMerged(export.storedHost, m.checksum) {
		p.known++
		return
	}
	if err == nil {
		err = export.open()
	}
	if err == nil {
		p.ready = append(p.ready, export)
		return
	}
	fault, _ := errors.AsType[exportFault](err)
	p.Problems = append(p.Problems, record.Problem{
		Path:    s.manifestPath(),
		Code:    cmp.Or(fault.code, codeUnreadable),
		Message: fmt.Sprintf("the export of host %s was not imported: %v", s.host, err),
	})
}

// Refusal returns the reason for which an import that a person asked for must change nothing, if
// there is one. An export that is still on its way is none, as long as there are others.
func (p *Pending) Refusal(dirs []string) error {
	hasNone := len(p.ready)+p.known == 0
	for _, problem := range p.Problems {
		if problem.Code != codeIncomplete || hasNone {
			return fmt.Errorf("%s: %s; nothing was changed", problem.Path, problem.Message)
		}
	}
	if hasNone {
		return fmt.Errorf("there is no export in %s; `astore export --format parquet --out DIR` writes one", strings.Join(dirs, " or "))
	}
	return nil
}

// Changes reports whether importing would change a store that has these problems.
func (p *Pending) Changes(stored []record.Problem) bool {
	return p != nil && (len(p.ready) > 0 || !inventory.HasImportProblems(stored, p.Problems))
}

// Hosts lists the hosts that have a new export, in order.
func (p *Pending) Hosts() []string {
	if p == nil {
		return nil
	}
	var hosts []string
	for _, export := range p.ready {
		hosts = append(hosts, export.host)
	}
	return slices.Compact(hosts)
}

// Folders lists the folders that hold a new export.
func (p *Pending) Folders() []string {
	if p == nil {
		return nil
	}
	var folders []string
	for _, export := range p.ready {
		folders = append(folders, export.dir)
	}
	return slices.Compact(folders)
}

// Tombstones lists those that the new exports bring.
func (p *Pending) Tombstones() []record.Tombstone {
	if p == nil {
		return nil
	}
	var all []record.Tombstone
	for _, export := range p.ready {
		all = append(all, export.inventory.Tombstones...)
	}
	return all
}
