package pi

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys = record.NewKey("pi row")

	// namePattern is STAMP_ID, with the suffix of a moved copy if there is one.
	namePattern = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\dT[\d-]+Z_)?(.*?)(_relocated_[\w-]+)?$`)
)

type parser struct {
	sink *source.Sink
	// dialect is nil for Pi itself.
	dialect Dialect
	row     row
	state   state
	// models has the model in force at each row of this reading, for rows that branch off there.
	models map[record.Key]string
}

type state struct {
	LastID record.Key `json:"lastId"`
	// Calls are the tool calls of the last response that made any.
	Calls source.OpenCalls `json:"calls,omitempty"`
	// HasSwitched is set once a second model has been in force.
	HasSwitched bool `json:"hasSwitched,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return string(p.row.Kind) == "session" }

func (p *parser) Apply() {
	r, m, sink := &p.row, &p.row.message, p.sink
	if p.dialect != nil && !p.dialect.Describe(&r.Entry) {
		return
	}
	if sink.Session.Identity == "" {
		p.identify()
	}
	switch string(r.Kind) {
	case "session":
		sink.SetCwd(r.Cwd)
	case "session_info":
		sink.SetTitle(r.name, true)
	}
	if !p.followModel() {
		return
	}
	event := p.event()
	isBilled := p.dialect == nil || p.dialect.Adjust(&r.Entry, &event)
	sink.Event(event)
	if isBilled {
		sink.Usage(event.Key, r.Model, r.bill)
		sink.Usage(event.Key, m.model, m.bill)
	}
	if isBilled && m.bill.Sum() == 0 {
		for i, child := range m.children {
			sink.Usage(event.Key.WithInt(int64(i)), child.model, child.bill)
		}
	}
	if len(m.calls) > 0 {
		p.state.Calls = p.state.Calls[:0]
	}
	for i, call := range m.calls {
		sink.ToolCall(p.state.Calls.Add(call.id, event.Key.WithInt(int64(i))), call.name)
	}
	if key, known := p.state.Calls.Find(m.callID); m.failed && known {
		sink.ToolFailed(key)
	}
}

// identify names the session. A moved copy keeps the header's id, and is told apart by its name
// and its folder. Where the header is lost, the name has to do.
func (p *parser) identify() {
	r, session := &p.row, &p.sink.Session
	stem := strings.TrimSuffix(filepath.Base(source.Unpacked(p.sink.Path)), ".jsonl")
	name := namePattern.FindStringSubmatch(strings.ReplaceAll(record.Clean(stem, record.MaxName), "\n", " "))
	session.ProviderID, session.IsCopy = name[1], name[2] != ""
	if string(r.Kind) != "session" {
		session.Identity = name[0]
		return
	}
	session.ProviderID = cmp.Or(record.Clean(string(r.ID), record.MaxName), session.ProviderID)
	session.Born = r.Time
	session.Identity = record.PublicID(session.ProviderID+name[2], r.Time.String(), string(r.Cwd))
	if len(r.ParentSession) > 0 {
		parent := record.FileRef(record.Clean(string(r.ParentSession), record.MaxPath))
		session.Lineage = record.Lineage{Relation: record.Fork, ParentRef: parent, Evidence: "parentSession"}
	}
}

// followModel tracks the model in force on the row's branch. It reports false when the row
// branches off at one that an earlier reading saw, so that the file has to be read again.
func (p *parser) followModel() bool {
	r, before := &p.row, p.sink.Model()
	if parent := record.HashOf(r.parentID); len(r.parentID) > 0 && parent != p.state.LastID && p.state.HasSwitched {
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
		// Format 1 writes provider/model.
		p.sink.SetModel(r.Model[bytes.IndexByte(r.Model, '/')+1:])
	}
	p.state.HasSwitched = p.state.HasSwitched || before != "" && before != p.sink.Model()
	if p.models == nil {
		p.models = map[record.Key]string{}
	}
	p.state.LastID = record.HashOf(r.ID)
	p.models[p.state.LastID] = p.sink.Model()
	return true
}

// event keys a row without its id where it can: format 1 has none, and gains random ones later.
func (p *parser) event() source.Row {
	r, m := &p.row, &p.row.message
	event := source.Row{Time: cmp.Or(r.Time, m.time), Type: r.Kind, Role: m.role}
	event.Key = rowKeys.With(r.Kind).WithInt(int64(r.Time))
	switch string(r.Kind) {
	case "message":
		if string(m.role) == "hookMessage" {
			event.Role = []byte("custom") // Its name from format 3 on.
		}
		event.Key = event.Key.With(event.Role).WithInt(int64(m.time)).With(m.responseID).With(m.callID)
		if m.isDelegated {
			// Sub-agents that are started together get their tasks in one millisecond.
			event.Key = event.Key.With(r.ID)
		}
		event.Flags = record.Message
		if string(m.role) == "user" {
			event.Flags |= record.Prompt
		}
	case "compaction":
		event.Key, event.Flags = event.Key.WithInt(int64(r.tokensBefore)), record.Compaction
	case "label":
		event.Key = event.Key.With(r.targetID)
	default:
		event.Key = event.Key.With(r.ID)
	}
	if event.Time == 0 {
		event.Key = event.Key.WithString(p.sink.Session.ProviderID).WithInt(int64(p.sink.Place().Row))
	}
	return event
}
