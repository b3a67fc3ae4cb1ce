package ledger

import (
	"cmp"
	"math"

	"astore/extract/record"
)

// Window is the times from one up to, but not at, another.
type Window struct{ From, To record.Time }

// Always is the window that contains every time.
var Always = Window{From: math.MinInt64, To: math.MaxInt64}

// NewWindow returns a window that is open at each end whose time is zero.
func NewWindow(from, to record.Time) Window {
	return Window{From: cmp.Or(from, Always.From), To: cmp.Or(to, Always.To)}
}

// Contains reports whether a time is in the window.
func (w Window) Contains(time record.Time) bool { return time >= w.From && time < w.To }

// IsEmpty reports whether the window contains no time.
func (w Window) IsEmpty() bool { return w.From >= w.To }

// Intersect returns the times that both windows contain.
func (w Window) Intersect(other Window) Window {
	return Window{From: max(w.From, other.From), To: min(w.To, other.To)}
}
