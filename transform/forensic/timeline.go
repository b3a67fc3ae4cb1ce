package forensic

import (
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Tolerance is how far a manifest's time may lie from the signs of the move.
const Tolerance = 5 * time.Minute

// isLater reports whether both times are known, and a is after b by more than the tolerance.
func isLater(a, b record.Time) bool {
	return a != 0 && b != 0 && int64(a-b) > Tolerance.Milliseconds()
}

func isFar(a, b record.Time) bool { return isLater(a, b) || isLater(b, a) }

// Warnings returns what does not fit a manifest's record, given the times of its two files.
func (m *Move) Warnings(source, destination record.FileTimes) (warnings []string) {
	d := m.Descent
	if d == nil {
		return []string{"source and destination are one session"}
	}
	warnIf := func(holds bool, text string) {
		if holds {
			warnings = append(warnings, text)
		}
	}
	warnIf(!source.Exists, "missing source")
	warnIf(!destination.Exists, "missing destination")
	warnIf(isFar(m.Time, destination.Copied), "manifest ts far from destination filename ts")
	// Once both files have been copied, as in a restore, their birth times say nothing.
	if source.Exists && !isLater(source.Born, m.Time) {
		warnIf(isFar(m.Time, destination.Born), "manifest ts far from destination birthtime")
	}
	warnIf(d.Fault() == NoSharedEvents, "destination shares no events with source")
	if d.Shared == 0 {
		return warnings
	}

	warnIf(isLater(d.lastSharedRow().Time, m.Time), "destination holds source events from after the manifest ts")
	notCopied := d.Source.Rows[d.SourceEnd:]
	isAfterMove := func(row record.Event) bool { return row.Time > m.Time }
	isBeforeMove := func(row record.Event) bool { return isLater(m.Time, row.Time) }
	warnIf(m.Mode == "move" && slices.ContainsFunc(notCopied, isAfterMove), "source grew after the move")
	warnIf(slices.ContainsFunc(notCopied, isBeforeMove), "destination lacks source events from before the move")
	return warnings
}

// IsInferred reports whether the record was written after the fact.
func (m *Move) IsInferred() bool { return m.Confidence != ledger.Authoritative }

// Kind says whether the events bear the record out. A mover's own record is believed where one of
// its files was never read.
func (m *Move) Kind() string {
	fault := "one-session"
	if m.Descent != nil {
		fault = m.Descent.Fault()
	}
	switch {
	case m.IsInferred() && fault == "":
		return "inferred-prefix-candidate"
	case m.IsInferred():
		return "inferred-unresolved"
	case fault == NoSharedEvents:
		return "explicit-new-lineage"
	}
	return "explicit-continuation"
}
