package totals

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Block is a stretch of activity without a break.
type Block struct {
	Start, End record.Time
	Session    ledger.SessionNo
}

// Duration returns the block's length.
func (b Block) Duration() time.Duration { return time.Duration(b.End-b.Start) * time.Millisecond }

// TimeSum is the time of a group.
type TimeSum struct {
	Key GroupKey
	// Active is the union of the group's intervals, and Agent their plain sum.
	Active, Agent time.Duration
	// Subagent is the sub-agents' share of Agent.
	Subagent time.Duration
	// Blocks are the group's intervals, joined within each session and sorted by start.
	Blocks []Block
	// SessionsWithoutTimes counts the sessions whose rows have no time, so that theirs is unknown.
	SessionsWithoutTimes int
}

// TimeSums is the answer to a question about time. Groups are sorted by key.
type TimeSums struct {
	Groups []TimeSum
	Total  TimeSum
}

// Time adds up active time. An interval is cut at the ends of periods and of the query's range, so
// that days add up to the whole. The idle limit must be no shorter than the grain that the ledger was
// derived with.
func Time(source ledger.Source, query Query) TimeSums {
	groups := newGrouper(source, query)
	return sumTime(groups, selectIntervals(source, groups))
}

func selectIntervals(source ledger.Source, groups *grouper) iter.Seq[*ledger.Interval] {
	return source.SelectIntervals(groups.selection, groups.query.idle())
}

func sumTime(groups *grouper, intervals iter.Seq[*ledger.Interval]) TimeSums {
	var sums TimeSums
	for interval := range intervals {
		start := max(interval.Start, groups.selection.Window.From)
		end := min(interval.Time, groups.selection.Window.To)
		isSubagent := groups.catalog.Sessions[interval.Session].IsSubagent
		for start < end {
			group := groups.find(interval.At(start))
			block := Block{Start: start, End: min(end, groups.periodEnd()), Session: interval.Session}
			if group != noGroup {
				grownAt(&sums.Groups, group).add(block, isSubagent)
				sums.Total.add(block, isSubagent)
			}
			start = block.End
		}
	}
	for _, group := range groups.unmeasured(lacksTimes) {
		sums.Total.SessionsWithoutTimes++
		if group != noGroup {
			grownAt(&sums.Groups, group).SessionsWithoutTimes++
		}
	}
	for group := range sums.Groups {
		sums.Groups[group].Key = groups.keys[group]
		sums.Groups[group].finish()
	}
	sums.Total.finish()
	slices.SortFunc(sums.Groups, func(a, b TimeSum) int { return compareKeys(a.Key, b.Key) })
	return sums
}

func lacksTimes(session *ledger.Session) bool {
	return session.TimedEvents == 0 && session.Messages > 0
}

func (s *TimeSum) add(block Block, isSubagent bool) {
	s.Agent += block.Duration()
	if isSubagent {
		s.Subagent += block.Duration()
	}
	s.Blocks = appendBlock(s.Blocks, block)
}

// appendBlock extends the last block instead, if the next one continues it.
func appendBlock(blocks []Block, next Block) []Block {
	last := sliceutil.Last(blocks)
	if last == nil || last.Session != next.Session || last.End != next.Start {
		return append(blocks, next)
	}
	last.End = next.End
	return blocks
}

// finish joins the blocks that came out of order, sorts them, and works out Active.
func (s *TimeSum) finish() {
	slices.SortFunc(s.Blocks, func(a, b Block) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.Start, b.Start))
	})
	unjoined := s.Blocks
	s.Blocks = s.Blocks[:0]
	for _, block := range unjoined {
		s.Blocks = appendBlock(s.Blocks, block)
	}
	slices.SortFunc(s.Blocks, func(a, b Block) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Session, b.Session))
	})
	s.Active = 0
	for _, block := range s.Union() {
		s.Active += block.Duration()
	}
}

// MergeTimes returns the time of several groups together. Its Key is empty.
func MergeTimes(sums ...TimeSum) TimeSum {
	var merged TimeSum
	for _, sum := range sums {
		merged.Agent += sum.Agent
		merged.Subagent += sum.Subagent
		merged.SessionsWithoutTimes += sum.SessionsWithoutTimes
		merged.Blocks = append(merged.Blocks, sum.Blocks...)
	}
	merged.finish()
	return merged
}

// Union returns the blocks, with those that overlap or touch joined. Each keeps the session that began it.
func (s *TimeSum) Union() (union []Block) {
	for _, block := range s.Blocks {
		if last := sliceutil.Last(union); last != nil && block.Start <= last.End {
			last.End = max(last.End, block.End)
		} else {
			union = append(union, block)
		}
	}
	return union
}

// Shares divides the group's active time among its blocks. A moment that several blocks cover goes to
// the one that began first, so the shares add up to Active.
func (s *TimeSum) Shares() iter.Seq2[Block, time.Duration] {
	return func(yield func(Block, time.Duration) bool) {
		coveredUntil := ledger.Always.From
		for _, block := range s.Blocks {
			uncovered := Block{Start: max(block.Start, coveredUntil), End: max(block.End, coveredUntil)}
			coveredUntil = uncovered.End
			if !yield(block, uncovered.Duration()) {
				return
			}
		}
	}
}
