package totals

import (
	"slices"

	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// Set is a name for all that matches one of its patterns: a group of projects, or a person's hosts.
type Set struct {
	Name     string
	Patterns []string
}

// firstSet returns the name of the first set with a pattern that fits, or "".
func firstSet(sets []Set, fits func(pattern string) bool) string {
	for _, set := range sets {
		if slices.ContainsFunc(set.Patterns, fits) {
			return set.Name
		}
	}
	return ""
}

// location is what the patterns of a group are compared with.
type location struct{ project, folder string }

func locationOf(d *ledger.Dimensions) location { return location{project: d.Project, folder: d.Folder} }

// fits reports whether a pattern matches the project's key, the folder, or a folder above it.
func (l location) fits(pattern string) bool {
	if matches(pattern, l.project) {
		return true
	}
	pattern = folderpath.Key(pattern)
	for folder := range folderpath.SelfAndAncestors(folderpath.Key(l.folder)) {
		if matches(pattern, folder) {
			return true
		}
	}
	return false
}

// Matches reports whether a pattern of the set matches a project's key or a host.
func (s Set) Matches(key string) bool {
	return slices.ContainsFunc(s.Patterns, func(pattern string) bool { return matches(pattern, key) })
}

// HasFolder reports whether a pattern of the set matches a folder, or one above it.
func (s Set) HasFolder(folder string) bool {
	return slices.ContainsFunc(s.Patterns, location{folder: folder}.fits)
}

// UnmatchedPattern is a pattern of a group or a person that matches nothing in the ledger.
type UnmatchedPattern struct {
	// By is ByGroup or ByPerson.
	By           *Dimension
	Set, Pattern string
}

// UnmatchedPatterns checks the groups and the people, as far as a query uses them, against all of history.
func UnmatchedPatterns(catalog *ledger.Catalog, query Query) (unmatched []UnmatchedPattern) {
	check := func(by *Dimension, sets []Set, fits func(pattern string, d *ledger.Dimensions) bool) {
		if !query.Uses(by) {
			return
		}
		for _, set := range sets {
			for _, pattern := range set.Patterns {
				if !slices.ContainsFunc(catalog.Dimensions, func(d ledger.Dimensions) bool { return fits(pattern, &d) }) {
					unmatched = append(unmatched, UnmatchedPattern{By: by, Set: set.Name, Pattern: pattern})
				}
			}
		}
	}
	check(ByGroup, query.Groups, func(pattern string, d *ledger.Dimensions) bool { return locationOf(d).fits(pattern) })
	check(ByPerson, query.People, func(pattern string, d *ledger.Dimensions) bool { return matches(pattern, d.Host) })
	return unmatched
}
