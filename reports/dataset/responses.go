package dataset

import (
	"slices"

	"astore/extract/record"
	"astore/reports/answers"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// Misses has a row for each position and cause of a cache miss.
type Misses struct {
	Position
	Cause     []int32   `json:"cause"`
	Responses []int32   `json:"responses"`
	Tokens    []int64   `json:"tokens"`
	Cost      []float64 `json:"cost"`
	// Causes are what Cause refers to, in words.
	Causes []string `json:"causes"`
}

// maxCurvePoints bounds a curve, so that the data follows the number of sessions and not of responses.
const maxCurvePoints = 100

// Curve is a session's context, response by response.
type Curve struct {
	// Step is how many responses a point stands for. It has the largest of their contexts.
	Step     int     `json:"step"`
	Contexts []int64 `json:"contexts"`
	// Misses are the points with a cache miss, and Compactions those that follow a compaction.
	Misses      []int `json:"misses,omitempty"`
	Compactions []int `json:"compactions,omitempty"`

	responses int
}

// add takes in the next response. A full curve first joins its points in pairs.
func (c *Curve) add(context int64, isMiss, isCompacted bool) {
	if c.responses == maxCurvePoints*c.Step {
		c.halve()
	}
	point := c.responses / c.Step
	c.responses++
	largest := grownAt(&c.Contexts, int32(point))
	*largest = max(*largest, context)
	if isMiss {
		c.Misses = appendOnce(c.Misses, point)
	}
	if isCompacted {
		c.Compactions = appendOnce(c.Compactions, point)
	}
}

func (c *Curve) halve() {
	c.Step *= 2
	half := len(c.Contexts) / 2
	for i := range half {
		c.Contexts[i] = max(c.Contexts[2*i], c.Contexts[2*i+1])
	}
	c.Contexts = c.Contexts[:half]
	c.Misses = halved(c.Misses)
	c.Compactions = halved(c.Compactions)
}

func halved(points []int) []int {
	for i := range points {
		points[i] /= 2
	}
	return slices.Compact(points)
}

func appendOnce(points []int, point int) []int {
	if len(points) > 0 && points[len(points)-1] == point {
		return points
	}
	return append(points, point)
}

// addResponses makes the curves and the misses, in one pass over the responses.
func (b *builder) addResponses() {
	type missKey struct {
		position
		cause int32
	}
	var rows numbering[missKey]
	var causes numbering[string]
	m := &b.Misses
	b.Details.Curves = make([]*Curve, len(b.catalog.Sessions))
	pending := b.compactionTimes()
	for response := range totals.Responses(b.source, b.query) {
		miss := insight.MissOf(response)
		if context := pricing.ContextSize(&response.UsageAmounts); context > 0 {
			passed, _ := slices.BinarySearch(pending[response.Session], response.Time)
			pending[response.Session] = pending[response.Session][passed:]
			b.curveOf(response.Session).add(context, miss.Responses > 0, passed > 0)
		}
		if miss.Responses == 0 {
			continue
		}
		cause, _ := causes.number(miss.Cause)
		key := missKey{position: b.positionOf(response.Attribution), cause: cause}
		row, isNew := rows.number(key)
		if isNew {
			m.add(key.position)
			m.Cause = append(m.Cause, cause)
		}
		*grownAt(&m.Responses, row)++
		*grownAt(&m.Tokens, row) += miss.Tokens
		*grownAt(&m.Cost, row) += nanodollars(miss.Cost)
	}
	for _, cause := range causes.values {
		m.Causes = append(m.Causes, Label(answers.DescribeMissCause(cause)))
	}
}

func (b *builder) curveOf(session ledger.SessionNo) *Curve {
	if b.Details.Curves[session] == nil {
		b.Details.Curves[session] = &Curve{Step: 1}
	}
	return b.Details.Curves[session]
}

// compactionTimes returns the sorted times of each session's compactions.
func (b *builder) compactionTimes() [][]record.Time {
	numbers := b.sessionNumbers()
	times := make([][]record.Time, len(b.catalog.Sessions))
	for _, compaction := range b.in.Ledger.Compactions {
		if no, isKnown := numbers[compaction.SessionID]; isKnown && compaction.Time != 0 {
			times[no] = append(times[no], compaction.Time)
		}
	}
	for _, ofSession := range times {
		slices.Sort(ofSession)
	}
	return times
}
