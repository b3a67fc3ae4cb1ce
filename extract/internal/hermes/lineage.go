package hermes

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// handoverMs bounds the time in which the client ends a session, starts its successor and copies
// the messages over.
const handoverMs = 2000

// config is what is read of a session's model_config. Each marker names a session.
type config struct {
	branchedFrom, resetFrom, delegateFrom string
	effort                                string
}

func parseConfig(text []byte) (c config) {
	var s jscan.Scanner
	s.Reset(text)
	for key := range s.Fields() {
		switch string(key) {
		case "_branched_from":
			c.branchedFrom = s.Name()
		case "_reset_from":
			c.resetFrom = s.Name()
		case "_delegate_from":
			c.delegateFrom = s.Name()
		case "reasoning_config":
			s.Within("effort", func() { c.effort = s.Name() })
		}
	}
	return c
}

// relationTo tells which of its four meanings parent_session_id has. A fresh start has no relation.
// The parent is nil once it is deleted.
func (s *session) relationTo(parent *session) record.Relation {
	// A continuation inherits its parent's markers, so one counts only if it names that parent.
	switch s.parentID {
	case "", s.config.resetFrom:
		return ""
	case s.config.branchedFrom:
		return record.Fork
	case s.config.delegateFrom:
		return record.Subagent
	}
	if parent == nil || parent.ended == 0 || s.started < parent.ended-handoverMs {
		return record.Subagent
	}
	switch parent.endReason {
	case "branched":
		return record.Fork
	case "compression":
		return record.Resume
	case "session_reset", "session_switch", "idle", "daily", "suspended", "resume_pending_expired":
		return ""
	}
	return record.Subagent
}
