package gemini

import (
	"bytes"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line, or from the top of a document.
// Rows have no common type field, and are told apart by their keys.
type row struct {
	sessionID, projectHash []byte
	sessionKind, summary   []byte
	start                  record.Time
	// change is the key of a row that edits earlier ones: $set, $patch or $rewindTo.
	change []byte
	// unknownChange is a key that is named like a change, and is none of those.
	unknownChange []byte
	// snapshot is a list of messages within the row, and messagesAt where that begins.
	snapshot   []message
	messagesAt int
	message
}

type message struct {
	id, kind, model []byte
	time            record.Time
	bill            record.UsageAmounts
	calls           []toolCall
	// text is the first text, as written. It shows what the client itself put in the user's role.
	text     []byte
	isResult bool
}

func (r *row) isHeader() bool { return len(r.sessionID) > 0 && r.projectHash != nil && r.change == nil }

// isKnown reports whether the row is of a known type, or has its token counts where they are read.
func (r *row) isKnown() bool {
	switch string(r.kind) {
	case "":
		return r.change != nil || r.sessionID != nil
	case "user", "gemini", "info", "error", "warning":
		return true
	}
	return r.bill.Sum() > 0
}

func (r *row) unknownType() []byte {
	if len(r.kind) > 0 {
		return r.kind
	}
	return r.unknownChange
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{snapshot: r.snapshot[:0], message: message{calls: r.calls[:0]}}
	for key := range s.Fields() {
		switch string(key) {
		case "$set":
			r.change = key
			for key := range s.Fields() {
				r.scanHeaderField(key, s)
			}
		case "$patch", "$rewindTo":
			r.change = key
		case "messages":
			r.messagesAt = s.Offset()
		default:
			if bytes.HasPrefix(key, []byte("$")) {
				r.unknownChange = key
			}
			r.scanHeaderField(key, s)
			r.scanField(key, s)
		}
	}
	return r.change != nil || r.sessionID != nil || r.id != nil && r.kind != nil && r.time != 0
}

func (r *row) scanHeaderField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "sessionId":
		r.sessionID = s.Bytes()
	case "projectHash":
		r.projectHash = s.Bytes()
	case "startTime":
		r.start = s.Time()
	case "kind":
		r.sessionKind = s.Bytes()
	case "summary":
		r.summary = s.Bytes()
	case "messages":
		for range s.Elements() {
			var m message
			for key := range s.Fields() {
				m.scanField(key, s)
			}
			r.snapshot = append(r.snapshot, m)
		}
	}
}

func (m *message) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "id":
		m.id = s.Bytes()
	case "type":
		m.kind = s.Bytes()
	case "timestamp":
		m.time = s.Time()
	case "model":
		m.model = s.Bytes()
	case "tokens":
		m.bill = scanTokens(s)
	case "content":
		m.scanContent(s)
	case "toolCalls":
		for range s.Elements() {
			m.calls = append(m.calls, scanCall(s))
		}
	}
}

func (m *message) scanContent(s *jscan.Scanner) {
	if s.Peek() == '"' {
		m.text = s.Raw()
		return
	}
	for range s.Elements() {
		for key := range s.Fields() {
			if string(key) == "text" && m.text == nil {
				m.text = s.Raw()
			}
			m.isResult = m.isResult || string(key) == "functionResponse"
		}
	}
}

// beginsWithTag reports whether a message in the user's role begins with <name>.
func (m *message) beginsWithTag(name string) bool {
	text := m.text
	for _, blank := range []string{" ", `\n`, " "} {
		for bytes.HasPrefix(text, []byte(blank)) {
			text = text[len(blank):]
		}
	}
	text, found := bytes.CutPrefix(text, []byte("<"))
	if !found {
		text, found = bytes.CutPrefix(text, []byte(`\u003c`))
	}
	return found && string(m.kind) == "user" && bytes.HasPrefix(text, []byte(name))
}

// scanTokens reads the counts of one response, in which input includes the cache and output
// leaves out thoughts.
func scanTokens(s *jscan.Scanner) (bill record.UsageAmounts) {
	for key := range s.Fields() {
		switch string(key) {
		case "input":
			bill.Input = s.Count()
		case "cached":
			bill.CacheRead = s.Count()
		case "output":
			bill.Output = s.Count()
		case "thoughts":
			bill.Reasoning = s.Count()
		}
	}
	bill.Output += bill.Reasoning
	bill.Input = max(bill.Input-bill.CacheRead, 0)
	return bill
}
