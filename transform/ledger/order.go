package ledger

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// ComparePositions orders two rows of one observation as they were read.
func ComparePositions(a, b *record.Position) int {
	if a.Pass != b.Pass {
		return cmp.Compare(a.Pass, b.Pass)
	}
	return cmp.Compare(a.Row, b.Row)
}

// CompareLines orders the lines of sidecars and manifests by path, then by line.
func CompareLines(a, b record.SourceLine) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
}

// InFileOrder returns a copy of records, sorted by CompareLines.
func InFileOrder[T any](records []T, lineOf func(*T) record.SourceLine) []T {
	return sliceutil.SortedBy(records, func(a, b *T) int { return CompareLines(lineOf(a), lineOf(b)) })
}

// SortMoves returns the manifests' records in time order, without repeats.
func SortMoves(relocations []record.Relocation) []record.Relocation {
	moves := sliceutil.SortedBy(relocations, func(a, b *record.Relocation) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Key, b.Key), CompareLines(a.SourceLine, b.SourceLine))
	})
	return slices.CompactFunc(moves, func(a, b record.Relocation) bool { return a.Key == b.Key })
}

// SortLineageNames returns the lineage names in the order in which they were last changed.
func SortLineageNames(names []record.LineageName) []record.LineageName {
	changedAt := func(name *record.LineageName) record.Time { return cmp.Or(name.Updated, name.Created) }
	return sliceutil.SortedBy(names, func(a, b *record.LineageName) int {
		return cmp.Or(cmp.Compare(changedAt(a), changedAt(b)), CompareLines(a.SourceLine, b.SourceLine))
	})
}

// OverlaysOfKind returns the overlays of one kind in file order, without repeats.
func OverlaysOfKind(overlays []record.Overlay, kind record.OverlayKind) []record.Overlay {
	ofKind := sliceutil.Filter(overlays, func(o record.Overlay) bool { return o.Kind == kind })
	sorted := InFileOrder(ofKind, func(o *record.Overlay) record.SourceLine { return o.SourceLine })
	return sliceutil.DistinctBy(sorted, func(o *record.Overlay) record.Key { return o.Key })
}

// DistinctMarkRecords returns the sidecar's marks in file order, without those that would get the id
// of an earlier one.
func DistinctMarkRecords(marks []record.MarkRecord) []record.MarkRecord {
	sorted := InFileOrder(marks, func(m *record.MarkRecord) record.SourceLine { return m.SourceLine })
	return sliceutil.DistinctBy(sorted, func(m *record.MarkRecord) string {
		return record.PublicID("", m.ObservationID, m.Target, m.SessionID, m.Type, m.Label, m.Time.String())
	})
}

// BadRecord returns the problem of a curated line that is well-formed but cannot be applied.
func BadRecord(at record.SourceLine, message string) record.Problem {
	return record.Problem{Path: at.Path, Line: at.Line, Code: "bad_record", Message: message}
}
