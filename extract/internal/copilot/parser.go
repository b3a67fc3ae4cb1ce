package copilot

import (
	"cmp"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("copilot row")

// maxOpenCalls bounds the calls that are remembered, since an aborted one never completes.
const maxOpenCalls = 256

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	Calls source.OpenCalls `json:"calls,omitempty"`
	Meter meter            `json:"meter"`
	// HasRecords is set by the first usage record. From there on, only those count.
	HasRecords bool `json:"hasRecords,omitempty"`
	// LastCall is the model call of the last message that was counted, and LastKey its key.
	LastCall record.Key `json:"lastCall,omitempty"`
	LastKey  record.Key `json:"lastKey,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	event := source.Row{Key: sink.IDKey(rowKeys, r.id, r.time), Time: r.time, Type: r.kind}
	switch string(r.kind) {
	case "session.start", "session.resume":
		p.state.Meter.Launch = modelTotal{}
		p.setContext()
	case "session.context_changed":
		p.setContext()
	case "session.shutdown":
		event.Flags = record.Passive
	case "session.compaction_complete":
		if !r.failed {
			event.Flags = record.Compaction
		}
	case "user.message":
		if event.Role, event.Flags = []byte("user"), record.Message; !r.isSubagents && !r.isInjected {
			event.Flags |= record.Prompt
		}
	case "assistant.message":
		event.Role, event.Flags = []byte("assistant"), record.Message
	}
	if !r.isSubagents {
		sink.SetModel(r.model)
	}
	sink.Event(event)
	p.recordUsage(event.Key)
	p.recordTool(event.Key)
}

// identify prefers the id in the path, since a fork may begin with a copy of its source's header.
func (p *parser) identify() {
	r, sink, session := &p.row, p.sink, &p.sink.Session
	id := nameOf(sink.Path)
	if !uuidPattern.MatchString(id) {
		id = cmp.Or(string(r.sessionID), id)
	}
	session.ProviderID = record.Clean(id, record.MaxName)
	session.Identity, session.ClientVersion = session.ProviderID, record.Clean(string(r.version), record.MaxName)
	if len(r.spawner) > 0 {
		parent := record.Clean(string(r.spawner), record.MaxName)
		session.Lineage = record.Lineage{Relation: record.Subagent, Parent: parent, Evidence: "detachedFromSpawningParentSessionId"}
	}
	beside := readWorkspace(sink)
	session.Born, _ = record.ParseTime([]byte(beside.Created))
	sink.SetTitle([]byte(cmp.Or(beside.Name, beside.Summary)), beside.UserNamed && beside.Name != "")
	if len(r.cwd) == 0 {
		sink.SetCwd([]byte(beside.Cwd))
		sink.SetBranch([]byte(beside.Branch))
	}
}

func (p *parser) setContext() {
	r, session := &p.row, &p.sink.Session
	p.sink.SetCwd(r.cwd)
	p.sink.SetBranch(r.branch)
	if session.Remote == "" && len(r.repository) > 0 && len(r.host) > 0 && string(r.cwd) == session.Cwd {
		session.Remote = record.CleanRemote("https://" + string(r.host) + "/" + string(r.repository))
	}
}

// recordUsage takes output from each message, so that a session that never shut down has some,
// and all else from the shutdown. Recent versions write a usage record for each call instead.
func (p *parser) recordUsage(key record.Key) {
	r, sink, state := &p.row, p.sink, &p.state
	switch kind := string(r.kind); {
	case kind == "session.usage_record":
		if len(r.usageID) > 0 {
			key = rowKeys.WithString("usage").With(r.usageID)
		}
		if len(r.apiCall) > 0 && record.HashOf(r.apiCall) == state.LastCall {
			key = state.LastKey // Its message came first, and was counted.
		}
		sink.Usage(key, r.billedModel, record.UsageAmounts{Tokens: r.tokens})
		state.HasRecords = true
	case state.HasRecords:
	case kind == "assistant.message":
		sink.Usage(key, r.model, record.UsageAmounts{Tokens: record.Tokens{Output: r.tokens.Output}})
		state.Meter.addMessage(cmp.Or(record.Clean(string(r.model), record.MaxName), sink.Model()), r.tokens.Output)
		state.LastCall, state.LastKey = record.HashOf(r.apiCall), key
	case kind == "session.shutdown":
		for _, added := range state.Meter.shutdown(r.totals) {
			sink.Usage(key.WithString(added.Model), []byte(added.Model), record.UsageAmounts{Tokens: added.Tokens, WholeSession: true})
		}
	}
}

func (p *parser) recordTool(key record.Key) {
	r, calls := &p.row, &p.state.Calls
	switch string(r.kind) {
	case "tool.execution_start":
		p.closeCall()
		*calls = (*calls)[max(len(*calls)-maxOpenCalls, 0):]
		p.sink.ToolCall(calls.Add(r.callID, key), r.tool)
	case "tool.execution_complete":
		if call, known := calls.Find(r.callID); known && r.failed {
			p.sink.ToolFailed(call)
		}
		p.closeCall()
	}
}

func (p *parser) closeCall() {
	id := record.HashOf(p.row.callID)
	p.state.Calls = slices.DeleteFunc(p.state.Calls, func(call [2]record.Key) bool { return call[0] == id })
}
