package opencode

import (
	"cmp"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Clients that are built on OpenCode use these keys too, so that a copied database counts once.
var (
	sessionKeys = record.NewKey("opencode session")
	messageKeys = record.NewKey("opencode message")
	usageKeys   = record.NewKey("opencode usage")
	totalKeys   = record.NewKey("opencode total")
)

// session is what the database or the tree has of one session. It holds no text but the title.
type session struct {
	id, cwd, title, version string
	// parent is set for a sub-agent, and forkedFrom for a fork that version 2 made.
	parent, forkedFrom string
	isV2               bool
	created            record.Time
	// clientTokens and clientCost are the client's running total.
	clientTokens int64
	clientCost   float64
	messages     []*message
}

func (s *session) providerID() string { return record.Clean(s.id, record.MaxName) }

// recorder hands one session to the sink.
type recorder struct {
	*session
	sink   *source.Sink
	client Client
	// first is the first message of the conversation, or nil.
	first *message
}

func (s *session) record(sink *source.Sink, client Client) {
	slices.SortFunc(s.messages, func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.id, b.id))
	})
	r := recorder{session: s, sink: sink, client: client}
	lastResponse := 0
	for i, m := range s.messages {
		if r.first == nil && m.kind == "" {
			r.first = m
		}
		if m.role == "assistant" {
			lastResponse = i
		}
	}
	r.recordHeader()
	for i, m := range s.messages {
		sink.MoveTo(source.RowPlace{Row: int32(i + 2), Bytes: m.size, Hash: m.hash})
		// The counts are a part of their key, so those of a response that is still streaming wait.
		r.recordMessage(m, m.isFinal || i < lastResponse)
	}
}

func (r *recorder) recordHeader() {
	sink := r.sink
	id := r.providerID()
	sink.Session = record.Session{
		Identity:      id,
		ProviderID:    id,
		Born:          r.created,
		ClientVersion: record.Clean(r.version, record.MaxName),
		Lineage:       r.lineage(),
	}
	sink.SetTitle([]byte(r.title), false) // Nothing says whether a person set it.
	sink.SetCwd([]byte(r.cwd))
	sink.SetClientVersion([]byte(r.version))
	sink.MoveTo(source.RowPlace{Row: 1})
	sink.Event(source.Row{Key: sessionKeys.WithString(id), Time: r.created, Type: []byte("session")})
	if total := r.ownTotal(); total.Tokens > 0 {
		sink.Detail(totalKeys.WithString(id), total)
	}
}

func (s *session) lineage() record.Lineage {
	switch {
	case s.parent != "":
		parent := record.Clean(s.parent, record.MaxName)
		return record.Lineage{Relation: record.Subagent, Parent: parent, Evidence: "parent_id"}
	case s.forkedFrom != "":
		parent := record.Clean(s.forkedFrom, record.MaxName)
		return record.Lineage{Relation: record.Fork, Parent: parent, Evidence: "fork_session_id"}
	}
	return record.Lineage{}
}

// ownTotal returns the client's running total, less what it counts that the session did not use: the
// copies in a version 1 fork, and reasoning that old versions also have in output.
func (s *session) ownTotal() record.DetailValues {
	total := record.DetailValues{Type: record.ClientTotal, Tokens: s.clientTokens, Cost: s.clientCost}
	for _, m := range s.messages {
		switch {
		case m.created >= s.created:
			total.Tokens -= m.statedTokens - m.bill.Sum()
		case s.forkedFrom == "":
			total.Tokens -= m.statedTokens
			total.Cost = max(total.Cost-m.bill.ClientCost, 0)
		}
	}
	return total
}

// keyOf leaves out the id, which a fork changes. Sub-agents that are started together share their
// first times, so they need their id or, where they are forked too, their task.
func (r *recorder) keyOf(m *message) record.Key {
	isSubagent := r.parent != ""
	if m.created == 0 || isSubagent && !r.client.ForksSubagents {
		return messageKeys.WithString(r.id).WithString(m.id)
	}
	key := messageKeys.WithInt(int64(m.created))
	if isSubagent && r.first != nil {
		key = key.WithInt(int64(r.first.promptHash))
	}
	if m.kind != "" {
		return key.WithString(m.kind)
	}
	return key.WithString(m.role).WithString(m.model)
}

