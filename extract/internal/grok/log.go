package grok

import (
	"maps"
	"math"
	"path/filepath"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Every version logs each model call, but only later ones also put a turn's sum in the session's
// file. So a logged call counts only where that file shows that its turn ended without usage.

var logKeys = record.NewKey("grok log")

// loggedCall is a model call in the log.
type loggedCall struct {
	sessionID string
	time      record.Time
	amounts   record.UsageAmounts
	place     source.RowPlace
}

// logParser gathers the calls by session.
type logParser struct {
	sink   *source.Sink
	row    loggedCall
	isCall bool
	calls  map[string][]loggedCall
}

func readLog(sink *source.Sink) error {
	parser := logParser{sink: sink, calls: map[string][]loggedCall{}}
	err := sink.ReadLines(&parser)
	sessions := filepath.Join(filepath.Dir(filepath.Dir(sink.Path)), "sessions")
	for _, id := range slices.Sorted(maps.Keys(parser.calls)) {
		calls := parser.calls[id]
		path, size := findUpdates(sessions, id)
		fingerprint := calls[len(calls)-1].place.Hash.WithInt(int64(len(calls))).WithInt(size)
		if path == "" || sink.SkipUnchanged(id, "", fingerprint) {
			continue
		}
		sink.Session = record.Session{Identity: id, ProviderID: id, Auxiliary: true}
		recordCalls(sink, calls, readEarlyTurns(sink, path))
		sink.EndSharedSession()
	}
	return err
}

func (p *logParser) Scan(s *jscan.Scanner) bool {
	p.row = loggedCall{}
	p.isCall = false
	var context []byte
	for key := range s.Fields() {
		switch string(key) {
		case "msg":
			p.isCall = string(s.Bytes()) == "shell.turn.inference_done"
		case "sid":
			p.row.sessionID = s.Name()
		case "ts":
			p.row.time = s.Time()
		case "ctx":
			context = s.Value()
		}
	}
	// Other rows use the same names for other things.
	if p.isCall {
		var scanner jscan.Scanner
		scanner.Reset(context)
		p.row.amounts = scanLoggedCounts(&scanner)
	}
	return p.row.time != 0
}

func scanLoggedCounts(s *jscan.Scanner) (amounts record.UsageAmounts) {
	for key := range s.Fields() {
		switch string(key) {
		case "prompt_tokens":
			amounts.Input = s.Count()
		case "cached_prompt_tokens":
			amounts.CacheRead = s.Count()
		case "completion_tokens":
			amounts.Output = s.Count()
		case "reasoning_tokens":
			amounts.Reasoning = s.Count()
		}
	}
	return source.WithoutCache(amounts)
}

func (p *logParser) Apply() {
	if p.isCall && p.row.sessionID != "" {
		p.row.place = p.sink.Place()
		p.calls[p.row.sessionID] = append(p.calls[p.row.sessionID], p.row)
	}
}

// earlyTurns are the turns at the start of a session that ended without usage.
type earlyTurns struct {
	// until is the time of the prompt that follows them.
	until   record.Time
	prompts []prompt
}

type prompt struct {
	time  record.Time
	model string
}

func readEarlyTurns(sink *source.Sink, path string) (turns earlyTurns) {
	const noPromptYet = record.Time(math.MaxInt64)
	var lastEnd record.Time
	eachRowOf(sink, path, func(r *row) bool {
		switch {
		case string(r.kind) == userChunk:
			turns.until = min(turns.until, r.time())
			turns.prompts = append(turns.prompts, prompt{time: r.time(), model: string(r.model)})
		case string(r.kind) == turnCompleted && len(r.usage) == 0:
			turns.until = noPromptYet
			lastEnd = r.time()
		case string(r.kind) == turnCompleted:
			turns.until = min(turns.until, lastEnd+1)
			return false
		}
		return true
	})
	return turns
}

func recordCalls(sink *source.Sink, calls []loggedCall, turns earlyTurns) {
	for _, call := range calls {
		if call.time >= turns.until {
			continue
		}
		// The log names no model.
		for len(turns.prompts) > 0 && turns.prompts[0].time <= call.time {
			sink.SetModel([]byte(turns.prompts[0].model))
			turns.prompts = turns.prompts[1:]
		}
		key := logKeys.WithString(call.sessionID).WithInt(int64(call.time)).WithInt(call.amounts.Sum())
		sink.MoveTo(call.place)
		sink.Event(source.Row{Key: key, Time: call.time, Type: []byte("inference_done"), Flags: record.Passive})
		sink.Usage(key, nil, call.amounts)
	}
}
