package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/forget"
	"astore/transform/ledger"
)

// listProblems returns the problems that deriving found and those of the files that still exist,
// sorted by path and line.
func listProblems(inventory *ledger.Inventory, found ...[]record.Problem) []record.Problem {
	isGone := map[record.Key]bool{}
	for i := range inventory.Files {
		if file := &inventory.Files[i]; !file.Present {
			isGone[file.Key] = true
		}
	}
	problems := append(slices.Concat(found...), forget.PendingProblems(inventory.Tombstones)...)
	for _, problem := range inventory.Problems {
		if !isGone[problem.File] {
			problems = append(problems, problem)
		}
	}
	slices.SortFunc(problems, func(a, b record.Problem) int {
		return cmp.Or(compareProblems(a, b), cmp.Compare(a.File, b.File))
	})
	// Transcripts that share a companion file each report its fault. Once is enough.
	return slices.CompactFunc(problems, func(a, b record.Problem) bool {
		return a.File != b.File && compareProblems(a, b) == 0
	})
}

func compareProblems(a, b record.Problem) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Code, b.Code),
		cmp.Compare(a.Message, b.Message),
	)
}
