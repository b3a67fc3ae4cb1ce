package parquet

import (
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/inventory"
)

// Pending is what there is to import. A nil one has nothing.
type Pending struct {
	// ready are the new exports, whole and checked.
	ready []*source
	// known counts the exports that the store has already.
	known int
	// hasOwnPartial means that a partial export of this machine was passed over.
	hasOwnPartial bool
	// Problems has one for each export or folder that cannot be used.
	Problems []record.Problem
}

func (p *Pending) sources() []*source {
	if p == nil {
		return nil
	}
	return p.ready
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
	if hasNone && p.hasOwnPartial {
		return fmt.Errorf("%s has only a partial export of this machine, which is no backup; nothing was changed",
			strings.Join(dirs, " and "))
	}
	if hasNone {
		return fmt.Errorf("there is no export in %s; `astore export --format parquet --out DIR` writes one",
			strings.Join(dirs, " or "))
	}
	return nil
}

// NameClash returns the problem of an export that has this machine's name but is another's, or nil.
func (p *Pending) NameClash() *record.Problem {
	if p == nil {
		return nil
	}
	for i := range p.Problems {
		if p.Problems[i].Code == codeForeign {
			return &p.Problems[i]
		}
	}
	return nil
}

// Changes reports whether importing would change a store that has these problems.
func (p *Pending) Changes(stored []record.Problem) bool {
	return p != nil && (len(p.ready) > 0 || !inventory.HasImportProblems(stored, p.Problems))
}

// IsEmpty reports whether no export is new.
func (p *Pending) IsEmpty() bool { return len(p.sources()) == 0 }

// HasOwn reports whether an export of this machine is new.
func (p *Pending) HasOwn() bool {
	return slices.ContainsFunc(p.sources(), func(export *source) bool { return export.storedHost == "" })
}

// OtherHosts lists the other hosts that have a new export, in order.
func (p *Pending) OtherHosts() []string {
	var hosts []string
	for _, export := range p.sources() {
		if export.storedHost != "" {
			hosts = append(hosts, export.host)
		}
	}
	return slices.Compact(hosts)
}

// Folders lists the folders that hold a new export.
func (p *Pending) Folders() []string {
	var folders []string
	for _, export := range p.sources() {
		folders = append(folders, export.dir)
	}
	return slices.Compact(folders)
}

// Tombstones returns those of each new export.
func (p *Pending) Tombstones() []forget.Received {
	var all []forget.Received
	for _, export := range p.sources() {
		all = append(all, forget.Received{
			Host:       export.storedHost,
			Path:       export.manifestPath(),
			Tombstones: export.inventory.Tombstones,
		})
	}
	return all
}
