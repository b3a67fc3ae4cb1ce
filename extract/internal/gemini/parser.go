package gemini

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
	messageKeys = record.NewKey("gemini message")
	otherKeys   = record.NewKey("gemini row")

	// importedName is the name of a session file at the end of an import's note.
	importedName = regexp.MustCompile(`session-[\dT-]+[0-9a-f]{8}\.jsonl?$`)

	assistantRole = []byte("assistant")
)

// tailSpan bounds the milliseconds in which a compression writes the messages that it keeps.
const tailSpan = 1000

// idInName is how much of a session's id its file's name has.
const idInName = 8

type parser struct {
	sink  *source.Sink
	row   row
	state state
}

type state struct {
	// Compressed is the time of a compression that is still writing the messages it keeps.
	Compressed record.Time `json:"compressed,omitempty"`
}

func (p *parser) State() any                 { return &p.state }
func (p *parser) Scan(s *jscan.Scanner) bool { return p.row.scan(s) }
func (p *parser) IsHeader() bool             { return p.row.change == nil && p.row.sessionID != nil }

func (p *parser) readDocument(document *source.Document) {
	isValid := document.Scan(func(s *jscan.Scanner) { p.row.scan(s) })
	messagesAt := p.row.messagesAt
	// One that ends before its id would stay in the store as a second session.
	if messagesAt == 0 || !isValid && len(p.row.sessionID) == 0 {
		return
	}
	p.sink.MoveTo(source.RowPlace{Row: 1, Line: 1})
	p.Apply()
	document.Rows(messagesAt, p)
}

// Apply never undoes a message: those that $patch, $rewindTo or a snapshot drop were billed.
func (p *parser) Apply() {
	r := &p.row
	sink := p.sink
	if sink.Session.Identity == "" {
		p.identify()
	}
	if r.summary != nil {
		sink.SetTitle(r.summary, false)
	}
	switch {
	case r.change == nil && r.kind != nil:
		p.recordMessage(&r.message)
	case r.change == nil && r.sessionID != nil:
		key := otherKeys.WithString("header").WithString(sink.Session.Identity).WithInt(int64(r.start))
		sink.Event(source.Row{Key: key, Time: r.start, Type: []byte("header")})
	default:
		if string(r.change) == "$patch" {
			p.state.Compressed = 0
		}
		sink.Event(source.Row{Key: sink.IDKey(otherKeys, nil, 0), Type: r.change})
	}
	if !r.isKnown() {
		sink.UnknownRow(r.unknownType())
	}
	// A snapshot re-stamps what it repeats, so only what may be recorded nowhere else is taken.
	for i := range r.snapshot {
		if m := &r.snapshot[i]; m.bill.Sum() > 0 || len(m.calls) > 0 || m.beginsWithTag("state_snapshot") {
			p.recordMessage(m)
			p.state.Compressed = 0
		}
	}
}

// identify names the session. Where the header is lost, the file's name has to do.
func (p *parser) identify() {
	r := &p.row
	session := &p.sink.Session
	path := p.sink.Path
	stem, _, _ := strings.Cut(filepath.Base(path), ".json")
	session.ProviderID = record.Clean(cmp.Or(string(r.sessionID), stem), record.MaxName)
	session.Identity = session.ProviderID
	session.Born = r.start
	// A name has only the start of the id, so the id changes when a lost header is mended.
	p.sink.IsNamedByPath = strings.Contains(stem, session.ProviderID[:min(len(session.ProviderID), idInName)])
	p.sink.SetCwd(findCwd(p.sink, r.projectHash))
	if string(r.sessionKind) == "subagent" || isInSubagentFolder(path) && string(r.sessionKind) != "main" {
		session.Lineage = record.Lineage{Relation: record.Subagent, Evidence: "folder"}
		if folder := filepath.Base(filepath.Dir(path)); folder != "chats" {
			session.Parent = record.Clean(folder, record.MaxName)
		}
	}
}

func (p *parser) recordMessage(m *message) {
	sink := p.sink
	sink.SetModel(m.model)
	event := source.Row{Key: sink.IDKey(messageKeys, m.id, m.time), Time: m.time, Type: m.kind, Flags: p.flagsOf(m)}
	switch string(m.kind) {
	case "user":
		event.Role = m.kind
	case "gemini":
		event.Role = assistantRole
	case "info":
		p.noteImport(m)
	}
	if m.beginsWithTag("session_context") {
		event.Key = event.Key.WithInt(int64(m.time)) // It has one id in every session.
	}
	sink.Event(event)
	sink.Usage(event.Key, m.model, m.bill)
	p.recordCalls(m, event.Key)
}

func (p *parser) flagsOf(m *message) record.Flags {
	isResponse := string(m.kind) == "gemini" && (len(m.model) > 0 || m.bill.Sum() > 0)
	if isResponse || m.time > p.state.Compressed+tailSpan {
		p.state.Compressed = 0
	}
	switch {
	case isResponse:
		return record.Message
	case m.beginsWithTag("state_snapshot"):
		p.state.Compressed = m.time
		return record.Compaction
	case p.state.Compressed != 0 || bytes.HasSuffix(m.id, []byte("_response")):
		return record.Restamped // A compression or a resume wrote it again, under a new id.
	case string(m.kind) != "user" || m.beginsWithTag("session_context"):
		return 0
	case m.isResult:
		return record.Message
	}
	return record.Message | record.Prompt
}

// noteImport takes a fork's parent from the note that an import begins with.
func (p *parser) noteImport(m *message) {
	if session := &p.sink.Session; bytes.HasPrefix(m.id, []byte("import-")) && session.Relation == "" {
		session.Lineage = record.Lineage{Relation: record.Fork, Evidence: "import"}
		if name := importedName.Find(m.text); name != nil {
			session.ParentRef = "chats/" + string(name)
		}
	}
}
