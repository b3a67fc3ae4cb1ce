package pi

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Dialect is what Pi, or a client that descends from it, does in its own way. Row keys are always
// Pi's, since such a client can open a copy of a Pi session.
type Dialect interface {
	// Describe sees each row first, and fills in the sink's session. It reports whether the row is
	// an event.
	Describe(*Entry) bool
	// Adjust completes a row's event.
	Adjust(*Entry, *Event)
	// RecordCall hands a tool call to the sink, with its MCP server if it has one.
	RecordCall(key record.Key, tool []byte)
}

// Event is a row's event, and what counts with it.
type Event struct {
	source.Row
	// UsageKey is the key of the row's usage, or 0 if that does not count.
	UsageKey record.Key
	// SkipsCalls is set for a row whose tool calls count elsewhere.
	SkipsCalls bool
	// IsKnown is set if the row is of a type that the client is known to write.
	IsKnown bool
}

// NewParser makes a parser for a dialect.
func NewParser(sink *source.Sink, dialect Dialect) source.LineParser {
	return &parser{sink: sink, dialect: dialect, models: map[record.Key]string{}}
}

// IsSession reports whether a file begins as a session of Pi or of a dialect does.
// Many logs have a type, an id and a time, so those alone prove nothing.
func IsSession(head []byte) bool {
	return source.FirstRows(head, func(s *jscan.Scanner) bool {
		var r row
		if !r.scan(s) {
			return false
		}
		switch string(r.Kind) {
		case "session", "model_change", "thinking_level_change":
			return true
		}
		return string(r.Kind) == "message" && r.message.role != nil
	})
}
