package factory

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("factory row")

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
	// MayContinue is set after a header that names a parent and is no fork's. The next known row
	// tells whether the session is a continuation.
	MayContinue bool `json:"mayContinue,omitempty"`
	// LacksParent marks a continuation whose header is lost. Its total would be too high, and would stay so.
	LacksParent bool      `json:"lacksParent,omitempty"`
	Inherited   inherited `json:"inherited"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.kind) == "session_start" }

func (p *parser) Apply() {
	r := &p.row
	sink := p.sink
	beginsContinuation := p.state.MayContinue && string(r.kind) == "compaction_state"
	if beginsContinuation {
		sink.Session.Relation = record.Resume
	}
	isKnown := isKnownType(r.kind)
	p.state.MayContinue = p.state.MayContinue && !isKnown
	isFirst := sink.Session.Identity == ""
	if isFirst {
		p.identify()
		p.state.LacksParent = string(r.kind) == "compaction_state"
		sink.SetModel(p.readSettings().model)
		sink.SetEffort(p.readSettings().effort)
	}
	sink.SetModel(r.model)
	event := p.event()
	sink.Event(event)
	if !p.state.MayContinue && !p.state.LacksParent && (isFirst || !p.state.IsDated && r.time != 0) {
		p.recordTotals()
		p.state.IsDated = r.time != 0
	}
	switch string(r.kind) {
	case "message":
		p.recordTools(event.Key)
	case "compaction_state":
		p.recordCompaction(event.Key, beginsContinuation)
	}
	if !isKnown {
		sink.UnknownRow(r.kind)
	}
}

func isKnownType(kind []byte) bool {
	switch string(kind) {
	case "message", "compaction_state", "session_start", "todo_state", "agent_turn_outcome":
		return true
	}
	return false
}

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Key: p.sink.IDKey(rowKeys.With(r.kind), r.id, r.time), Time: r.time, Type: r.kind, Role: r.role}
	switch string(r.kind) {
	case "message":
		event.Flags = p.messageFlags()
	case "compaction_state":
		event.Flags = record.Compaction
	case "session_end":
		event.Flags = record.Passive
	}
	return event
}

// recordCompaction records the trigger. Only an automatic compaction stays in its session.
func (p *parser) recordCompaction(key record.Key, beginsContinuation bool) {
	switch {
	case beginsContinuation:
		p.sink.Detail(key, record.DetailValues{Type: record.CompactionSizes, Name: "manual"})
	case string(p.row.summaryKind) == "llm_summary" && p.row.hasAnchor:
		p.sink.Detail(key, record.DetailValues{Type: record.CompactionSizes, Name: "auto"})
	}
}

// identify names the session by its header, or by the file's name where that is lost.
func (p *parser) identify() {
	r := &p.row
	session := &p.sink.Session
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
			p.state.MayContinue = !r.isFork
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

// recordTools keys a call within its message, since a gateway's call ids repeat.
func (p *parser) recordTools(message record.Key) {
	if slices.ContainsFunc(p.row.blocks, func(b block) bool { return string(b.kind) == "tool_use" }) {
		p.state.Calls = p.state.Calls[:0]
	}
	for _, b := range p.row.blocks {
		switch string(b.kind) {
		case "tool_use":
			p.recordCall(p.state.Calls.Add(b.id, message.With(b.id)), b.name)
		case "tool_result":
			if key, known := p.state.Calls.Find(b.id); known {
				p.sink.ToolResult(key, b.result)
			}
		}
	}
}

// recordCall reads an MCP tool's name, which is SERVER___TOOL.
func (p *parser) recordCall(key record.Key, tool []byte) {
	if server, _, isMCP := bytes.Cut(tool, []byte("___")); isMCP {
		p.sink.MCPCall(key, server, tool)
	} else {
		p.sink.ToolCall(key, tool)
	}
}
