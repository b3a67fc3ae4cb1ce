package codex

import (
	"bytes"
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	headerKeys = record.NewKey("codex header")
	turnKeys   = record.NewKey("codex turn")
	itemKeys   = record.NewKey("codex item")
	toolKeys   = record.NewKey("codex tool")
	usageKeys  = record.NewKey("codex usage")
)

// importedTurn begins the ids of the turns that Codex took over from another client. They are
// numbered alike in every thread.
const importedTurn = "external-import-turn-"

type parser struct {
	sink  *source.Sink
	row   row
	state state
	// limitID is that of the last quota reading, kept so that each reading need not copy it.
	limitID string
}

type state struct {
	// Turn and Sorts make keys for rows without a unique id. A copy re-stamps their time but keeps their
	// turn, so such a row is the nth of its sort in its turn. Before any turn, the header stands in for one.
	Turn  record.Key `json:"turn"`
	Sorts []sortSeen `json:"sorts"`
	// IsCopied holds while the rows are those of an ancestor.
	IsCopied bool `json:"isCopied,omitempty"`
	// HasContext is set once the turn's turn_context has come.
	HasContext bool `json:"hasContext,omitempty"`

	Meter meter            `json:"meter"`
	Calls source.OpenCalls `json:"calls,omitempty"`
	// Script is a hash of the call id of the last script, whose output is no tool's result.
	Script record.Key `json:"script,omitempty"`
	// LastQuota is a hash of the last quota reading, and FullWindow the window that it showed as used up.
	LastQuota  record.Key `json:"lastQuota,omitempty"`
	FullWindow window     `json:"fullWindow,omitzero"`
}

type sortSeen struct {
	Sort  uint32 `json:"s"`
	Count int32  `json:"n"`
}

// maxSorts bounds the state; rows of further sorts are counted together.
const maxSorts = 64

func (s *state) nextKey(sort record.Key) record.Key {
	i := 0
	for i < len(s.Sorts) && i < maxSorts && s.Sorts[i].Sort != uint32(sort) {
		i++
	}
	if i == len(s.Sorts) {
		s.Sorts = append(s.Sorts, sortSeen{Sort: uint32(sort)})
	}
	s.Sorts[i].Count++
	return s.Turn.WithInt(int64(sort)).WithInt(int64(s.Sorts[i].Count))
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.kind) == "session_meta" }

func (p *parser) Apply() {
	r := &p.row
	if p.sink.Session.Identity == "" {
		p.identify()
	}
	if p.IsHeader() {
		p.applyHeader()
		return
	}
	p.followTurn()
	p.followModel()
	p.followSettings()
	event := p.event()
	p.sink.Event(event)
	switch {
	case string(r.kind) == "token_usage_record":
		p.applyRecord()
	case string(r.subtype) == "token_count":
		isRepeat := p.applyCount()
		p.applyQuota(event.Key, isRepeat)
	case string(r.subtype) == "task_complete":
		p.applyTurnEnd(event.Key)
	case len(r.callID) > 0 || string(r.kind) == "response_item":
		p.applyTools(event.Key)
	}
	if kind := r.unknownKind(); kind != nil {
		p.sink.UnknownRow(kind)
	}
}

func (p *parser) followTurn() {
	r := &p.row
	isContext := string(r.kind) == "turn_context"
	if len(r.turnID) > 0 && (isContext || string(r.subtype) == "task_started") {
		p.enterTurn()
	}
	if isContext {
		p.sink.SetCwd(r.cwd)
		p.state.HasContext = true
	}
}

func (p *parser) enterTurn() {
	r := &p.row
	session := &p.sink.Session
	turn := turnKeys.With(r.turnID)
	if bytes.HasPrefix(r.turnID, []byte(importedTurn)) {
		turn = turn.WithString(cmp.Or(session.Ancestor, session.Parent, session.Identity))
	}
	if turn == p.state.Turn {
		return
	}
	hasParent := session.Parent != "" || session.Ancestor != ""
	p.state.Turn = turn
	p.state.Sorts = p.state.Sorts[:0]
	p.state.HasContext = false
	p.state.IsCopied = hasParent && r.startedAt > 0 && int64(r.startedAt) < int64(session.Born/1000)
	p.state.Meter.Counted = counts{}
}

// followModel takes the model from a turn_context, or from the usage record that comes just before
// a token_count. A response ahead of its turn's turn_context is the compaction that a switch of
// models begins with: the old model makes it, whatever the record says. In a fork that is the parent's.
func (p *parser) followModel() {
	isFirst := p.sink.Model() == "" && p.sink.Session.Relation != record.Fork
	if kind := string(p.row.kind); kind == "turn_context" || kind == "token_usage_record" && p.state.HasContext || isFirst {
		p.sink.SetModel(p.row.model)
	}
}

func (p *parser) followSettings() {
	r := &p.row
	p.state.Meter.ContextWindow = cmp.Or(r.contextWindow, p.state.Meter.ContextWindow)
	switch {
	case string(r.kind) == "turn_context":
		p.sink.SetEffort(r.effort)
	case string(r.subtype) == "thread_settings_applied":
		p.sink.SetTier(r.tier)
		if len(r.biller) > 0 {
			p.sink.SetBiller(r.biller)
		}
	}
}

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Time: r.time, Type: r.kind, Subtype: r.subtype, Role: r.role}
	id := r.callID
	if len(id) == 0 {
		id = r.id
	}
	switch {
	case string(r.subtype) == "user_message" || string(r.itemType) == "UserMessage":
		event.Key = p.state.nextKey(0)
		event.Flags = record.Prompt
	case source.IsUniqueID(id):
		event.Key = itemKeys.With(r.subtype).With(id)
	case len(id) > 0:
		// Counted apart from the rows without an id, whose keys must not move.
		event.Key = p.state.nextKey(itemKeys.With(r.subtype).With(r.itemType)).With(id)
	default:
		event.Key = p.state.nextKey(turnKeys.With(r.kind).With(r.subtype).With(r.role).With(r.threadID))
	}
	switch {
	case string(r.kind) == "compacted":
		event.Flags |= record.Compaction
	case string(r.kind) == "response_item" && string(r.subtype) == "message":
		event.Flags |= record.Message
	}
	if p.state.IsCopied && string(r.threadID) != p.sink.Session.Identity {
		event.Flags |= record.Restamped
	}
	return event
}
