package factory

import (
	"cmp"
	"path/filepath"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys   = record.NewKey("factory row")
	totalKeys = record.NewKey("factory total")
)

type parser struct {
	sink *source.Sink
	row  row
	// settings are read when first needed. A change to them reads the whole file again.
	settings *settings
	state    state
}

type state struct {
	// Calls are the tool calls of the last response that made any.
	Calls source.OpenCalls `json:"calls,omitempty"`
	// IsDated is set once the totals are recorded at a row that has a time.
	IsDated bool `json:"isDated,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.kind) == "session_start" }

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	isFirst := sink.Session.Identity == ""
	if isFirst {
		p.identify()
		sink.SetModel(p.readSettings().model)
	}
	sink.SetModel(r.model)
	event := source.Row{Key: sink.IDKey(rowKeys.With(r.kind), r.id, r.time), Time: r.time, Type: r.kind, Role: r.role}
	switch string(r.kind) {
	case "message":
		event.Flags = p.messageFlags()
	case "compaction_state":
		event.Flags = record.Compaction
	case "session_end":
		event.Flags = record.Passive
	}
	sink.Event(event)
	if isFirst || !p.state.IsDated && r.time != 0 {
		p.recordTotals()
		p.state.IsDated = r.time != 0
	}
	p.recordTools(event.Key)
}

// identify names the session by its header, or by the file's name where that is lost.
func (p *parser) identify() {
	r, session := &p.row, &p.sink.Session
	session.ProviderID = record.Clean(filepath.Base(stem(p.sink.Path)), record.MaxName)
	if string(r.kind) == "session_start" {
		session.ProviderID = cmp.Or(record.Clean(string(r.id), record.MaxName), session.ProviderID)
		p.sink.SetCwd(r.cwd)
		// Where a header has both, title is the first prompt.
		p.sink.SetTitle([]byte(cmp.Or(string(r.sessionTitle), string(r.title))), r.titleByUser)
		if caller := record.Clean(string(r.caller), record.MaxName); caller != "" {
			session.Lineage = record.Lineage{Relation: record.Subagent, Parent: caller, Evidence: "callingSessionId"}
		} else if parent := record.Clean(string(r.parent), record.MaxName); parent != "" {
			session.Lineage = record.Lineage{Relation: record.Fork, Parent: parent, Evidence: "parent"}
		}
	}
	session.Identity = session.ProviderID
}

func (p *parser) messageFlags() record.Flags {
	r := &p.row
	isResult := func(b block) bool { return string(b.kind) == "tool_result" }
	switch {
	case r.isInjected:
		return 0
	case string(r.role) == "user" && !slices.ContainsFunc(r.blocks, isResult):
		return record.Message | record.Prompt
	}
	return record.Message
}

func (p *parser) readSettings() *settings {
	if p.settings == nil {
		p.settings = readSettings(p.sink)
	}
	return p.settings
}

// recordTotals keys a running total by its session, so that a later one replaces it. That of a
// sub-agent without a file has the key that its own file would give it.
func (p *parser) recordTotals() {
	settings := p.readSettings()
	p.sink.Usage(totalKeys.WithString(p.sink.Session.Identity), settings.model, settings.total)
	for _, child := range settings.children {
		p.sink.Usage(totalKeys.WithString(child.id), settings.model, child.total)
	}
}

func (p *parser) recordTools(message record.Key) {
	if slices.ContainsFunc(p.row.blocks, func(b block) bool { return string(b.kind) == "tool_use" }) {
		p.state.Calls = p.state.Calls[:0]
	}
	for _, b := range p.row.blocks {
		switch string(b.kind) {
		case "tool_use":
			p.sink.ToolCall(p.state.Calls.Add(b.id, message.With(b.id)), b.name)
		case "tool_result":
			if key, known := p.state.Calls.Find(b.id); known && b.failed {
				p.sink.ToolFailed(key)
			}
		}
	}
}
