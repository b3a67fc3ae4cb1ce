package cline

import (
	"cmp"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys     = record.NewKey("cline header")
	messageKeys    = record.NewKey("cline message")
	compactionKeys = record.NewKey("cline compaction")
)

type parser struct {
	sink    *source.Sink
	message message
	calls   source.OpenCalls
}

func (p *parser) readDocument(document *source.Document) {
	var h header
	isValid := document.Scan(h.scan)
	// One that ends before its id could stay in the store as a second session.
	if h.messagesAt == 0 || !isValid && h.id == "" {
		return
	}
	p.recordHeader(&h)
	document.Rows(h.messagesAt, p)
	p.recordCompaction()
}

func (p *parser) recordHeader(h *header) {
	sink, session := p.sink, &p.sink.Session
	var m manifest
	sink.ScanCompanion(manifestPath(sink.Path), m.scan)
	session.ProviderID = cmp.Or(h.id, record.Clean(filepath.Base(stemOf(sink.Path)), record.MaxName))
	session.Identity = session.ProviderID
	session.Remote = m.remote
	session.ClientVersion = record.ShortName(string(h.version))
	sink.SetCwd(m.cwd)
	sink.SetBranch(m.branch)
	sink.SetClientVersion(h.version)
	sink.SetEntry(h.entry)
	if h.parent != "" {
		// The rest of the manifest is about its parent.
		session.Lineage = record.Lineage{Relation: record.Subagent, Parent: h.parent, Evidence: "parentThreadId"}
		return
	}
	if m.forkedFrom != "" {
		session.Lineage = record.Lineage{Relation: record.Fork, Parent: m.forkedFrom, Evidence: "forkedFromSessionId"}
	}
	session.Born = m.started
	sink.SetTitle(m.title, false)
	sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	sink.Event(source.Row{Key: headerKeys.WithString(session.Identity), Time: m.started, Type: []byte("session")})
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.message.scan(s)
	return true
}

func (p *parser) Apply() {
	m, sink := &p.message, p.sink
	sink.SetModel(m.model)
	if len(m.biller) > 0 {
		sink.SetBiller(m.biller)
	}
	event := source.Row{
		Key:   sink.IDKey(messageKeys, m.id, m.time),
		Time:  m.time,
		Type:  []byte("message"),
		Role:  m.role,
		Flags: record.Message,
	}
	if string(m.role) == "user" && !m.hasResult {
		event.Flags |= record.Prompt
	}
	sink.Event(event)
	m.amounts.Partial = m.lacksReasoning()
	sink.Usage(event.Key, m.model, m.amounts)
	if !m.hasMetrics && !m.hasResult && len(m.blocks) == 0 {
		// Counts under another name would be lost. A call's input or result may have any names.
		sink.UnknownRow(m.role)
	}
	for i, b := range m.blocks {
		if string(b.kind) == "tool_use" {
			sink.PrefixedCall(p.calls.Add(b.callID, event.Key.WithInt(int64(i))), b.tool)
		} else if key, isKnown := p.calls.Find(b.callID); isKnown {
			sink.ToolResult(key, b.result)
		}
	}
}

func (p *parser) recordCompaction() {
	var c compaction
	if !p.sink.ScanCompanion(compactionPath(p.sink.Path), c.scan) || c.time == 0 {
		return
	}
	key := compactionKeys.WithInt(int64(c.time)).WithInt(c.tokensBefore)
	p.sink.MoveTo(source.RowPlace{Row: p.sink.Place().Row + 1, Line: 1})
	p.sink.Event(source.Row{Key: key, Time: c.time, Type: []byte("compaction"), Flags: record.Compaction})
	p.sink.Detail(key, record.DetailValues{Type: record.CompactionSizes, Tokens: c.tokensBefore})
}
