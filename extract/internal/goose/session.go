package goose

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	sessionKeys = record.NewKey("goose session")
	messageKeys = record.NewKey("goose message")
)

// session is a row of the table sessions.
type session struct {
	id, kind, created        string
	parentID, parentIdentity string
	cwd, name                string
	biller, modelConfig      string
	// total is the client's running total, in which input includes the cache.
	total       record.UsageAmounts
	fingerprint record.Key
}

// history is what the other tables have of a session.
type history struct {
	messages []message
	requests []request
	// hasAllRequests is false if the ledger could not be read to its end.
	hasAllRequests bool
}

// request is a row of the table usage_ledger. Its input includes the cache.
type request struct {
	id           int64
	model        string
	time         record.Time
	counts       record.UsageAmounts
	isCompaction bool
}

func (s *session) providerID() string { return record.Clean(s.id, record.MaxName) }

// identity adds the creation time, since the id is a date and a counter that every machine has.
func (s *session) identity() string { return record.Clean(s.id+" "+s.created, record.MaxName) }

func (s *session) record(sink *source.Sink, h *history) {
	born, _ := record.ParseTime([]byte(s.created))
	sink.Session = record.Session{Identity: s.identity(), ProviderID: s.providerID(), Born: born}
	if s.parentID != "" || s.kind == "sub_agent" {
		sink.Session.Lineage = record.Lineage{Relation: record.Subagent, Parent: s.parentIdentity, Evidence: "parent_session_id"}
	}
	sink.SetTitle([]byte(s.name), false)
	sink.SetCwd([]byte(s.cwd))
	sink.SetEntry([]byte(s.kind))
	sink.SetBiller([]byte(s.biller))
	key := sessionKeys.WithString(s.identity())
	sink.MoveTo(source.RowPlace{Row: 1})
	sink.Event(source.Row{Key: key, Time: born, Type: []byte("session")})
	if h.hasAllRequests {
		sink.Usage(key, s.model(), s.beforeLedger(h.requests))
	}
	billers := recordMessages(sink, h.messages, key)
	for _, r := range h.requests {
		sink.SetModel([]byte(r.model))
		sink.SetBiller([]byte(cmp.Or(billers[r.model], s.biller)))
		r.record(sink, key)
	}
}

// model returns the model that the session used last.
func (s *session) model() (name []byte) {
	var scanner jscan.Scanner
	scanner.Reset([]byte(s.modelConfig))
	scanner.Within("model_name", func() { name = scanner.Bytes() })
	return name
}

// beforeLedger returns the part of the running total that no request explains. A version without
// a ledger recorded it.
func (s *session) beforeLedger(requests []request) record.UsageAmounts {
	var explained record.UsageAmounts
	for _, r := range requests {
		explained.Add(r.counts.Tokens)
		explained.ClientCost += r.counts.ClientCost
	}
	rest := record.UsageAmounts{Tokens: source.Beyond(s.total.Tokens, explained.Tokens), WholeSession: true}
	rest.ClientCost = max(s.total.ClientCost-explained.ClientCost, 0)
	return source.WithoutCache(rest)
}

// recordMessages returns who billed each model.
func recordMessages(sink *source.Sink, messages []message, sessionKey record.Key) map[string]string {
	billers := map[string]string{}
	var calls source.OpenCalls
	last := sessionKey
	for _, m := range messages {
		if m.biller != "" {
			billers[m.model] = m.biller
			sink.SetBiller([]byte(m.biller))
		}
		sink.SetModel([]byte(m.model))
		// A reply has its model server's id, and times are whole seconds. So an id that is not unique
		// goes by the message before it, which a fork keeps too.
		key := source.ScopedKey(messageKeys.WithString(m.role), []byte(m.id), last)
		event := source.Row{Key: key, Time: m.time, Type: []byte("message"), Role: []byte(m.role), Flags: m.flags()}
		m.place.Row = sink.Place().Row + 1
		sink.MoveTo(m.place)
		sink.Event(event)
		for _, call := range m.calls {
			sink.PrefixedCall(calls.Add([]byte(call.callID), key.WithString(call.callID)), []byte(call.tool))
		}
		for _, b := range m.results {
			if callKey, isKnown := calls.Find([]byte(b.callID)); isKnown {
				sink.ToolResult(callKey, b.result)
			}
		}
		last = key
	}
	return billers
}

func (m *message) flags() record.Flags {
	switch {
	case m.isHidden:
		return 0
	case m.role == "user" && len(m.results) == 0:
		return record.Message | record.Prompt
	}
	return record.Message
}

func (r *request) record(sink *source.Sink, sessionKey record.Key) {
	event := source.Row{Key: sessionKey.WithInt(r.id).WithInt(int64(r.time)), Time: r.time, Type: []byte("usage")}
	if r.isCompaction {
		event.Flags = record.Compaction
	}
	sink.MoveTo(source.RowPlace{Row: sink.Place().Row + 1})
	sink.Event(event)
	sink.Usage(event.Key, nil, source.WithoutCache(r.counts))
}
