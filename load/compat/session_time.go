package compat

import (
	"cmp"
	"math"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// fromOwnedGaps is the source of all active time: the gaps between the rows that sessions own.
const fromOwnedGaps = "owned-event-timestamp-gaps"

// activeAmount is an amount of active time. The minutes are exact, so that they add up.
type activeAmount struct {
	ActiveMinutes  float64 `json:"activeMinutes"`
	ActiveHours    float64 `json:"activeHours"`
	WorkBlockCount int     `json:"workBlockCount"`
}

func newActiveAmount(active time.Duration, workBlocks int) activeAmount {
	return activeAmount{
		ActiveMinutes:  active.Minutes(),
		ActiveHours:    math.Round(active.Hours()*100) / 100,
		WorkBlockCount: workBlocks,
	}
}

func (x *index) idleMinutes() float64 { return cmp.Or(x.Idle, totals.DefaultIdle).Minutes() }

// attachActiveTime sets each session's own time. It regroups the projects' blocks, which are far
// fewer than the ledger's intervals. A session that worked in several projects has blocks in each.
func (x *index) attachActiveTime() {
	bySession := make(map[ledger.SessionNo][]totals.Block, len(x.primary))
	for i := range x.projectTimes {
		for _, block := range x.projectTimes[i].Blocks {
			bySession[block.Session] = append(bySession[block.Session], block)
		}
	}
	for session, blocks := range bySession {
		slices.SortFunc(blocks, func(a, b totals.Block) int { return cmp.Compare(a.Start, b.Start) })
		sum := totals.TimeSum{Blocks: blocks}
		f := x.primaryOf(session)
		for _, block := range sum.Union() {
			f.activeTime += block.Duration()
			f.workBlocks++
		}
	}
}

// hasKnownTime reports whether a primary file's active time is known, even if it is zero.
func (f *file) hasKnownTime() bool { return f.TimedEvents > 0 || f.activeTime > 0 }

// sessionTime is the active time of the rows that a session owns.
type sessionTime struct {
	activeAmount
	IdleThresholdMinutes  float64     `json:"idleThresholdMinutes"`
	FirstWorkedAt         record.Time `json:"firstWorkedAt,omitempty"`
	LastWorkedAt          record.Time `json:"lastWorkedAt,omitempty"`
	EventCount            int32       `json:"eventCount"`
	RowRange              rowRange    `json:"rowRange"`
	Source                string      `json:"source"`
	Confidence            string      `json:"confidence"`
	ExcludedFromAggregate bool        `json:"excludedFromAggregate"`
	Warnings              []string    `json:"warnings"`
}

type rowRange struct {
	ArrivalRow   int32 `json:"arrivalRow"`
	DepartureRow int32 `json:"departureRow"`
}

// sessionTime returns the time of a primary file, or nil if it is unknown.
func (x *index) sessionTime(f *file) *sessionTime {
	if !f.hasKnownTime() {
		return nil
	}
	rows := rowRange{ArrivalRow: 1, DepartureRow: f.Events}
	if f.visit != nil {
		rows.ArrivalRow = max(1, f.visit.ArrivalRow)
	}
	return &sessionTime{
		activeAmount:         newActiveAmount(f.activeTime, f.workBlocks),
		IdleThresholdMinutes: x.idleMinutes(),
		FirstWorkedAt:        f.session.Start,
		LastWorkedAt:         f.session.End,
		EventCount:           f.session.TimedEvents,
		RowRange:             rows,
		Source:               fromOwnedGaps,
		Confidence:           ledger.High,
		Warnings:             []string{},
	}
}
