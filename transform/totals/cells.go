package totals

import (
	"iter"

	"astore/extract/record"
	"astore/transform/ledger"
)

// This file cuts the ledger into pieces that lie within one session, one set of dimensions and one
// day. Whoever cannot run a query, such as a page in a browser, gets the totals of any range of days
// and any filter from the pieces that pass: usage is their sum, and active time their union. A session
// counts if it has a cell, a stretch, or a start that IsSign.

// Cell is usage within one session, set of dimensions and day. Its time is that of one of its records.
type Cell struct {
	ledger.Attribution
	Usage UsageSum
	// IsPartial means that a record is known to lack a part of what was billed.
	IsPartial bool
}

// Cells yields all usage, priced. Several cells may have the same session, dimensions and day.
// A cell is valid only until the next.
func Cells(source ledger.Source, query Query) iter.Seq[*Cell] {
	query.By = []*Dimension{ByDay}
	return func(yield func(*Cell) bool) {
		groups := newGrouper(source, query)
		usage := selectUsage(source, groups)
		var cell Cell
		cellDay := noGroup
		for bucket := range usage.buckets {
			day := groups.find(bucket.Attribution)
			if day == noGroup {
				continue
			}
			if day != cellDay || bucket.Session != cell.Session || bucket.Dimensions != cell.Dimensions {
				if cellDay != noGroup && !yield(&cell) {
					return
				}
				cell = Cell{Attribution: bucket.Attribution}
				cellDay = day
			}
			cell.Usage.addAmounts(bucket)
			cell.Usage.addCost(groups, bucket, usage.rates[bucket.Dimensions])
			cell.IsPartial = cell.IsPartial || bucket.Partial
		}
		if cellDay != noGroup {
			yield(&cell)
		}
	}
}

// Stretch is active time from its Time to End, within one day.
type Stretch struct {
	ledger.Attribution
	End record.Time
}

// Stretches yields all active intervals, cut at midnight. One that ends at midnight leaves a stretch
// without length in the next day, since its session did something at that instant.
func Stretches(source ledger.Source, query Query) iter.Seq[Stretch] {
	query.By = []*Dimension{ByDay}
	return func(yield func(Stretch) bool) {
		groups := newGrouper(source, query)
		for interval := range selectIntervals(source, groups) {
			for start := interval.Start; start <= interval.Time; start = groups.periodEnd() {
				piece := interval.At(start)
				if groups.find(piece) == noGroup {
					break
				}
				if !yield(Stretch{Attribution: piece, End: min(interval.Time, groups.periodEnd())}) {
					return
				}
			}
		}
	}
}

// Start is the beginning of a session, with what counts there and not in any of its rows.
type Start struct {
	ledger.Attribution
	// IsSign means that the session counts as active here.
	IsSign                 bool
	LacksUsage, LacksTimes bool
	CopiedTokens           int64
}

// Starts yields the start of each session that was read. hasRows says, by number, which sessions have
// a cell or a stretch.
func Starts(source ledger.Source, query Query, hasRows []bool) iter.Seq[Start] {
	return func(yield func(Start) bool) {
		for session, at := range newGrouper(source, query).sessionsBegun() {
			start := Start{
				Attribution:  at,
				IsSign:       !hasRows[at.Session] || !session.HasUsage,
				LacksUsage:   session.Events > 0 && lacksUsage(session),
				LacksTimes:   session.Events > 0 && lacksTimes(session),
				CopiedTokens: session.InheritedTokens,
			}
			if !yield(start) {
				return
			}
		}
	}
}

// ToolCell is calls of one tool within one session, set of dimensions and day.
type ToolCell struct {
	*ledger.ToolBucket
	// Server is empty for a built-in tool.
	Server, Tool string
}

// ToolCells yields all tool calls. Several cells may be of the same tool, session, dimensions and day.
func ToolCells(source ledger.Source, query Query) iter.Seq[ToolCell] {
	return func(yield func(ToolCell) bool) {
		groups := newGrouper(source, query)
		names := make([]toolName, len(groups.catalog.Kinds))
		for id, kind := range groups.catalog.Kinds {
			names[id] = splitToolName(kind)
		}
		for bucket := range source.SumToolCalls(groups.selection, bucketing(query.zone(), nil)) {
			name := names[bucket.Name]
			if !yield(ToolCell{ToolBucket: bucket, Server: name.server, Tool: name.tool}) {
				return
			}
		}
	}
}

// Keys returns a dimension's key for each of a catalog's sessions, or else for each of its sets of
// dimensions. Both are nil for a period.
func Keys(catalog *ledger.Catalog, query Query, by *Dimension) (ofSessions, ofDimensions []string) {
	switch {
	case by.ofSession != nil:
		ofSessions = make([]string, len(catalog.Sessions))
		for no := range catalog.Sessions {
			ofSessions[no] = by.ofSession(&catalog.Sessions[no])
		}
	case by.ofRow != nil:
		names := newNamer(&query)
		ofDimensions = make([]string, len(catalog.Dimensions))
		for no := range catalog.Dimensions {
			ofDimensions[no] = by.ofRow(names, &catalog.Dimensions[no])
		}
	}
	return ofSessions, ofDimensions
}
