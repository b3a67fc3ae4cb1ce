package qwen

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("qwen row")

const (
	responseEvent = "qwen-code.api_response"
	toolCallEvent = "qwen-code.tool_call"
	// mainPromptMark is in the prompt ids of the main agent. A sub-agent's have its name between two #.
	mainPromptMark = "##"
)

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	Calls source.OpenCalls `json:"calls,omitempty"`
	// Response is the key of the main agent's last response event, and Tokens are its counts.
	Response record.Key    `json:"response,omitempty"`
	Tokens   record.Tokens `json:"tokens"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	if sink.Session.Identity == "" {
		if len(r.uuid) == 0 {
			sink.UnknownRow(r.kind) // The file may be one of the client's other logs.
			return
		}
		p.identify()
	}
	p.followFork()
	p.setContext()
	event := source.Row{
		Key:     sink.IDKey(rowKeys, r.uuid, r.time),
		Time:    r.time,
		Type:    r.kind,
		Subtype: r.subtype,
		Flags:   r.flags(),
	}
	if string(r.kind) == "user" || string(r.kind) == "assistant" {
		event.Role = r.kind
	}
	sink.Event(event)
	switch {
	case string(r.kind) == "assistant":
		p.recordReply(event.Key)
	case string(r.kind) == "tool_result":
		p.recordResult(r.resultID, r.result)
	case string(r.subtype) == "ui_telemetry":
		p.recordTelemetry(event.Key)
	case string(r.subtype) == "custom_title":
		sink.SetTitle(r.title, false) // It repeats the text of a command.
	case string(r.subtype) == "chat_compression":
		r.compaction.Type = record.CompactionSizes
		sink.Detail(event.Key, r.compaction)
	case string(r.kind) == "system":
		sink.UnknownRow(r.subtype)
	default:
		sink.UnknownRow(r.kind)
	}
}

func (r *row) flags() record.Flags {
	isTyped := len(r.provenance) == 0 && len(r.subtype) == 0 || string(r.provenance) == "real_user"
	switch {
	case string(r.kind) == "user" && isTyped:
		return record.Message | record.Prompt
	case string(r.subtype) == "chat_compression":
		return record.Compaction
	case r.hasParts:
		return record.Message
	}
	return 0
}

// identify names the session. A sub-agent's rows carry the id of the main session.
func (p *parser) identify() {
	r, session := &p.row, &p.sink.Session
	stem := strings.TrimSuffix(filepath.Base(source.Unpacked(p.sink.Path)), ".jsonl")
	session.ProviderID = record.Clean(cmp.Or(string(r.sessionID), stem), record.MaxName)
	session.Identity = session.ProviderID
	if len(r.agentID) == 0 {
		return
	}
	session.AgentID = record.Clean(string(r.agentID), record.MaxName)
	session.Identity += "/" + session.AgentID
	session.Lineage = record.Lineage{Relation: record.Subagent, Parent: session.ProviderID, Evidence: "sessionId"}
	var parentAgent string
	p.sink.ScanCompanion(metaPath(p.sink.Path), func(s *jscan.Scanner) {
		s.Within("parentAgentId", func() { parentAgent = s.Name() })
	})
	if parentAgent != "" {
		session.Parent += "/" + parentAgent
	}
}

// followFork takes a fork's parent from its copied rows, and its birth from its first own row.
func (p *parser) followFork() {
	session := &p.sink.Session
	switch {
	case len(p.row.forkedFrom) > 0 && session.Relation == "":
		parent := record.Clean(string(p.row.forkedFrom), record.MaxName)
		session.Lineage = record.Lineage{Relation: record.Fork, Parent: parent, Evidence: "forkedFrom"}
	case len(p.row.forkedFrom) == 0 && session.Relation == record.Fork && session.Born == 0:
		session.Born = p.row.time
	}
}

func (p *parser) setContext() {
	r, sink := &p.row, p.sink
	sink.SetCwd(r.cwd)
	sink.SetBranch(r.branch)
	sink.SetModel(r.model)
	if len(r.version) > 0 {
		sink.SetClientVersion(r.version)
		sink.Session.ClientVersion = record.ShortName(string(r.version))
	}
	agentType := r.agentName
	if len(r.event.agentType) > 0 {
		agentType = r.event.agentType
	}
	sink.SetAgentType(agentType)
}

// recordReply leaves the usage to the response events, which also cover compactions and sub-agents.
func (p *parser) recordReply(key record.Key) {
	r, sink := &p.row, p.sink
	amounts := r.usage.amounts()
	amounts.ContextWindow = r.contextWindow
	switch {
	case sink.Session.Relation == record.Subagent:
		// Its requests are events in its parent's file.
	case p.state.Response == 0:
		sink.Usage(key, r.model, amounts) // The file has no events, so this is the only record.
	case p.state.Tokens == amounts.Tokens:
		sink.Usage(p.state.Response, r.model, amounts) // It adds the context window to the event's record.
	}
	for i, call := range r.calls {
		sink.ToolCall(p.state.Calls.Add(call.id, key.WithInt(int64(i))), call.name)
	}
}

func (p *parser) recordTelemetry(key record.Key) {
	event := &p.row.event
	switch string(event.name) {
	case responseEvent:
		amounts := event.usage.amounts()
		p.sink.Usage(key, event.model, amounts)
		if len(event.agentType) == 0 {
			p.state.Response = key
			p.state.Tokens = amounts.Tokens
		}
	case toolCallEvent:
		if bytes.Contains(event.promptID, []byte(mainPromptMark)) {
			p.recordResult(event.callID, record.ToolResult{Failed: event.failed, DurationMs: event.durationMs})
		}
	default:
		p.sink.UnknownRow(event.name)
	}
}

func (p *parser) recordResult(callID []byte, result record.ToolResult) {
	if key, isKnown := p.state.Calls.Find(callID); isKnown {
		p.sink.ToolResult(key, result)
	}
}
