package ledger

import (
	"math"

	"astore/extract/record"
)

// Window is the times from one up to but not at another.
type Window struct{ From, To record.Time }

var Always = Window{math.MinInt64, math.MaxInt64}

func (w Window) Contains(time record.Time) bool { return time >= w.From && time < w.To }

func (w Window) Intersect(other Window) Window {
	return Window{max(w.From, other.From), min(w.To, other.To)}
}
