package pi

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var rowKeys = record.NewKey("pi row")

type parser struct {
	sink    *source.Sink
	dialect Dialect
	row     row
	// event is the current row's. It is kept here so that handing it to the dialect allocates nothing.
	event Event
	state state
	// models has the model in force at each row of this reading, for rows that branch off there.
	models map[record.Key]string
}

type state struct {
	LastID record.Key `json:"lastId"`
	// Calls are the tool calls of the last response that made any.
	Calls source.OpenCalls `json:"calls,omitempty"`
	// Writes are those of Calls that write a whole file. Their results do not have the lines.
	Writes []write `json:"writes,omitempty"`
	// HasSwitched is set once a second model has been in force.
	HasSwitched bool `json:"hasSwitched,omitempty"`
}

type write struct {
	Call  record.Key `json:"call"`
	Lines int32      `json:"lines"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.Kind) == "session" || p.row.isArtifact }

func (p *parser) Apply() {
	r := &p.row
	if !p.dialect.Describe(&r.Entry) || !p.followModel() {
		return
	}
	p.setContext()
	p.makeEvent()
	event := &p.event
	p.dialect.Adjust(&r.Entry, event)
	p.sink.Event(event.Row)
	if event.UsageKey != 0 {
		p.sink.Usage(event.UsageKey, r.Model, r.bill)
		p.recordDelegated(event.UsageKey)
	}
	isRead := event.UsageKey != 0 && r.bill.Sum()+r.message.bill.Sum() > 0
	if !event.IsKnown && !isRead {
		p.sink.UnknownRow(r.Kind)
	}
	if string(r.Kind) == "compaction" {
		p.sink.Detail(event.Key, record.DetailValues{
			Type:        record.CompactionSizes,
			Tokens:      int64(r.tokensBefore),
			TokensAfter: int64(r.tokensAfter),
		})
	}
	if !event.SkipsCalls {
		p.recordCalls(event.Key)
		p.recordResult()
	}
}

func (p *parser) setContext() {
	r := &p.row
	if string(r.Kind) == "session" {
		p.sink.SetCwd(r.Cwd)
	}
	if len(r.Provider) > 0 {
		p.sink.SetBiller(r.Provider)
	}
	if len(r.thinkingLevel) > 0 {
		p.sink.SetEffort(r.thinkingLevel)
	}
}

// followModel tracks the model in force on the row's branch. It reports false when the row
// branches off at one that an earlier reading saw, so that the file has to be read again.
func (p *parser) followModel() bool {
	r := &p.row
	before := p.sink.Model()
	parent := record.HashOf(r.parentID)
	if len(r.parentID) > 0 && parent != p.state.LastID && p.state.HasSwitched {
		model, known := p.models[parent]
		if !known && p.sink.Reread() {
			return false
		}
		p.sink.SetModel([]byte(model))
	}
	switch {
	case string(r.message.role) == "assistant":
		p.sink.SetModel(r.message.model)
	case string(r.Kind) == "model_change":
		p.sink.SetModel(r.Model)
	case string(r.Kind) == "session":
		p.sink.SetModel(withoutProvider(r.Model)) // Only format 1 has one.
	}
	p.state.HasSwitched = p.state.HasSwitched || before != "" && before != p.sink.Model()
	p.state.LastID = record.HashOf(r.ID)
	p.models[p.state.LastID] = p.sink.Model()
	return true
}

// customRole is the name of the role hookMessage from format 3 on.
var customRole = []byte("custom")

// makeEvent keys a row without its id where it can: format 1 has none, and gains random ones later.
func (p *parser) makeEvent() {
	r := &p.row
	m := &r.message
	event := source.Row{Time: cmp.Or(r.Time, r.MessageTime), Type: r.Kind, Role: m.role}
	key := rowKeys.With(r.Kind).WithInt(int64(r.Time))
	switch string(r.Kind) {
	case "message":
		if string(m.role) == "hookMessage" {
			event.Role = customRole
		}
		key = key.With(event.Role).WithInt(int64(r.MessageTime)).With(r.ResponseID).With(m.callID)
		if m.isDelegated {
			// Sub-agents that are started together get their tasks in one millisecond.
			key = key.With(r.ID)
		}
		event.Flags = record.Message
		if string(m.role) == "user" {
			event.Flags |= record.Prompt
		}
	case "compaction":
		key = key.WithInt(int64(r.tokensBefore))
		event.Flags = record.Compaction
	case "label":
		key = key.With(r.targetID)
	case "usage":
		key = key.With(r.ID)
		event.Subtype = r.usageKind
		if string(r.usageKind) == "cache_warm" {
			event.Flags = record.Passive // It is billed, but written while nobody works.
		}
	default:
		key = key.With(r.ID)
	}
	if event.Time == 0 {
		key = key.WithString(p.sink.Session.ProviderID).WithInt(int64(p.sink.Place().Row))
	}
	event.Key = key
	p.event = Event{Row: event, UsageKey: key, IsKnown: isKnownType(r.Kind)}
}

func isKnownType(kind []byte) bool {
	switch string(kind) {
	case "message", "session", "session_info", "model_change", "thinking_level_change", "compaction",
		"branch_summary", "label", "context_edit", "usage", "custom", "custom_message":
		return true
	}
	return false
}

// recordCalls keys a call by its place in its row, since a gateway's call ids repeat.
func (p *parser) recordCalls(event record.Key) {
	calls := p.row.message.calls
	if len(calls) > 0 {
		p.state.Calls = p.state.Calls[:0]
		p.state.Writes = p.state.Writes[:0]
	}
	for i, call := range calls {
		key := p.state.Calls.Add(call.id, event.WithInt(int64(i)))
		p.dialect.RecordCall(key, call.name)
		if string(call.name) == "write" {
			p.state.Writes = append(p.state.Writes, write{Call: key, Lines: source.TextLines(call.content)})
		}
	}
}

func (p *parser) recordResult() {
	m := &p.row.message
	if string(m.role) != "toolResult" {
		return
	}
	key, isKnown := p.state.Calls.Find(m.callID)
	if !isKnown {
		return
	}
	result := m.result
	if !result.Failed {
		result.LinesAdded, result.LinesRemoved = source.DiffLines(m.diff)
		for _, write := range p.state.Writes {
			if write.Call == key && len(m.diff) == 0 {
				result.LinesAdded = write.Lines
			}
		}
	}
	p.sink.ToolResult(key, result)
}
