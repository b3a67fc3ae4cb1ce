package sliceutil

import "slices"

func CompareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// SortedBy sorts wide rows by moving each only once.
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

// DistinctBy keeps the first row of each id.
func DistinctBy[T any](rows []T, id func(*T) string) []T {
	seen := make(map[string]bool, len(rows))
	return slices.DeleteFunc(rows, func(row T) bool {
		isRepeat := seen[id(&row)]
		seen[id(&row)] = true
		return isRepeat
	})
}

func AppendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
