package hermes

import (
	"slices"

	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	sessionKeys = record.NewKey("hermes session")
	callKeys    = record.NewKey("hermes call")
)

// session is a row of the table sessions, with all that shows whether the session has changed.
type session struct {
	id, entry, cwd, branch string
	title, titleSource     string
	parentID, endReason    string
	relation               record.Relation
	started, ended         record.Time
	config                 config
	// total is that of the main loop. byModel splits it and adds side calls, oldest first.
	total          total
	byModel        []total
	messageSummary string
}

// total is a running total. Its task is empty for the main loop.
type total struct {
	model, biller, task string
	route               record.Key
	amounts             record.UsageAmounts
}

func (s *session) providerID() string { return record.Clean(s.id, record.MaxName) }

func (s *session) record(sink *source.Sink, messages []message) {
	sink.Session = record.Session{Identity: s.providerID(), ProviderID: s.providerID(), Born: s.started}
	if s.relation != "" {
		parent := record.Clean(s.parentID, record.MaxName)
		sink.Session.Lineage = record.Lineage{Relation: s.relation, Parent: parent, Evidence: "parent_session_id"}
	}
	sink.SetTitle([]byte(s.title), s.titleSource == "user")
	sink.SetCwd([]byte(s.cwd))
	sink.SetBranch([]byte(s.branch))
	sink.SetModel([]byte(s.total.model))
	sink.SetEntry([]byte(s.entry))
	sink.SetEffort([]byte(s.config.effort))
	sink.SetBiller([]byte(s.total.biller))
	header := source.Row{Key: sessionKeys.WithString(s.id), Time: s.started, Type: []byte("session")}
	// Older versions mark no summary, so that only the continuation shows the compaction.
	if s.relation == record.Resume && !slices.ContainsFunc(messages, func(m message) bool { return m.isSummary }) {
		header.Flags = record.Compaction
	}
	sink.MoveTo(source.RowPlace{Row: 1})
	sink.Event(header)
	s.recordMessages(sink, messages)

	first, others := s.splitTotals()
	s.recordTotal(sink, header.Key.WithString("total"), first)
	for _, t := range others {
		key := header.Key.WithString(t.model).WithString(t.biller).WithInt(int64(t.route)).WithString(t.task)
		s.recordTotal(sink, key, t)
	}
}

// splitTotals returns the totals to count. The first is the oldest of the main loop, together with
// whatever the session's own total has beyond the split. Its key names no model, so it replaces what
// was read before the client's upgrade added the split, or before a change of model.
func (s *session) splitTotals() (first total, others []total) {
	first = s.total
	var later record.UsageAmounts
	var oldest *total
	for i, t := range s.byModel {
		if t.task == "" && oldest == nil {
			oldest = &s.byModel[i]
			continue
		}
		others = append(others, t)
		if t.task == "" {
			later.Add(t.amounts.Tokens)
			later.Reasoning += t.amounts.Reasoning
			later.ClientCost += t.amounts.ClientCost
		}
	}
	if oldest == nil {
		return first, others
	}
	first = *oldest
	whole := s.total.amounts
	unsplit := source.Beyond(source.Beyond(whole.Tokens, later.Tokens), first.amounts.Tokens)
	first.amounts.Add(unsplit)
	first.amounts.Reasoning = max(first.amounts.Reasoning, whole.Reasoning-later.Reasoning)
	first.amounts.ClientCost = max(first.amounts.ClientCost, whole.ClientCost-later.ClientCost)
	return first, others
}

func (s *session) recordTotal(sink *source.Sink, key record.Key, t total) {
	if t.amounts.Sum() == 0 {
		return
	}
	t.amounts.WholeSession = true
	sink.SetBiller([]byte(t.biller))
	sink.MoveTo(source.RowPlace{Row: sink.Place().Row + 1})
	sink.Event(source.Row{Key: key, Time: s.started, Type: []byte("total"), Subtype: []byte(t.task), Flags: record.Passive})
	sink.Usage(key, []byte(t.model), t.amounts)
}

func (s *session) recordMessages(sink *source.Sink, messages []message) {
	var calls source.OpenCalls
	for _, m := range messages {
		event := source.Row{Key: m.key(), Time: record.EpochTime(m.seconds), Type: []byte("message"), Role: []byte(m.role)}
		if event.Time == 0 {
			event.Key = sink.IDKey(event.Key, nil, 0)
		}
		switch {
		case m.isSummary:
			event.Flags = record.Compaction
		case s.isRestamped(event.Time):
			event.Flags = record.Restamped
			m.calls = nil
		case m.role == "user":
			event.Flags = record.Message | record.Prompt
		default:
			event.Flags = record.Message
		}
		sink.MoveTo(source.RowPlace{Row: sink.Place().Row + 1})
		sink.Event(event)
		for i, call := range m.calls {
			key := source.ScopedKey(callKeys, []byte(call.id), event.Key.WithInt(int64(i)))
			sink.ToolCall(calls.Add([]byte(call.id), key), []byte(call.name))
		}
		if key, isKnown := calls.Find([]byte(m.callID)); isKnown && m.role == "tool" {
			sink.ToolResult(key, m.result)
		}
	}
}

// isRestamped reports whether a message is a copy with the time of the copying, as older versions
// write them at the start of a branch or a continuation.
func (s *session) isRestamped(time record.Time) bool {
	hasCopies := s.relation == record.Fork || s.relation == record.Resume
	return hasCopies && time >= s.started && time < s.started+handoverMs
}
