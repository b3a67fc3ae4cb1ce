package ledger

import (
	"cmp"
	"slices"
)

// OwnedRows are the ledger's large tables. In the store they are in no order of sessions, and refer to
// sessions and dimensions by serial, so that a new session changes no other session's rows.
type OwnedRows struct {
	Usage     []Usage         `table:"internal.counted_usage,large"`
	ToolCalls []ToolCall      `table:"internal.counted_tool_calls,large"`
	Intervals []Interval      `table:"internal.counted_intervals,large"`
	Details   []Detail        `table:"internal.counted_details,large"`
	Inherited []InheritedRows `table:"internal.counted_copies"`
}

// attributed is a pointer to a row that embeds an Attribution.
type attributed[T any] interface {
	*T
	attribution() *Attribution
}

func (a *Attribution) attribution() *Attribution { return a }

// eachAttribution calls visit for each row that has one.
func (r *OwnedRows) eachAttribution(visit func(*Attribution)) {
	for i := range r.Usage {
		visit(&r.Usage[i].Attribution)
	}
	for i := range r.ToolCalls {
		visit(&r.ToolCalls[i].Attribution)
	}
	for i := range r.Intervals {
		visit(&r.Intervals[i].Attribution)
	}
	for i := range r.Details {
		visit(&r.Details[i].Attribution)
	}
}

// UseSerials replaces each SessionNo with the session's serial.
func (r *OwnedRows) UseSerials(sessions []SessionMemo) {
	r.eachAttribution(func(a *Attribution) { a.Session = sessions[a.Session].Serial })
	for i := range r.Inherited {
		r.Inherited[i].Owner = sessions[r.Inherited[i].Owner].Serial
	}
}

// SetOwnedRows takes over rows that have a memo's serials. They get the ledger's numbers and order.
func (l *Ledger) SetOwnedRows(rows *OwnedRows, memo *Memo) {
	sessionNos := indexBySerial(memo.SessionMemos, func(m SessionMemo) SessionNo { return m.Serial })
	dimensionsNos := indexBySerial(memo.PlaceSerials, func(p PlaceSerial) DimensionsNo { return p.Serial })
	rows.eachAttribution(func(a *Attribution) {
		a.Session = sessionNos[a.Session]
		a.Dimensions = dimensionsNos[a.Dimensions]
	})
	for i := range rows.Inherited {
		rows.Inherited[i].Owner = sessionNos[rows.Inherited[i].Owner]
	}
	slices.SortStableFunc(rows.Inherited, func(a, b InheritedRows) int {
		return cmp.Or(cmp.Compare(a.Observation, b.Observation), ComparePositions(&a.Position, &b.Position))
	})
	sessions := len(memo.SessionMemos)
	l.Usage = sortBySession(rows.Usage, sessions)
	l.ToolCalls = sortBySession(rows.ToolCalls, sessions)
	l.Intervals = sortBySession(rows.Intervals, sessions)
	l.Details = sortBySession(rows.Details, sessions)
	l.Inherited = rows.Inherited
}

// indexBySerial returns, at each serial, the index in the list of the element that has it.
func indexBySerial[T any, No ~int32](list []T, serialOf func(T) No) (indexes []No) {
	for i, element := range list {
		serial := int(serialOf(element))
		if serial >= len(indexes) {
			indexes = append(indexes, make([]No, serial+1-len(indexes))...)
		}
		indexes[serial] = No(i)
	}
	return indexes
}

// sortBySession is a stable counting sort. It works in place, since the rows can be most of the heap.
func sortBySession[T any, P attributed[T]](rows []T, sessions int) []T {
	next := make([]int32, sessions+1)
	for i := range rows {
		next[P(&rows[i]).attribution().Session+1]++
	}
	for no := range sessions {
		next[no+1] += next[no]
	}
	targets := make([]int32, len(rows))
	for i := range rows {
		no := P(&rows[i]).attribution().Session
		targets[i] = next[no]
		next[no]++
	}
	// Each swap puts one row at its target.
	for i := range rows {
		for target := targets[i]; int(target) != i; target = targets[i] {
			rows[i], rows[target] = rows[target], rows[i]
			targets[i], targets[target] = targets[target], target
		}
	}
	return rows
}
