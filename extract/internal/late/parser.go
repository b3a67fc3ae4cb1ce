package late

import (
	"cmp"
	"path/filepath"
	"strconv"
	"time"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var (
	rowKeys     = record.NewKey("late row")
	messageType = []byte("message")
)

// message is the allow-list of fields that are read from an element of the history.
type message struct {
	role       []byte
	hasContent bool
	// content is as written. Only its size is kept, and the first message's hash.
	content []byte
	calls   []toolCall
	// callID is the call that a tool's result answers.
	callID          []byte
	hasUnknownField bool
}

type toolCall struct{ id, name []byte }

func (m *message) scan(s *jscan.Scanner) {
	*m = message{calls: m.calls[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			m.role = s.Bytes()
		case "content":
			m.hasContent = true
			m.content = s.Value()
		case "tool_call_id":
			m.callID = s.Bytes()
		case "tool_calls":
			for range s.Elements() {
				m.calls = append(m.calls, scanCall(s))
			}
		case "reasoning_content":
		default:
			m.hasUnknownField = true
		}
	}
}

func scanCall(s *jscan.Scanner) (call toolCall) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			call.id = s.Bytes()
		case "function":
			s.Within("name", func() { call.name = s.Bytes() })
		}
	}
	return call
}

// textHash does not depend on how the JSON is laid out or escaped.
func (m *message) textHash() (hash record.Key) {
	var s jscan.Scanner
	s.Reset(m.content)
	if s.Peek() == '"' {
		return hash.With(s.Bytes())
	}
	for range s.Elements() {
		s.Within("text", func() { hash = hash.With(s.Bytes()) })
	}
	return hash
}

type parser struct {
	sink    *source.Sink
	message message
	// session is what the keys of the session's rows begin with.
	session record.Key
	// calls are the tool calls of the last response that made any.
	calls source.OpenCalls
}

// readDocument finds no session in null, which is what /new leaves.
func (p *parser) readDocument(document *source.Document) {
	document.Scan((*jscan.Scanner).Skip)
	document.Rows(0, p)
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.message.scan(s)
	return true
}

func (p *parser) Apply() {
	m := &p.message
	sink := p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	key := p.session.WithInt(int64(sink.Place().Row)).With(m.role)
	event := source.Row{Key: key, Type: messageType, Role: m.role, Flags: record.Message}
	if string(m.role) == "user" {
		event.Flags |= record.Prompt
	}
	sink.Event(event)
	p.recordTools(key)
	if m.hasUnknownField {
		sink.UnknownRow(m.role) // A later version may record usage.
	}
}

func (p *parser) recordTools(event record.Key) {
	m := &p.message
	if len(m.calls) > 0 {
		p.calls = p.calls[:0]
	}
	for i, call := range m.calls {
		p.sink.ToolCall(p.calls.Add(call.id, event.WithInt(int64(i)).With(call.id)), call.name)
	}
	if key, known := p.calls.Find(m.callID); known && string(m.role) == "tool" {
		var content jscan.Scanner
		content.Reset(m.content)
		p.sink.ToolResult(key, record.ToolResult{ResultBytes: source.ResultSize(&content)})
	}
}

// identify adds the first message's hash to the id, which two machines can share and /new reuses.
func (p *parser) identify() {
	sink := p.sink
	session := &sink.Session
	name := record.Clean(filepath.Base(stem(sink.Path)), record.MaxName)
	session.ProviderID = cmp.Or(idPattern.FindString(name), name)
	session.Identity = record.PublicID(session.ProviderID, strconv.FormatInt(int64(p.message.textHash()), 16))
	p.session = rowKeys.WithString(session.Identity)

	var saved time.Time
	sink.ScanCompanion(stem(sink.Path)+metaSuffix, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "title":
				sink.SetTitle(s.Bytes(), false) // It is the first prompt.
			case "last_updated":
				saved, _ = time.ParseInLocation(time.RFC3339, s.Name(), time.UTC)
			}
		}
	})
	if saved.IsZero() {
		return
	}
	// These two times place the session, but say nothing of the work between them.
	if launched, err := time.ParseInLocation("session-20060102-150405", session.ProviderID, saved.Location()); err == nil {
		session.Born = record.TimeOf(launched)
		p.recordTime("launch", session.Born)
	}
	p.recordTime("save", record.TimeOf(saved))
}

func (p *parser) recordTime(kind string, at record.Time) {
	p.sink.Event(source.Row{Key: p.session.WithString(kind), Time: at, Type: []byte(kind), Flags: record.Passive})
}
