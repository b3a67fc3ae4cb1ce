package compat

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

// fromSharedEvents is the source of row numbers that were found by comparing the events of files.
const fromSharedEvents = "shared-events"

// visit says where in a file its copied history ends (the arrival), and where the file was first
// copied from (the departure). Neither limits its time: a session also owns the rows after that.
type visit struct {
	ArrivalRow         int32       `json:"arrivalRow,omitempty"`
	DepartureRow       int32       `json:"departureRow,omitempty"`
	VisitRows          int32       `json:"visitRows"`
	ArrivalTimestamp   record.Time `json:"arrivalTimestamp,omitempty"`
	DepartureTimestamp record.Time `json:"departureTimestamp,omitempty"`
	Confidence         string      `json:"confidence"`
	Source             string      `json:"source"`
}

// attachVisits sets the visit of each session that has an edge.
func (x *index) attachVisits() {
	lastCopiedRows := x.lastCopiedRows()
	visitOf := func(f *file) *visit {
		if f.visit == nil {
			f.visit = &visit{
				ArrivalRow: lastCopiedRows[f],
				VisitRows:  f.session.Events,
				Confidence: ledger.High,
				Source:     fromSharedEvents,
			}
		}
		return f.visit
	}
	// The edges are in time order, so the first one of a session is its earliest.
	for i := range x.Ledger.Edges {
		edge := &x.Ledger.Edges[i]
		source := x.primary[edge.Source]
		from := visitOf(source)
		to := visitOf(x.primary[edge.Target])
		to.ArrivalTimestamp = cmp.Or(to.ArrivalTimestamp, edge.Time)
		if from.DepartureTimestamp == 0 && edge.Type != record.Subagent {
			from.DepartureTimestamp = edge.Time
			from.DepartureRow = min(to.ArrivalRow, source.Events)
		}
	}
}

// lastCopiedRows returns the last row of each primary file that another session owns.
func (x *index) lastCopiedRows() map[*file]int32 {
	lastRows := map[*file]int32{}
	for _, inherited := range x.Ledger.Inherited {
		f := x.byObservation[inherited.Observation]
		isStillInFile := inherited.Pass == f.Pass
		if f.isPrimary() && isStillInFile && x.primaryOf(inherited.Owner) != f {
			lastRows[f] = max(lastRows[f], inherited.LastRow)
		}
	}
	return lastRows
}
