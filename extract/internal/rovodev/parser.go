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
	totalKeys   = record.NewKey("rovodev total")

	userRole      = []byte("user")
	assistantRole = []byte("assistant")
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
	document.Scan(h.scan)
	if h.messagesAt == 0 && h.id == "" {
		return
	}
	// The file beside is the newer of the two copies of the metadata.
	beside := h
	if p.sink.ScanCompanion(metadataPath(p.sink.Path), beside.scanMetadata) {
		h = beside
	}
	p.recordHeader(&h)
	if h.messagesAt > 0 {
		document.Rows(h.messagesAt, p)
	}
}

func (p *parser) recordHeader(h *header) {
	sink := p.sink
	session := &sink.Session
	session.ProviderID = cmp.Or(h.id, record.Clean(filepath.Base(filepath.Dir(sink.Path)), record.MaxName))
	session.Identity = session.ProviderID
	session.Born = h.started
	if h.parent != "" {
		session.Lineage = record.Lineage{Relation: record.Fork, Parent: h.parent, Evidence: "fork_data"}
		session.Born = h.forked // Its own timestamp is its parent's.
	}
	if h.isSubagent {
		session.Relation = record.Subagent
	}
	sink.SetCwd([]byte(h.cwd))
	sink.SetTitle(h.title, h.titleByUser)
	p.last = headerKeys.WithString(session.Identity)
	sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	sink.Event(source.Row{Key: p.last, Time: session.Born, Type: []byte("session")})
	if h.totalTokens > 0 {
		total := record.DetailValues{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: h.totalTokens}
		sink.Detail(totalKeys.WithString(session.Identity), total)
	}
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.message.scan(s)
	return true
}

func (p *parser) Apply() {
	m := &p.message
	event := source.Row{Key: p.key(), Time: m.time, Type: m.kind, Flags: record.Message}
	switch {
	case string(m.kind) == "response":
		event.Role = assistantRole
		p.calls = p.calls[:0]
		p.sink.SetBiller(m.biller)
	case m.has("user-prompt") && !m.has("tool-return") && !m.has("retry-prompt"):
		// The client adds prompts of its own, so a request counts as one at most.
		event.Role = userRole
		event.Flags |= record.Prompt
	case string(m.kind) != "request" && m.bill.Sum() == 0:
		p.sink.UnknownRow(m.kind)
	}
	p.sink.SetModel(m.model)
	p.sink.Event(event)
	p.sink.Usage(event.Key, m.model, m.bill)
	p.recordTools(event.Key)
	p.last = event.Key
}

// recordTools keys a call by its place in its response, since a gateway's call ids repeat.
func (p *parser) recordTools(event record.Key) {
	for i, part := range p.message.parts {
		switch string(part.kind) {
		case "tool-call":
			p.sink.ToolCall(p.calls.Add(part.callID, event.WithInt(int64(i))), part.tool)
		case "tool-return", "retry-prompt":
			// A retry that names no tool asks for the whole response again.
			if key, known := p.calls.Find(part.callID); known && len(part.tool) > 0 {
				p.sink.ToolResult(key, record.ToolResult{Failed: string(part.kind) == "retry-prompt", ResultBytes: part.size})
			}
		}
	}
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
