package amp

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys  = record.NewKey("amp header")
	messageKeys = record.NewKey("amp message")
	callKeys    = record.NewKey("amp call")
	ledgerKeys  = record.NewKey("amp ledger")
)

type parser struct {
	sink    *source.Sink
	header  header
	message message
	calls   source.OpenCalls
	// last is the key of the row before.
	last record.Key
}

func (p *parser) readDocument(document *source.Document) {
	isValid := document.Scan(p.header.scan)
	if p.header.messagesAt == 0 {
		return
	}
	p.recordHeader()
	document.Rows(p.header.messagesAt, p)
	// In a damaged thread, an event's reply may only be missing for now.
	if isValid {
		p.recordUnmatchedEvents()
	}
}

func (p *parser) recordHeader() {
	h, sink := &p.header, p.sink
	stem := strings.TrimSuffix(filepath.Base(source.Unpacked(sink.Path)), ".json")
	id := cmp.Or(h.id, record.Clean(stem, record.MaxName))
	sink.Session = record.Session{
		Identity:      id,
		ProviderID:    id,
		Born:          h.created,
		Remote:        h.remote,
		ClientVersion: record.ShortName(string(h.version)),
	}
	sink.SetTitle(h.title, false)
	sink.SetCwd(h.cwd)
	sink.SetBranch(h.branch)
	sink.SetClientVersion(h.version)
	sink.SetEntry(h.entry)
	p.last = headerKeys.WithString(id)
	sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	sink.Event(source.Row{Key: p.last, Time: h.created, Type: []byte("thread")})
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.message.scan(s)
	return true
}

func (p *parser) Apply() {
	m, sink := &p.message, p.sink
	if m.isStreaming {
		return // Its time and counts make its key, and are not final.
	}
	p.matchLedger()
	event := source.Row{Key: p.key(), Time: m.time, Type: []byte("message"), Role: m.role, Flags: record.Message}
	if string(m.role) == "user" && len(m.results) == 0 {
		event.Flags |= record.Prompt
	}
	sink.SetModel(m.model)
	sink.Event(event)
	sink.Usage(event.Key, m.model, m.amounts)
	if m.amounts.Sum() == 0 && len(m.calls)+len(m.results) == 0 {
		// Counts under another name would be lost. A call's input or result may have any names.
		sink.UnknownRow(m.role)
	}
	for i, call := range m.calls {
		sink.ToolCall(p.calls.CallKey(callKeys, call.callID, event.Key.WithInt(int64(i))), call.tool)
	}
	for _, b := range m.results {
		if key, isKnown := p.calls.ResultKey(callKeys, b.callID); isKnown {
			sink.ToolResult(key, b.result)
		}
	}
	p.last = event.Key
}

// key is made of what a copy in another thread would keep. A row without a time goes by the one before it.
func (p *parser) key() record.Key {
	m := &p.message
	key := messageKeys.With(m.role)
	if m.time == 0 {
		return key.WithInt(int64(p.last))
	}
	return key.WithInt(int64(m.time)).With(m.model).WithInt(m.amounts.Sum())
}

// matchLedger finds the ledger's event for a reply with usage, and takes from it what the reply lacks.
func (p *parser) matchLedger() {
	m := &p.message
	if m.amounts.Sum() == 0 {
		return
	}
	for i := range p.header.ledger {
		event := &p.header.ledger[i]
		hasSameCounts := event.tokens.Input == m.amounts.Input && event.tokens.Output == m.amounts.Output
		isNamed := event.messageID != "" && event.messageID == string(m.id)
		if event.isMatched || !isNamed && !hasSameCounts {
			continue
		}
		event.isMatched = true
		m.time = cmp.Or(m.time, event.time)
		if len(m.model) == 0 {
			m.model = event.model
		}
		return
	}
}

// recordUnmatchedEvents records the requests that only the ledger has.
func (p *parser) recordUnmatchedEvents() {
	for i, event := range p.header.ledger {
		if event.isMatched {
			continue
		}
		key := ledgerKeys.WithInt(int64(event.time)).With(event.model).WithInt(event.tokens.Sum())
		if event.time == 0 {
			key = key.WithString(p.sink.Session.Identity).WithInt(int64(i))
		}
		p.sink.MoveTo(source.RowPlace{Row: p.sink.Place().Row + 1, Line: 1})
		p.sink.Event(source.Row{Key: key, Time: event.time, Type: []byte("usage")})
		p.sink.Usage(key, event.model, record.UsageAmounts{Tokens: event.tokens, Partial: true})
	}
}
