package kimi

import (
	"cmp"
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys  = record.NewKey("kimi row")
	callKeys = record.NewKey("kimi call")
)

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	// Created is the time in the log's first row, which a fork keeps.
	Created record.Time `json:"created,omitempty"`
	// Trigger is that of the compaction that is under way.
	Trigger string `json:"trigger,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.kind) == "metadata" }

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	p.setContext()
	event := p.event()
	sink.Event(event)
	switch string(r.kind) {
	case "usage.record":
		sink.Usage(event.Key, nil, r.amounts)
	case "context.append_loop_event":
		p.recordLoopEvent(event.Key)
	case "full_compaction.begin":
		p.state.Trigger = record.Label(string(r.trigger))
	case "context.apply_compaction":
		sink.Detail(event.Key, record.DetailValues{
			Type:        record.CompactionSizes,
			Name:        p.state.Trigger,
			Tokens:      r.tokensBefore,
			TokensAfter: r.tokensAfter,
		})
	case "agent.message.appended", "context.append_message", "subagent.completed":
		// Their usage repeats usage.record rows.
	default:
		sink.UnknownRow(r.kind)
	}
}

func (p *parser) identify() {
	sink, session := p.sink, &p.sink.Session
	var saved sessionState
	sink.ScanCompanion(statePath(sink.Path), saved.scan)
	if p.IsHeader() {
		p.state.Created = p.row.time
	}
	session.ProviderID = cmp.Or(saved.id, record.Clean(filepath.Base(sessionDir(sink.Path)), record.MaxName))
	sink.SetCwd(saved.cwd)
	if agentOf(sink.Path) != mainAgent {
		p.identifySubagent(&saved)
		return
	}
	session.Identity = session.ProviderID
	session.Born = saved.created
	sink.SetTitle(saved.title, saved.titleByUser)
	if saved.forkedFrom != "" {
		session.Lineage = record.Lineage{Relation: record.Fork, Parent: saved.forkedFrom, Evidence: "forkedFrom"}
	}
}

// identifySubagent names a sub-agent by its birth and not by its session. A fork copies the logs of
// all sub-agents, and each copy is another file of the same sub-agent.
func (p *parser) identifySubagent(saved *sessionState) {
	session := &p.sink.Session
	session.AgentID = agentOf(p.sink.Path)
	session.Lineage = record.Lineage{Relation: record.Subagent, Parent: session.ProviderID, Evidence: "folder"}
	if p.state.Created == 0 {
		session.Identity = session.ProviderID + "/" + session.AgentID
		return
	}
	session.Identity = record.PublicID(session.AgentID, p.state.Created.String(), session.Cwd)
	if saved.forkedFrom != "" && p.state.Created < saved.created {
		session.Auxiliary = true
		session.Parent = saved.forkedFrom
	}
}

func (p *parser) setContext() {
	r, sink := &p.row, p.sink
	switch string(r.kind) {
	case "profile.bind":
		sink.SetCwd(r.cwd)
		if sink.Session.Relation == record.Subagent {
			sink.SetAgentType(r.profile)
		}
	case "llm.request":
		// Other rows have only the user's alias for the model.
		sink.SetModel(r.model)
		sink.SetEffort(r.effort)
	}
}

// event keys a row by what a fork keeps. Most rows have no id, so the log's creation time keeps
// apart those of sessions that run side by side.
func (p *parser) event() source.Row {
	r, session := &p.row, &p.sink.Session
	event := source.Row{Time: r.time, Type: r.kind, Subtype: r.event.kind}
	key := rowKeys.WithString(session.AgentID).With(r.kind).With(r.event.kind).WithInt(int64(r.time))
	event.Key = key.WithInt(int64(p.state.Created)).With(r.event.uuid).With(r.event.parentUUID)
	switch string(r.kind) {
	case "metadata":
		event.Key = key.WithString(session.Identity)
	case "turn.prompt":
		event.Key = key.With(r.promptID)
		event.Role = []byte("user")
		event.Flags = record.Message
		if string(r.origin) == "user" || session.Relation == record.Subagent {
			event.Flags |= record.Prompt
		}
	case "usage.record":
		event.Key = key.WithInt(r.amounts.Input).WithInt(r.amounts.Output).WithInt(r.amounts.Sum())
		event.Role = []byte("assistant")
		event.Flags = record.Message
	case "context.apply_compaction":
		event.Flags = record.Compaction
	case "forked":
		event.Flags = record.Passive
	}
	if r.time == 0 {
		event.Key = p.sink.IDKey(key, nil, 0)
	}
	return event
}

func (p *parser) recordLoopEvent(key record.Key) {
	event := &p.row.event
	switch string(event.kind) {
	case "tool.call":
		p.sink.ToolCall(source.KeyOr(callKeys, event.uuid, key), event.tool)
	case "tool.result":
		p.sink.ToolResult(callKeys.With(event.parentUUID), event.result)
	case "step.end":
		// Its usage repeats a usage.record row.
	default:
		p.sink.UnknownRow(event.kind)
	}
}
