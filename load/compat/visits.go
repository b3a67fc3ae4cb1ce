package compat

import (
	"cmp"

	"astore/extract/record"
	"astore/transform"
)

const fromSharedEvents = "shared-events"

// visit says where in a file its copied history ends, and where it was first copied onward.
// Neither limits its time: a session owns what was written after it was copied, too.
type visit struct {
	ArrivalRow         int32       `json:"arrivalRow,omitempty"`
	DepartureRow       int32       `json:"departureRow,omitempty"`
	VisitRows          int32       `json:"visitRows"`
	ArrivalTimestamp   record.Time `json:"arrivalTimestamp,omitempty"`
	DepartureTimestamp record.Time `json:"departureTimestamp,omitempty"`
	Confidence         string      `json:"confidence"`
	Source             string      `json:"source"`
}

func (v *visit) copiedRows() int32 {
	if v == nil {
		return 0
	}
	return v.ArrivalRow
}

// findVisits has a visit for each session with an edge, by the session's id.
func (l *layout) findVisits() map[string]*visit {
	copied := map[string]int32{}
	for _, run := range l.Ledger.Inherited {
		if f := l.byKey[run.Observation]; f.isBest() && run.Pass == f.Pass && l.Ledger.Sessions[run.Owner].ID != f.SessionID {
			copied[f.SessionID] = max(copied[f.SessionID], run.LastRow)
		}
	}
	visits := map[string]*visit{}
	of := func(id string) *visit {
		if visits[id] == nil {
			visits[id] = &visit{ArrivalRow: copied[id], VisitRows: l.best[id].session.Events, Confidence: transform.High, Source: fromSharedEvents}
		}
		return visits[id]
	}
	// The edges are in time order.
	for _, e := range l.Ledger.Edges {
		from, to := of(e.Source), of(e.Target)
		to.ArrivalTimestamp = cmp.Or(to.ArrivalTimestamp, e.Time)
		if from.DepartureTimestamp == 0 && e.Type != record.Subagent {
			from.DepartureTimestamp, from.DepartureRow = e.Time, min(to.ArrivalRow, l.best[e.Source].Events)
		}
	}
	return visits
}
