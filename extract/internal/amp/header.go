package amp

import (
	"bytes"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// header is all that is read of a thread but its messages.
type header struct {
	id, remote         string
	created            record.Time
	title, cwd, branch []byte
	version, entry     []byte
	messagesAt         int
	ledger             []ledgerEvent
}

// ledgerEvent is a request in the usageLedger that some versions keep. It has no cache counts.
type ledgerEvent struct {
	// messageID is the JSON text of the number of its reply.
	messageID string
	model     []byte
	time      record.Time
	tokens    record.Tokens
	// isMatched marks one whose reply has the same request's usage.
	isMatched bool
}

func (h *header) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			h.id = s.Name()
		case "created":
			h.created = s.Time()
		case "title":
			h.title = s.Bytes()
		case "messages":
			h.messagesAt = s.Offset()
		case "env":
			s.Within("initial", func() { h.scanEnvironment(s) })
		case "usageLedger":
			s.Within("events", func() {
				for range s.Elements() {
					h.ledger = append(h.ledger, scanLedgerEvent(s))
				}
			})
		}
	}
}

func (h *header) scanEnvironment(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "trees":
			for i := range s.Elements() {
				if i == 0 {
					h.scanTree(s)
				}
			}
		case "platform":
			for key := range s.Fields() {
				switch string(key) {
				case "clientVersion":
					h.version = s.Bytes()
				case "clientType":
					h.entry = s.Bytes()
				}
			}
		}
	}
}

func (h *header) scanTree(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "uri":
			h.cwd = source.FolderOfURI(s.Bytes())
		case "repository":
			for key := range s.Fields() {
				switch string(key) {
				case "url":
					h.remote = record.CleanRemote(s.Path())
				case "ref":
					h.branch = bytes.TrimPrefix(s.Bytes(), []byte("refs/heads/"))
				}
			}
		}
	}
}

func scanLedgerEvent(s *jscan.Scanner) (event ledgerEvent) {
	for key := range s.Fields() {
		switch string(key) {
		case "toMessageId":
			event.messageID = string(s.Value())
		case "model":
			event.model = s.Bytes()
		case "timestamp":
			event.time = s.Time()
		case "tokens":
			for key := range s.Fields() {
				switch string(key) {
				case "input":
					event.tokens.Input = s.Count()
				case "output":
					event.tokens.Output = s.Count()
				}
			}
		}
	}
	return event
}
