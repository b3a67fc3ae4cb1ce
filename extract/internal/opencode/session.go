package opencode

import (
	"cmp"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	sessionKeys = record.NewKey("opencode session")
	messageKeys = record.NewKey("opencode message")
	usageKeys   = record.NewKey("opencode usage")
)

// session is what the database or the tree has of one session. It holds no text but the title.
type session struct {
	id, parent, cwd, title, version string
	created                         record.Time
	messages                        []*message
}

// record hands a session to the sink.
func (s *session) record(sink *source.Sink) {
	slices.SortFunc(s.messages, func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.id, b.id))
	})
	id := record.Clean(s.id, record.MaxName)
	sink.Session = record.Session{Identity: id, ProviderID: id, Born: s.created, ClientVersion: record.Clean(s.version, record.MaxName)}
	sink.SetTitle([]byte(s.title), false) // Nothing says whether a person set it.
	sink.SetCwd([]byte(s.cwd))
	if s.parent != "" {
		sink.Session.Lineage = record.Lineage{Relation: record.Subagent, Parent: record.Clean(s.parent, record.MaxName), Evidence: "parent_id"}
	}
	sink.MoveTo(source.RowPlace{Row: 1})
	sink.Event(source.Row{Key: sessionKeys.WithString(id), Time: s.created, Type: []byte("session")})

	lastResponse := 0
	for i, m := range s.messages {
		if m.role == "assistant" {
			lastResponse = i
		}
	}
	for i, m := range s.messages {
		sink.MoveTo(source.RowPlace{Row: int32(i + 2), Bytes: m.size, Hash: m.hash})
		// The counts are a part of their key, so those of a response that is still streaming wait.
		s.recordMessage(sink, m, m.isFinal || i < lastResponse)
	}
}

// keyOf leaves out the id, which a fork changes. Sub-agents, though, are not forked, and those
// that are started together share their first times.
func (s *session) keyOf(m *message) record.Key {
	if s.parent != "" || m.created == 0 {
		return messageKeys.WithString(s.id).WithString(m.id)
	}
	return messageKeys.WithInt(int64(m.created)).WithString(m.role).WithString(m.model)
}

func (s *session) recordMessage(sink *source.Sink, m *message, isSettled bool) {
	sink.SetModel([]byte(m.model))
	sink.SetCwd([]byte(m.cwd))
	event := source.Row{Key: s.keyOf(m), Time: m.created, Type: []byte("message"), Role: []byte(m.role), Flags: record.Message}
	switch {
	case m.compacts:
		event.Flags |= record.Compaction
	case m.role == "user" && (m.hasOwnText || !m.hasClientsText):
		event.Flags |= record.Prompt
	}
	if m == s.messages[0] && m.role == "user" && s.parent == "" && m.created >= s.created {
		// Unrelated sessions can begin in one millisecond, and a shared first message would make one
		// a fork of the other. So it is this session's alone, beside a mark for real forks to find.
		sink.Event(source.Row{Key: event.Key, Time: m.created, Type: []byte("origin"), Flags: record.Passive})
		event.Key = event.Key.WithString(s.id)
	}
	sink.Event(event)
	if m.role == "assistant" && isSettled {
		key := usageKeys.WithInt(int64(m.created)).WithString(m.model)
		if m.created == 0 {
			key = event.Key
		}
		sink.Usage(key.WithInt(m.bill.Input).WithInt(m.bill.Output).WithInt(m.bill.CacheRead).WithInt(m.bill.CacheWrite), nil, m.bill)
	}
	for i, call := range m.calls {
		key := source.KeyOr(event.Key, []byte(call.id), event.Key.WithInt(int64(i)))
		if sink.ToolCall(key, []byte(call.name)); call.failed {
			sink.ToolFailed(key)
		}
	}
	// A response is stamped when it begins, so its end is an event too.
	if m.completed > m.created {
		sink.Event(source.Row{Key: event.Key.WithInt(int64(m.completed)), Time: m.completed, Type: event.Type, Subtype: []byte("completed")})
	}
}
