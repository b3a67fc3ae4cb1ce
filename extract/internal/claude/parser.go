package claude

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys      = record.NewKey("claude row")
	stateKeys    = record.NewKey("claude state")
	responseKeys = record.NewKey("claude response")
	toolKeys     = record.NewKey("claude tool")
)

type parser struct {
	sink  *source.Sink
	name  fileName
	row   row
	state state
}

type state struct {
	// HasTitleFile and HasCustomTitle rank the sources of a title: file, custom row, generated row.
	HasTitleFile   bool `json:"hasTitleFile,omitempty"`
	HasCustomTitle bool `json:"hasCustomTitle,omitempty"`
}

func newParser(sink *source.Sink) source.LineParser {
	return &parser{sink: sink, name: nameOf(sink.Path)}
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }

// IsHeader holds for any row of a main session, which goes by its file's name.
func (p *parser) IsHeader() bool {
	return p.name.agentID == "" && !p.name.isModelCalls || len(p.row.sessionID)+len(p.row.parentSessionID) > 0
}

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	if len(r.version) > 0 && sink.Session.ClientVersion == "" {
		sink.Session.ClientVersion = record.Clean(string(r.version), record.MaxName)
	}
	if sink.Session.Born == 0 {
		// A fork opens with rows of its own, ahead of the older ones that it copies.
		sink.Session.Born = r.time
	}
	p.noteParent()
	p.noteTitle()
	sink.SetCwd(r.cwd)
	sink.SetBranch(r.branch)

	isResponse := string(r.kind) == "assistant" && string(r.model) != "<synthetic>" || string(r.kind) == "attachment"
	if isResponse {
		sink.SetModel(r.model)
	}
	event := p.event()
	sink.Event(event)
	if isResponse {
		sink.Usage(source.KeyOr(responseKeys, r.messageID, event.Key), nil, r.bill)
	}
	if event.Flags&record.Message == 0 {
		return
	}
	for i, block := range r.blocks {
		key := source.KeyOr(toolKeys, block.id, event.Key.WithInt(int64(i)))
		if block.isCall {
			sink.ToolCall(key, block.name)
		} else {
			sink.ToolFailed(key)
		}
	}
}

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Time: r.time, Type: r.kind, Subtype: r.subtype}
	switch {
	case len(r.uuid) > 0:
		event.Key = rowKeys.With(r.uuid)
	case r.time != 0:
		event.Key = stateKeys.WithString(p.sink.Session.Identity).With(r.kind).WithInt(int64(r.time)).With(r.detail)
	default:
		event.Key = stateKeys.WithString(p.sink.Session.Identity).WithInt(int64(p.sink.Place().Hash))
	}
	switch string(r.kind) {
	case "user", "assistant":
		event.Role = r.kind
		if !p.name.isModelCalls {
			event.Flags = record.Message
		}
		if string(r.kind) == "user" && r.isTyped && !r.isSidechain {
			event.Flags |= record.Prompt
		}
	case "system":
		if string(r.subtype) == "compact_boundary" {
			event.Flags = record.Compaction
		}
	}
	return event
}

// identify names the session. A main session goes by its file name, since the rows of a fork can
// still carry its parent's id; the other files go by the session that their rows name.
func (p *parser) identify() {
	session := &p.sink.Session
	owner := record.Clean(cmp.Or(string(p.row.sessionID), string(p.row.parentSessionID)), record.MaxName)
	switch {
	case p.name.isModelCalls:
		session.ProviderID, session.Auxiliary = cmp.Or(owner, uuidPattern.FindString(p.sink.Path), modelCallsName), true
		session.Identity = session.ProviderID
	case p.name.agentID != "":
		session.AgentID = record.Clean(p.name.agentID, record.MaxName)
		session.ProviderID = cmp.Or(owner, uuidPattern.FindString(p.sink.Path))
		session.Identity = session.ProviderID + "/" + session.AgentID
		session.Lineage = record.Lineage{Relation: record.Subagent, Parent: session.ProviderID, Evidence: "sessionId"}
		p.readAgentFile()
	default:
		session.ProviderID = p.name.sessionID()
		session.Identity = session.ProviderID
		p.readTitleFile()
	}
}

func (p *parser) readAgentFile() {
	var parentAgent string
	valid := p.sink.ScanCompanion(p.name.companion, func(s *jscan.Scanner) {
		s.Within("parentAgentId", func() { parentAgent = s.Name() })
	})
	if session := &p.sink.Session; valid && parentAgent != "" {
		session.Parent, session.Evidence = session.ProviderID+"/"+parentAgent, "parentAgentId"
	}
}

func (p *parser) readTitleFile() {
	var title, author []byte
	p.state.HasTitleFile = p.sink.ScanCompanion(p.name.companion, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "customTitle":
				title = s.Bytes()
			case "by":
				author = s.Bytes()
			}
		}
	})
	if p.state.HasTitleFile {
		p.sink.SetTitle(title, string(author) == "user")
	}
}

func (p *parser) noteTitle() {
	isCustom := string(p.row.kind) == "custom-title"
	if p.state.HasTitleFile || !isCustom && (string(p.row.kind) != "ai-title" || p.state.HasCustomTitle) {
		return
	}
	p.state.HasCustomTitle = isCustom
	p.sink.SetTitle(p.row.title, false)
}

// noteParent keeps the last other session that a row names: in a fork of a fork, the nearest.
func (p *parser) noteParent() {
	session := &p.sink.Session
	if session.AgentID != "" || session.Auxiliary || len(p.row.uuid) == 0 {
		return
	}
	for _, hint := range [...]struct {
		field string
		id    []byte
	}{{"forkedFrom", p.row.copiedFrom}, {"requestSessionId", p.row.requestedBy}, {"sessionId", p.row.sessionID}} {
		if len(hint.id) == 0 || string(hint.id) == session.ProviderID {
			continue
		}
		if session.Parent != string(hint.id) {
			parent := record.Clean(string(hint.id), record.MaxName)
			session.Lineage = record.Lineage{Relation: record.Fork, Parent: parent, Evidence: hint.field}
		}
		return
	}
}
