package compat

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
)

// mapSlice converts each element of a slice. The result is never nil.
func mapSlice[From, To any](from []From, convert func(*From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = convert(&from[i])
	}
	return to
}

// sortedSet sorts a slice in place and drops its repeats. The result is never nil.
func sortedSet[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return encode.List(slices.Compact(list))
}

// byKey indexes sidecar records by their key. A record may be repeated in several files, and is then
// taken from the last by path.
func byKey[T any](records []T, lineOf func(*T) record.SourceLine) map[record.Key]*T {
	indexed := make(map[record.Key]*T, len(records))
	for i := range records {
		line := lineOf(&records[i])
		earlier := indexed[line.Key]
		if earlier == nil || line.Path > lineOf(earlier).Path {
			indexed[line.Key] = &records[i]
		}
	}
	return indexed
}
