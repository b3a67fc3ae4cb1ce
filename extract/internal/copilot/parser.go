package copilot

import (
	"bytes"
	"cmp"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("copilot row")

var (
	userRole      = []byte("user")
	assistantRole = []byte("assistant")
)

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	Calls source.OpenCalls `json:"calls,omitempty"`
	// Subagents are the latest that were started.
	Subagents []subagent `json:"subagents,omitempty"`
	usageState
}

type subagent struct {
	ID   record.Key `json:"id"`
	Type []byte     `json:"type"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }

func (p *parser) Apply() {
	if p.sink.Session.Identity == "" {
		p.identify()
	}
	p.setContext()
	p.followSubagents()
	event := p.event()
	p.sink.Event(event)
	p.recordUsage(event.Key)
	p.recordTool(event.Key)
	if event.Flags&record.Compaction != 0 {
		p.sink.Detail(event.Key, p.row.compaction.detail())
	}
	if !isKnownType(p.row.kind) {
		p.sink.UnknownRow(p.row.kind)
	}
}

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Key: p.sink.IDKey(rowKeys, r.id, r.time), Time: r.time, Type: r.kind}
	switch string(r.kind) {
	case "session.shutdown":
		event.Flags = record.Passive
	case "session.compaction_complete":
		if !r.result.Failed {
			event.Flags = record.Compaction
		}
	case "user.message":
		event.Role = userRole
		event.Flags = record.Message
		if !r.isSubagents && !r.isInjected {
			event.Flags |= record.Prompt
		}
	case "assistant.message":
		event.Role = assistantRole
		event.Flags = record.Message
	}
	return event
}

// isKnownType reports whether the token counts in a type of row are read, or are known to repeat some
// that are. The model.* rows repeat a compaction, and a checkpoint holds running totals.
func isKnownType(kind []byte) bool {
	switch string(kind) {
	case "user.message", "system.message", "assistant.message", "assistant.turn_start", "assistant.turn_end",
		"tool.execution_start", "tool.execution_complete", "hook.start", "hook.end",
		"permission.requested", "permission.completed",
		"session.start", "session.resume", "session.shutdown", "session.usage_record", "session.usage_checkpoint",
		"session.compaction_start", "session.compaction_complete", "subagent.completed", "subagent.failed":
		return true
	}
	return bytes.HasPrefix(kind, []byte("model."))
}

func (p *parser) setContext() {
	r := &p.row
	switch string(r.kind) {
	case "session.start", "session.resume":
		p.setPlace()
		// A resume names no version, and the client may have been updated.
		p.sink.SetClientVersion(r.version)
	case "session.context_changed":
		p.setPlace()
	case "session.usage_record":
		p.sink.SetBiller(r.usage.biller)
	}
	if r.isSubagents {
		return
	}
	p.sink.SetModel(r.model)
	if r.hasEffort {
		p.sink.SetEffort(r.effort)
	}
}

// followSubagents sets the type of the sub-agent that wrote the row, or none.
func (p *parser) followSubagents() {
	const maxSubagents = 64
	r := &p.row
	id := record.HashOf(r.agentID)
	isWriter := func(other subagent) bool { return other.ID == id }
	running := &p.state.Subagents
	if string(r.kind) == "subagent.started" && len(r.agentID) > 0 {
		// One that has ended can be given another turn, so only their number is bounded.
		*running = (*running)[max(len(*running)-maxSubagents, 0):]
		*running = append(*running, subagent{ID: id, Type: []byte(record.ShortName(string(r.agentName)))})
	}
	var agentType []byte
	if at := slices.IndexFunc(*running, isWriter); at >= 0 {
		agentType = (*running)[at].Type
	}
	p.sink.SetAgentType(agentType)
}

// identify prefers the id in the path, since a fork may begin with a copy of its source's header.
func (p *parser) identify() {
	r := &p.row
	sink := p.sink
	session := &sink.Session
	id := nameOf(sink.Path)
	if !uuidPattern.MatchString(id) {
		id = cmp.Or(string(r.sessionID), id)
	}
	session.ProviderID = record.Clean(id, record.MaxName)
	session.Identity = session.ProviderID
	session.ClientVersion = record.Clean(string(r.version), record.MaxName)
	if len(r.spawner) > 0 {
		parent := record.Clean(string(r.spawner), record.MaxName)
		session.Lineage = record.Lineage{
			Relation: record.Subagent,
			Parent:   parent,
			Evidence: "detachedFromSpawningParentSessionId",
		}
	}
	beside := readWorkspace(sink)
	session.Born, _ = record.ParseTime([]byte(beside.Created))
	sink.SetTitle([]byte(cmp.Or(beside.Name, beside.Summary)), beside.UserNamed && beside.Name != "")
	if len(r.cwd) == 0 {
		sink.SetCwd([]byte(beside.Cwd))
		sink.SetBranch([]byte(beside.Branch))
	}
}

func (p *parser) setPlace() {
	r := &p.row
	session := &p.sink.Session
	p.sink.SetCwd(r.cwd)
	p.sink.SetBranch(r.branch)
	if session.Remote == "" && len(r.repository) > 0 && len(r.host) > 0 && string(r.cwd) == session.Cwd {
		session.Remote = record.CleanRemote("https://" + string(r.host) + "/" + string(r.repository))
	}
}

// recordTool keys a call by its row, since a gateway's call ids repeat.
func (p *parser) recordTool(key record.Key) {
	r := &p.row
	calls := &p.state.Calls
	switch string(r.kind) {
	case "tool.execution_start":
		p.closeCall()
		calls.Add(r.callID, key)
		if len(r.server) > 0 {
			p.sink.MCPCall(key, r.server, r.tool)
		} else {
			p.sink.ToolCall(key, r.tool)
		}
	case "tool.execution_complete":
		if call, known := calls.Find(r.callID); known {
			p.sink.ToolResult(call, r.result)
		}
		p.closeCall()
	}
}

func (p *parser) closeCall() {
	id := record.HashOf(p.row.callID)
	p.state.Calls = slices.DeleteFunc(p.state.Calls, func(call [2]record.Key) bool { return call[0] == id })
}
