package forensic

import (
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Tolerance is how far a manifest's time may lie from the signs of the move.
const Tolerance = 5 * time.Minute

func isLater(a, b record.Time) bool {
	return a != 0 && b != 0 && int64(a-b) > Tolerance.Milliseconds()
}

func isFar(a, b record.Time) bool { return isLater(a, b) || isLater(b, a) }

// Warnings lists what does not fit a manifest's record.
func (m *Move) Warnings(source, destination record.FileTimes) (warnings []string) {
	warn := func(holds bool, text string) {
		if holds {
			warnings = append(warnings, text)
		}
	}
	if m.Descent == nil {
		return []string{"source and destination are one session"}
	}
	d := m.Descent
	warn(!source.Exists, "missing source")
	warn(!destination.Exists, "missing destination")
	warn(isFar(m.Time, destination.Copied), "manifest ts far from destination filename ts")
	// Once both files have been copied, as in a restore, their birth times say nothing.
	warn(isFar(m.Time, destination.Born) && source.Exists && !isLater(source.Born, m.Time), "manifest ts far from destination birthtime")
	warn(d.Fault() == NoSharedEvents, "destination shares no events with source")
	warn(d.Shared > 0 && isLater(d.Source.Rows[d.SourceEnd-1].Time, m.Time), "destination holds source events from after the manifest ts")
	if d.Shared > 0 {
		left := d.Source.Rows[d.SourceEnd:]
		warn(m.Mode == "move" && slices.ContainsFunc(left, func(row record.Event) bool { return row.Time > m.Time }), "source grew after the move")
		warn(slices.ContainsFunc(left, func(row record.Event) bool { return isLater(m.Time, row.Time) }), "destination lacks source events from before the move")
	}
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
