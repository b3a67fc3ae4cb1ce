package pi

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
)

// Dialect is what a client that descends from Pi does differently. Row keys stay Pi's, since such
// a client can open a copy of a Pi session.
type Dialect interface {
	// Describe sees each row first, and fills in the sink's session. It reports whether the row is
	// an event.
	Describe(*Entry) bool
	// Adjust completes a row's event, and reports whether the usage in the row counts.
	Adjust(*Entry, *source.Row) bool
}

// NewParser makes a parser for a dialect.
func NewParser(sink *source.Sink, dialect Dialect) source.LineParser {
	return &parser{sink: sink, dialect: dialect}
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
