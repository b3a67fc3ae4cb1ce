package redact

import (
	"slices"
	"strconv"

	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// renamedGroups returns numbered groups that hold the same work, by listing the new names of their
// projects and folders.
func renamedGroups(in *output.Inputs, redacted *ledger.Ledger) []totals.Set {
	var groups []totals.Set
	for i, group := range in.Groups {
		var names []string
		for no, original := range in.Ledger.Dimensions {
			if group.Matches(original.Project) {
				names = append(names, redacted.Dimensions[no].Project)
			} else if group.HasFolder(original.Folder) {
				names = append(names, redacted.Dimensions[no].Folder)
			}
		}
		groups = append(groups, numberedSet("group", i, names))
	}
	return groups
}

// renamedPeople does for people and their hosts what renamedGroups does for groups.
func renamedPeople(in *output.Inputs, redacted *ledger.Ledger) []totals.Set {
	var people []totals.Set
	for i, person := range in.People {
		var names []string
		for no, original := range in.Ledger.Dimensions {
			if person.Matches(original.Host) {
				names = append(names, redacted.Dimensions[no].Host)
			}
		}
		people = append(people, numberedSet("person", i, names))
	}
	return people
}

func numberedSet(noun string, index int, names []string) totals.Set {
	slices.Sort(names)
	return totals.Set{Name: noun + "-" + strconv.Itoa(index+1), Patterns: slices.Compact(names)}
}
