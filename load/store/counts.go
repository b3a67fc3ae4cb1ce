package store

import (
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Counts are the size of a ledger.
type Counts struct {
	// Sessions counts those that have rows, and a sub-agent as the session that it works for.
	Sessions  int64 `db:"sessions" json:"sessions"`
	Subagents int64 `db:"subagents" json:"subagents"`
	// Events counts each once.
	Events   int64 `db:"events" json:"events"`
	Problems int64 `db:"problems" json:"problems"`
}

// CountsOf counts a ledger that is in memory.
func CountsOf(l *ledger.Ledger) Counts {
	counts := Counts{Problems: int64(len(l.Problems))}
	var counter totals.SessionCounter
	for i := range l.Sessions {
		if session := &l.Sessions[i]; session.Events > 0 {
			counter.Add(session)
			counts.Events += int64(session.Events)
		}
	}
	counts.Sessions = int64(counter.Sessions())
	counts.Subagents = int64(counter.Subagents())
	return counts
}

// Counts counts the stored ledger.
func (s *Store) Counts() (Counts, error) {
	var rows []Counts
	err := s.conn.Select(&rows, `
		SELECT count(DISTINCT top_session_id) AS sessions, count(*) FILTER (is_subagent) AS subagents,
			sum(event_count)::BIGINT AS events, (SELECT count(*) FROM problems) AS problems
		FROM sessions WHERE event_count > 0`)
	if err != nil {
		return Counts{}, err
	}
	return rows[0], nil
}
