package claude

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys      = record.NewKey("claude row")
	stateKeys    = record.NewKey("claude state")
	responseKeys = record.NewKey("claude response")
	toolKeys     = record.NewKey("claude tool")
	commitKeys   = record.NewKey("claude commit")
	totalKeys    = record.NewKey("claude total")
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
	// Own follows the file's rows, and Relayed the sub-agents' rows that progress rows repeat.
	Own     conversation `json:"own,omitzero"`
	Relayed conversation `json:"relayed,omitzero"`
	// AwaitsSpawningRow is set while a fork sub-agent has yet to repeat the row that spawned it.
	AwaitsSpawningRow bool `json:"awaitsSpawningRow,omitempty"`
	// IsRefused is set after a limit hit, so that the retries of that request are no further hits.
	IsRefused bool `json:"isRefused,omitempty"`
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
	if p.sink.Session.Identity == "" {
		if p.isLog() {
			p.sink.NoSession()
			return
		}
		p.identify()
	}
	p.describeSession()
	p.setContext()
	event := p.event()
	p.sink.Event(event)
	p.recordDetails(event.Key)

	r := &p.row
	switch string(r.kind) {
	case "user", "assistant":
		p.recordMessage(event)
	case "attachment":
		p.recordModelCall(event.Key)
	case "progress":
		p.recordRelayed(event.Key)
	case "fork-context-ref":
		p.state.AwaitsSpawningRow = true
	}
	if kind := r.unknownKind(); kind != nil {
		p.sink.UnknownRow(kind)
	}
}

// setContext sets what is in force from this row on.
func (p *parser) setContext() {
	r := &p.row
	sink := p.sink
	sink.SetCwd(r.cwd)
	sink.SetBranch(r.branch)
	if len(r.version) > 0 {
		sink.SetClientVersion(r.version)
	}
	if len(r.entry) > 0 {
		sink.SetEntry(r.entry)
	}
	if len(r.agentType) > 0 && p.name.agentID != "" {
		sink.SetAgentType(r.agentType)
	}
	sink.SetCacheMissReason(r.cacheMissReason)
	switch {
	case r.isResponse(r.kind):
		sink.SetModel(r.model)
		sink.SetTier(r.tier())
		sink.SetRegion(r.chosenRegion())
		sink.SetEffort(r.effort)
		sink.SetSkill(r.skill)
	case r.isPrompt():
		sink.SetSkill(nil)
	case string(r.kind) == "attachment" && p.isModelCall():
		sink.SetModel(r.model)
		sink.SetTier(r.tier())
		sink.SetRegion(r.chosenRegion())
	case r.relayed.isResponse(r.relayedKind):
		sink.SetTier(r.relayed.tier())
		sink.SetRegion(r.relayed.chosenRegion())
	case string(r.kind) == "api-request-route":
		sink.SetBiller(r.biller)
	}
}

func (p *parser) isModelCall() bool { return len(p.row.model) > 0 || p.row.usage.Sum() > 0 }

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Time: r.time, Type: r.kind, Subtype: r.subtype}
	switch identity := p.sink.Session.Identity; {
	case len(r.uuid) > 0:
		event.Key = rowKeys.With(r.uuid)
	case r.time != 0:
		event.Key = stateKeys.WithString(identity).With(r.kind).WithInt(int64(r.time)).With(r.discriminator)
	default:
		event.Key = stateKeys.WithString(identity).WithInt(int64(p.sink.Place().Hash))
	}
	switch string(r.kind) {
	case "user", "assistant":
		event.Role = r.kind
		if !p.name.isModelCalls {
			event.Flags = record.Message
		}
		if r.isPrompt() {
			event.Flags |= record.Prompt
		}
	case "system":
		if string(r.subtype) == "compact_boundary" {
			event.Flags = record.Compaction
		}
	}
	return event
}

func (p *parser) recordMessage(event source.Row) {
	r := &p.row
	own := &p.state.Own
	// Without a unique id, the spawning row cannot be matched with the response that it is a part of.
	isUnmatchedCopy := p.state.AwaitsSpawningRow && !source.IsUniqueID(r.id)
	p.state.AwaitsSpawningRow = false
	if string(r.kind) == "user" {
		own.noteUserRow(&r.message)
	} else if r.isResponse(r.kind) && !isUnmatchedCopy {
		p.recordUsage(own, &r.message, event.Key)
	}
	if event.Flags&record.Message == 0 {
		return
	}
	if r.hasResult {
		r.outcome.addTo(&r.blocks[0].result)
	}
	p.recordTools(own, &r.message, event.Key)
}

// recordModelCall hands on the usage of a compaction, which is one row.
func (p *parser) recordModelCall(event record.Key) {
	if p.isModelCall() {
		p.recordUsage(&conversation{}, &p.row.message, event)
	}
}

// recordRelayed hands on what a sub-agent did, in case its own file was not kept.
func (p *parser) recordRelayed(event record.Key) {
	m := &p.row.relayed
	relayed := &p.state.Relayed
	if len(p.row.relayedKind) == 0 {
		return
	}
	p.sink.YieldToOriginal()
	if m.isResponse(p.row.relayedKind) {
		p.recordUsage(relayed, m, event)
	} else {
		relayed.noteUserRow(m)
	}
	p.recordTools(relayed, m, event)
}