func (r *recorder) eventOf(m *message) source.Row {
	event := source.Row{Key: r.keyOf(m), Time: m.created, Type: []byte(cmp.Or(m.kind, "message")), Role: []byte(m.role)}
	if m.kind == "" {
		event.Flags = record.Message
	}
	switch {
	case m.compacts:
		event.Flags |= record.Compaction
	case m.role == "user" && (m.hasOwnText || !m.hasClientsText):
		event.Flags |= record.Prompt
	case m.kind == "idle":
		event.Flags = record.Passive
	}
	return event
}

func (r *recorder) recordMessage(m *message, isSettled bool) {
	sink := r.sink
	r.setContext(m)
	event := r.eventOf(m)
	if m == r.first && m.role == "user" && r.parent == "" && m.created >= r.created {
		// Unrelated sessions can begin in one millisecond, and a shared first message would make one
		// a fork of the other. So it is this session's alone, beside a mark for real forks to find.
		sink.Event(source.Row{Key: event.Key, Time: m.created, Type: []byte("origin"), Flags: record.Passive})
		event.Key = event.Key.WithString(r.id)
	}
	sink.Event(event)
	switch {
	case m.role == "assistant" || m.kind == "compaction":
		if isSettled {
			r.recordUsage(m, event.Key)
		}
	case m.kind == "" && m.bill.Sum() > 0:
		sink.UnreadUsage(m.role, "tokens")
	}
	if m.compacts && m.trigger != "" {
		sink.Detail(event.Key, record.DetailValues{Type: record.CompactionSizes, Name: m.trigger})
	}
	r.recordCalls(m.calls, event.Key)
	// A response is stamped when it begins, so its end is an event too.
	if m.completed > m.created {
		key := event.Key.WithInt(int64(m.completed))
		sink.Event(source.Row{Key: key, Time: m.completed, Type: event.Type, Subtype: []byte("completed")})
	}
}

func (r *recorder) setContext(m *message) {
	r.sink.SetModel([]byte(m.model))
	r.sink.SetCwd([]byte(m.cwd))
	if m.model != "" {
		r.sink.SetBiller([]byte(m.biller))
		r.sink.SetEffort([]byte(m.effort))
	}
	// A compaction runs under an agent of its own, on the sub-agent's behalf.
	if r.parent != "" && m.agent != "" && m.agent != "compaction" {
		r.sink.SetAgentType([]byte(m.agent))
	}
}

func (r *recorder) recordUsage(m *message, event record.Key) {
	key := usageKeys.WithInt(int64(m.created)).WithString(m.model)
	if m.created == 0 {
		key = event
	}
	bill := m.bill
	ranSubagent := slices.ContainsFunc(m.calls, func(call toolCall) bool { return call.name == "task" })
	if ranSubagent && r.client.AddsSubagentCost {
		bill.ClientCost = m.stepCost
	}
	r.sink.Usage(key.WithInt(bill.Input).WithInt(bill.Output).WithInt(bill.CacheRead).WithInt(bill.CacheWrite), nil, bill)
}

// recordCalls keys a call within its message, since a gateway's call ids repeat, even there.
func (r *recorder) recordCalls(calls []toolCall, event record.Key) {
	seen := map[record.Key]bool{}
	for i, call := range calls {
		key := source.KeyOr(event, []byte(call.id), event.WithInt(int64(i)))
		if call.position > 0 {
			key = key.WithInt(int64(call.position))
		}
		if seen[key] {
			key = event.WithInt(int64(i))
		}
		seen[key] = true
		if call.server == "" {
			r.sink.ToolCall(key, []byte(call.name))
		} else {
			r.sink.MCPCall(key, []byte(call.server), []byte(call.name))
		}
		call.result.Failed = call.result.Failed || call.exitedNonZero && r.client.ExitCodeFails
		if call.hasEnded || call.result.Failed {
			r.sink.ToolResult(key, call.result)
		}
	}
}
