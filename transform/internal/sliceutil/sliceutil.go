// Package sliceutil has the few helpers for slices and sorting that the standard library lacks.
package sliceutil

import "slices"

// FalseFirst compares two booleans so that false sorts before true.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// TrueFirst compares two booleans so that true sorts before false.
func TrueFirst(a, b bool) int { return FalseFirst(b, a) }

// SortedBy returns a sorted copy. It sorts pointers, so that each wide row is moved only once.
func SortedBy[T any](rows []T, compare func(a, b *T) int) []T {
	pointers := make([]*T, len(rows))
	for i := range rows {
		pointers[i] = &rows[i]
	}
	slices.SortFunc(pointers, compare)
	sorted := make([]T, len(rows))
	for i, row := range pointers {
		sorted[i] = *row
	}
	return sorted
}

// DistinctBy keeps the first row of each id, in place.
func DistinctBy[T any, ID comparable](rows []T, idOf func(*T) ID) []T {
	seen := make(map[ID]bool, len(rows))
	return slices.DeleteFunc(rows, func(row T) bool {
		id := idOf(&row)
		isRepeat := seen[id]
		seen[id] = true
		return isRepeat
	})
}

// Filter returns a new slice of the rows to keep.
func Filter[T any](rows []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !keep(row) })
}

// AppendNew appends the items that are neither empty nor in the list already.
func AppendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// InsertSorted adds an item to a sorted list, unless the list has it.
func InsertSorted(list []string, item string) []string {
	at, isListed := slices.BinarySearch(list, item)
	if isListed {
		return list
	}
	return slices.Insert(list, at, item)
}

// Last returns a pointer to the last row, or nil if there is none.
func Last[T any](rows []T) *T {
	if len(rows) == 0 {
		return nil
	}
	return &rows[len(rows)-1]
}
