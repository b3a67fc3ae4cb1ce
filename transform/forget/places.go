package forget

import (
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/ownership"
)

// placeRules applies the rules that go by project or folder, and remembers where they applied.
type placeRules struct {
	index      *tombstone.Index
	attributor *ownership.Attributor
	// rules is indexed by DimensionsNo, and grows with the attributor's list.
	rules []placeRule
	// lostFolders are those in which a rule removed something.
	lostFolders map[string]lostFolder
}

// placeRule is what the tombstones and exclusions say of one combination of dimensions.
type placeRule struct {
	folder string
	// before is the time before which work is forgotten.
	before     record.Time
	isExcluded bool
	// hasSurvivor means that a row stays here.
	hasSurvivor bool
}

type lostFolder struct {
	cause  tombstone.Cause
	before record.Time
}

func newPlaceRules(index *tombstone.Index, attributor *ownership.Attributor) *placeRules {
	return &placeRules{index: index, attributor: attributor, lostFolders: map[string]lostFolder{}}
}

// judge returns why work in a place at a time goes, or Kept.
func (p *placeRules) judge(no ledger.DimensionsNo, time record.Time) tombstone.Cause {
	for _, d := range p.attributor.Dimensions()[len(p.rules):] {
		p.rules = append(p.rules, placeRule{
			folder:     d.Folder,
			before:     max(p.index.ProjectBefore(d.Project), p.index.ProjectBefore(d.Folder)),
			isExcluded: p.index.IsExcluded(d.Folder),
		})
	}
	rule := &p.rules[no]
	var cause tombstone.Cause
	switch {
	case time < rule.before:
		cause = tombstone.Forgotten
	case rule.isExcluded:
		cause = tombstone.Excluded
	default:
		return tombstone.Kept
	}
	if rule.folder != "" && p.lostFolders[rule.folder].cause < cause {
		p.lostFolders[rule.folder] = lostFolder{cause: cause, before: rule.before}
	}
	return cause
}

// judgeFolder is judge for a folder that no row need name.
func (p *placeRules) judgeFolder(host, cwd string, time record.Time) tombstone.Cause {
	return p.judge(p.attributor.Number(host, record.Context{Cwd: cwd}, time), time)
}

// surviving returns the places in which a row stays.
func (p *placeRules) surviving() (places []ledger.Dimensions) {
	for no, rule := range p.rules {
		if rule.hasSurvivor {
			places = append(places, p.attributor.Dimensions()[no])
		}
	}
	return places
}

// removeEmptyFolders removes the names of the lost folders in which no row is left. It returns a
// project tombstone for each forgotten one, which keeps the project's work out even when nothing
// says any more which project the folder belonged to.
func (p *placeRules) removeEmptyFolders(names *nameSet) (tombstones []record.Tombstone) {
	for _, place := range p.surviving() {
		names.keep(place.Folder)
	}
	byTime := map[record.Time][]record.Key{}
	for folder, lost := range p.lostFolders {
		if names.isKept(folder) {
			continue
		}
		names.remove(lost.cause, folder)
		if lost.cause == tombstone.Forgotten && p.index.ProjectBefore(folder) < lost.before {
			byTime[lost.before] = append(byTime[lost.before], tombstone.Project.Hash(folder))
		}
	}
	for _, before := range slices.Sorted(maps.Keys(byTime)) {
		tombstones = append(tombstones, record.NewTombstones(record.ProjectTombstone, before, byTime[before])...)
	}
	return tombstones
}
