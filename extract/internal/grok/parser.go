package grok

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("grok row")

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	Calls source.OpenCalls `json:"calls,omitempty"`
	// InPrompt is set after a chunk of the prompt with the number PromptIndex.
	InPrompt    bool  `json:"inPrompt,omitempty"`
	PromptIndex int32 `json:"promptIndex,omitempty"`

	Open []subagent `json:"open,omitempty"`
	// Subtracted is by the sub-agent's id.
	Subtracted map[string]subtraction `json:"subtracted,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }

func (p *parser) Apply() {
	r, sink := &p.row, p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	sink.SetModel(r.model)
	event := p.event()
	sink.Event(event)
	switch string(r.kind) {
	case "tool_call":
		p.recordCall(event.Key)
		p.recordResult()
	case "tool_call_update":
		p.recordResult()
	case "subagent_spawned":
		p.noteSpawn()
	case "subagent_finished":
		p.noteFinish()
	case turnCompleted:
		p.recordTurn(event.Key)
	case "auto_compact_completed":
		sink.Detail(event.Key, record.DetailValues{Type: record.CompactionSizes, Tokens: r.tokensBefore, TokensAfter: r.tokensAfter})
	case "response_started", "response_completed":
		// Their counts are a part of the turn's.
	default:
		sink.UnknownRow(r.kind)
	}
}

func (p *parser) identify() {
	sink := p.sink
	var m summary
	sink.ScanCompanion(summaryPath(sink.Path), m.scan)
	id := cmp.Or(m.id, record.Clean(filepath.Base(filepath.Dir(sink.Path)), record.MaxName))
	sink.Session = record.Session{Identity: id, ProviderID: id, Born: cmp.Or(m.forked, m.created), Remote: m.remote}
	switch {
	case strings.HasPrefix(m.kind, "subagent"):
		sink.Session.Lineage = record.Lineage{Relation: record.Subagent, Parent: m.parent, Evidence: "parent_session_id"}
		sink.SetAgentType(m.agent)
	case m.parent != "":
		sink.Session.Lineage = record.Lineage{Relation: record.Fork, Parent: m.parent, Evidence: "parent_session_id"}
	}
	sink.SetTitle(m.title, m.titleByUser)
	sink.SetCwd(m.cwd)
	sink.SetBranch(m.branch)
	sink.SetModel(m.model)
	sink.SetEffort(m.effort)
}

func (p *parser) event() source.Row {
	r := &p.row
	// The counter in an event id starts again with each process, so the key needs the time too.
	key := rowKeys.With(r.kind).WithInt(int64(r.happened))
	event := source.Row{Key: p.sink.IDKey(key, r.eventID, r.happened), Time: r.time(), Type: r.kind}
	switch string(r.kind) {
	case userChunk:
		event.Role = []byte("user")
		isNextChunk := p.state.InPrompt && p.state.PromptIndex == r.promptIndex
		if !isNextChunk && !r.isHostTurn {
			event.Flags = record.Message | record.Prompt
		}
	case "agent_message_chunk":
		event.Role = []byte("assistant")
		event.Flags = record.Message
	case "auto_compact_completed":
		event.Flags = record.Compaction
	}
	p.state.InPrompt = string(r.kind) == userChunk
	p.state.PromptIndex = r.promptIndex
	return event
}

func (p *parser) recordTurn(key record.Key) {
	if !p.subtractSubagents() {
		p.sink.ReadAgainNextRun()
		return
	}
	for _, model := range slices.Sorted(maps.Keys(p.row.usage)) {
		p.sink.Usage(key.WithString(model), []byte(model), p.row.usage[model])
	}
}

func (p *parser) recordCall(key record.Key) {
	r := &p.row
	name := r.tool
	if len(name) == 0 {
		name = r.title
	}
	if string(name) == "use_tool" && len(r.mcpTool) > 0 {
		name = r.mcpTool
	}
	p.sink.PrefixedCall(p.state.Calls.Add(r.callID, key), name)
}

func (p *parser) recordResult() {
	r := &p.row
	r.result.Failed = string(r.status) == "failed"
	key, isKnown := p.state.Calls.Find(r.callID)
	if isKnown && (r.result.Failed || string(r.status) == "completed") {
		p.sink.ToolResult(key, r.result)
	}
}
