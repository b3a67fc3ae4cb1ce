package rovodev

import (
	"cmp"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys  = record.NewKey("rovodev header")
	messageKeys = record.NewKey("rovodev message")
)

type parser struct {
	sink    *source.Sink
	message message
	// last is the key of the row before.
	last record.Key
	// calls are the tool calls of the last response.
	calls source.OpenCalls
}

func (p *parser) readDocument(document *source.Document) {
	var h header
	if document.Scan(h.scan); h.messagesAt == 0 && h.id == "" {
		return
	}
	// The file beside is the newer of the two copies of the metadata.
	if beside := h; p.sink.ScanCompanion(metadataPath(p.sink.Path), beside.scanMetadata) {
		h = beside
	}
	p.recordHeader(&h)
	if h.messagesAt > 0 {
		document.Rows(h.messagesAt, p)
	}
}

func (p *parser) recordHeader(h *header) {
	sink, session := p.sink, &p.sink.Session
	session.ProviderID = cmp.Or(h.id, record.Clean(filepath.Base(filepath.Dir(sink.Path)), record.MaxName))
	session.Identity, session.Born = session.ProviderID, h.started
	if h.parent != "" {
		// A fork's own timestamp is its parent's.
		session.Lineage, session.Born = record.Lineage{Relation: record.Fork, Parent: h.parent, Evidence: "fork_data"}, h.forked
	}
	if h.isSubagent {
		session.Relation = record.Subagent
	}
	sink.SetCwd([]byte(h.cwd))
	sink.SetTitle(h.title, h.titleByUser)
	p.last = headerKeys.WithString(session.Identity)
	sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	sink.Event(source.Row{Key: p.last, Time: session.Born, Type: []byte("session")})
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.message.scan(s)
	return true
}

func (p *parser) Apply() {
	m, sink := &p.message, p.sink
	event := source.Row{Key: p.key(), Time: m.time, Type: m.kind, Flags: record.Message}
	switch {
	case string(m.kind) == "response":
		event.Role, p.calls = []byte("assistant"), p.calls[:0]
	case m.has("user-prompt") && !m.has("tool-return") && !m.has("retry-prompt"):
		// The client adds prompts of its own, so a request counts as one at most.
		event.Role, event.Flags = []byte("user"), record.Message|record.Prompt
	}
	sink.SetModel(m.model)
	sink.Event(event)
	sink.Usage(event.Key, m.model, m.bill)
	for i, part := range m.parts {
		switch string(part.kind) {
		case "tool-call":
			sink.ToolCall(p.calls.Add(part.callID, event.Key.WithInt(int64(i))), part.tool)
		case "retry-prompt":
			if key, known := p.calls.Find(part.callID); known && len(part.tool) > 0 {
				sink.ToolFailed(key)
			}
		}
	}
	p.last = event.Key
}

// key holds in a fork, which keeps ids and times. A row without a time goes by the one before it.
func (p *parser) key() record.Key {
	m := &p.message
	key := messageKeys.With(m.kind)
	switch {
	case len(m.responseID) > 0:
		return p.sink.IDKey(key, m.responseID, m.time)
	case m.time == 0:
		return key.WithInt(int64(p.last))
	}
	return key.With(m.runID).WithInt(int64(m.time)).WithInt(m.bill.Sum())
}
