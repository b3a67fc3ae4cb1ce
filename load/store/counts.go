package store

import "astore/transform/ledger"

// Counts are the size of a ledger.
type Counts struct {
	Sessions int64 `db:"sessions" json:"sessions"`
	// Events counts each once.
	Events   int64 `db:"events" json:"events"`
	Problems int64 `db:"problems" json:"problems"`
}

// CountsOf counts a ledger that is in memory.
func CountsOf(ledger *ledger.Ledger) Counts {
	counts := Counts{Sessions: int64(len(ledger.Sessions)), Problems: int64(len(ledger.Problems))}
	for i := range ledger.Sessions {
		counts.Events += int64(ledger.Sessions[i].Events)
	}
	return counts
}

// Counts counts the stored ledger.
func (s *Store) Counts() (Counts, error) {
	var rows []Counts
	err := s.conn.Select(&rows,
		"SELECT count(*) AS sessions, sum(event_count)::BIGINT AS events, (SELECT count(*) FROM problems) AS problems FROM sessions")
	if err != nil {
		return Counts{}, err
	}
	return rows[0], nil
}
