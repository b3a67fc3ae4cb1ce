package codex

import (
	"cmp"
	"path/filepath"
	"regexp"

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

	threadInName = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

// state makes keys for rows without an id. A copy re-stamps their time but keeps their turn, so
// such a row is the nth of its sort in its turn. Before any turn, the header stands in for one.
type state struct {
	Turn  record.Key `json:"turn"`
	Sorts []sortSeen `json:"sorts"`
	// IsCopied holds while the rows are those of an ancestor.
	IsCopied bool `json:"isCopied,omitempty"`
	// HasContext is set once the turn's turn_context has come.
	HasContext bool `json:"hasContext,omitempty"`
	// Total is the running total of the last response.
	Total     counts     `json:"total"`
	LastUsage record.Key `json:"lastUsage"`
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
	if string(r.kind) == "session_meta" {
		p.applyHeader()
		return
	}
	p.followTurn()
	p.followModel()
	event := p.event()
	p.sink.Event(event)
	switch string(r.subtype) {
	case "token_count":
		p.applyUsage()
	case "function_call", "custom_tool_call":
		p.sink.ToolCall(source.KeyOr(toolKeys, r.callID, event.Key), r.name)
	case "local_shell_call", "web_search_call", "tool_search_call":
		p.sink.ToolCall(source.KeyOr(toolKeys, r.callID, event.Key), r.subtype[:len(r.subtype)-len("_call")])
	}
	if r.failed && len(r.callID) > 0 {
		p.sink.ToolFailed(toolKeys.With(r.callID))
	}
}

// identify names the thread by its header or, where that is lost, by the file's name.
func (p *parser) identify() {
	session := &p.sink.Session
	named := threadInName.FindString(filepath.Base(p.sink.Path))
	session.ProviderID = cmp.Or(named, record.Clean(filepath.Base(source.Unpacked(p.sink.Path)), record.MaxName))
	// When the first row was lost, a header that follows may be an ancestor's.
	if string(p.row.kind) == "session_meta" && len(p.row.id) > 0 && (p.sink.Place().Row == 1 || named == "") {
		session.ProviderID = record.Clean(string(p.row.id), record.MaxName)
	}
	session.Identity = session.ProviderID
	p.state.Turn = headerKeys.WithString(session.Identity).WithInt(0) // As the header would have it.
}

func (p *parser) applyHeader() {
	r, session := &p.row, &p.sink.Session
	event := source.Row{Key: headerKeys.With(r.id).WithInt(int64(r.baseOrdinal)), Time: r.time, Type: r.kind}
	if string(r.id) != session.Identity && len(r.id) > 0 {
		session.Ancestor = record.Clean(string(r.id), record.MaxName)
		event.Flags = record.Restamped
		if session.Cwd == "" {
			p.sink.SetCwd(r.cwd)
		}
		p.sink.Event(event)
		return
	}
	if session.Born == 0 {
		session.Born = cmp.Or(r.born, r.time)
		session.ClientVersion = record.Clean(string(r.version), record.MaxName)
		session.Remote = record.CleanRemote(string(r.remote))
		session.Lineage = r.lineage(session.Identity)
		p.state.Turn = event.Key
	}
	p.sink.SetCwd(r.cwd)
	p.sink.SetBranch(r.branch)
	p.sink.Event(event)
}

// lineage tests for a sub-agent first, because one that inherits context also looks like a fork.
func (h *header) lineage(self string) record.Lineage {
	link := func(relation record.Relation, parent []byte, evidence string) record.Lineage {
		return record.Lineage{Relation: relation, Parent: record.Clean(string(parent), record.MaxName), Evidence: evidence}
	}
	switch {
	case len(h.parentThread) > 0:
		return link(record.Subagent, h.parentThread, "parent_thread_id")
	case h.isSubagent:
		return link(record.Subagent, h.forkedFrom, "forked_from_id")
	case len(h.forkedFrom) > 0:
		return link(record.Fork, h.forkedFrom, "forked_from_id")
	case len(h.baseThread) > 0 && string(h.baseThread) != self:
		return link(record.Fork, h.baseThread, "history_base")
	}
	return record.Lineage{}
}

func (p *parser) followTurn() {
	r := &p.row
	isContext := string(r.kind) == "turn_context"
	if len(r.turnID) > 0 && (isContext || string(r.subtype) == "task_started") {
		if turn := turnKeys.With(r.turnID); turn != p.state.Turn {
			p.state.Turn, p.state.Sorts, p.state.HasContext = turn, p.state.Sorts[:0], false
			session := &p.sink.Session
			hasParent := session.Parent != "" || session.Ancestor != ""
			p.state.IsCopied = hasParent && r.startedAt > 0 && int64(r.startedAt) < int64(session.Born/1000)
		}
	}
	if isContext {
		p.sink.SetCwd(r.cwd)
		p.state.HasContext = true
	}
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

func (p *parser) event() source.Row {
	r := &p.row
	event := source.Row{Time: r.time, Type: r.kind, Subtype: r.subtype, Role: r.role}
	isPrompt := string(r.subtype) == "user_message" || string(r.itemType) == "UserMessage"
	switch {
	case isPrompt:
		event.Key, event.Flags = p.state.nextKey(0), record.Prompt
	case len(r.callID) > 0:
		event.Key = itemKeys.With(r.subtype).With(r.callID)
	case len(r.id) > 0:
		event.Key = itemKeys.With(r.subtype).With(r.id)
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

// applyUsage takes a response once per pair of running total and last usage: token_count repeats.
func (p *parser) applyUsage() {
	last, total, before := p.row.last, p.row.total, p.state.Total
	if total == (counts{}) && last == (counts{}) {
		return
	}
	if !p.row.hasLast && total.Input >= before.Input && total.Output >= before.Output {
		last = counts{
			total.Input - before.Input, max(total.Cached-before.Cached, 0), max(total.CacheWrite-before.CacheWrite, 0),
			total.Output - before.Output, total.Reasoning - before.Reasoning,
		}
	}
	p.state.Total = total
	key := last.addTo(total.addTo(usageKeys))
	if key == p.state.LastUsage {
		return
	}
	p.state.LastUsage = key
	p.sink.Usage(key, nil, record.UsageAmounts{FamilyKey: true, Tokens: record.Tokens{
		Input: max(last.Input-last.Cached-last.CacheWrite, 0), Output: last.Output,
		CacheRead: last.Cached, CacheWrite: last.CacheWrite,
	}})
}

func (c counts) addTo(key record.Key) record.Key {
	return key.WithInt(c.Input).WithInt(c.Cached).WithInt(c.CacheWrite).WithInt(c.Output).WithInt(c.Reasoning)
}
