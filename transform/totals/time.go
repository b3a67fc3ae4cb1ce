package totals

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Block is a stretch of activity without a break.
type Block struct {
	Start, End record.Time
	Session    ledger.SessionNo
}

// Duration is the block's length.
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

func (s *TimeSum) add(block Block, isSubagent bool) {
	if s.Agent += block.Duration(); isSubagent {
		s.Subagent += block.Duration()
	}
	if count := len(s.Blocks); count > 0 {
		if last := &s.Blocks[count-1]; last.Session == block.Session && last.End == block.Start {
			last.End = block.End
			return
		}
	}
	s.Blocks = append(s.Blocks, block)
}

func (s *TimeSum) Finish() {
	slices.SortFunc(s.Blocks, func(a, b Block) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Session, b.Session)) })
	for _, block := range s.Union() {
		s.Active += block.Duration()
	}
}

// Union joins the blocks that overlap or touch. Each keeps the session that began it.
func (s *TimeSum) Union() []Block {
	var union []Block
	for _, block := range s.Blocks {
		if count := len(union); count > 0 && block.Start <= union[count-1].End {
			union[count-1].End = max(union[count-1].End, block.End)
		} else {
			union = append(union, block)
		}
	}
	return union
}

// TimeSums is the answer to a question about time. Groups are sorted by key.
type TimeSums struct {
	Groups []TimeSum
	Total  TimeSum
}

// Time adds up active time. An interval is cut at the ends of periods and of the query's range,
// so that days add up to the whole. It needs the ledger's Sessions, Places and Intervals, and an
// idle limit no shorter than the ledger's grain.
func Time(l *ledger.Ledger, query Query) TimeSums {
	groups := newGrouper(l, query)
	idle := groups.query.Idle.Milliseconds()
	var totals TimeSums
	for i := range l.Intervals {
		interval := &l.Intervals[i]
		if interval.LongestGap > idle {
			continue
		}
		for start, end := max(interval.Start, groups.span.From), min(interval.Time, groups.span.To); start < end; {
			group, periodEnd := groups.find(ledger.Attribution{interval.Session, interval.Dimensions, start})
			if group < 0 {
				break
			}
			block := Block{start, min(end, periodEnd), interval.Session}
			isSubagent := l.Sessions[interval.Session].IsSubagent
			slot(&totals.Groups, group).add(block, isSubagent)
			totals.Total.add(block, isSubagent)
			start = block.End
		}
	}
	groups.eachUnmeasured(lacksTimes, func(group int) {
		totals.Total.SessionsWithoutTimes++
		if group >= 0 {
			slot(&totals.Groups, group).SessionsWithoutTimes++
		}
	})
	for i := range totals.Groups {
		totals.Groups[i].Key = groups.keys[i]
		totals.Groups[i].Finish()
	}
	totals.Total.Finish()
	slices.SortFunc(totals.Groups, func(a, b TimeSum) int { return compareKeys(a.Key, b.Key) })
	return totals
}

func lacksTimes(session *ledger.Session) bool {
	return session.TimedEvents == 0 && session.Messages > 0
}
