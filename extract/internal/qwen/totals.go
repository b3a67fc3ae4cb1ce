package qwen

import (
	"maps"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var totalKeys = record.NewKey("qwen total")

// total is a session's running total at the end of one run.
type total struct {
	sessionID, cwd string
	time           record.Time
	tokens         int64
	place          source.RowPlace
}

// totalsParser keeps the largest total of each session.
type totalsParser struct {
	sink    *source.Sink
	row     total
	largest map[string]total
}

// readTotals records the totals as the client's own figure. They include earlier runs and a fork's
// copied history, so they are never added to the usage.
func readTotals(sink *source.Sink) error {
	parser := totalsParser{sink: sink, largest: map[string]total{}}
	err := sink.ReadLines(&parser)
	for _, id := range slices.Sorted(maps.Keys(parser.largest)) {
		largest := parser.largest[id]
		key := totalKeys.WithString(id)
		if sink.SkipUnchanged(id, "", key.WithInt(largest.tokens)) {
			continue
		}
		sink.Session = record.Session{Identity: id, ProviderID: id, Cwd: largest.cwd, Auxiliary: true}
		sink.MoveTo(largest.place)
		sink.Event(source.Row{Key: key, Time: largest.time, Type: []byte("total"), Flags: record.Passive})
		sink.Detail(key, record.DetailValues{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: largest.tokens})
		sink.EndSharedSession()
	}
	return err
}

func (p *totalsParser) Scan(s *jscan.Scanner) bool {
	p.row = total{}
	hasModels := false
	for key := range s.Fields() {
		switch string(key) {
		case "sessionId":
			p.row.sessionID = s.Name()
		case "project":
			p.row.cwd = s.Path()
		case "timestamp":
			p.row.time = s.Time()
		case "models":
			hasModels = true
			for range s.Fields() {
				s.Within("totalTokens", func() { p.row.tokens += s.Count() })
			}
		}
	}
	return hasModels && p.row.sessionID != ""
}

func (p *totalsParser) Apply() {
	if p.row.sessionID != "" && p.row.tokens > p.largest[p.row.sessionID].tokens {
		p.row.place = p.sink.Place()
		p.largest[p.row.sessionID] = p.row
	}
}
