package claude

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, subtype, uuid, sessionID []byte
	cwd, branch, version           []byte
	entry, effort, skill           []byte
	agentType, biller              []byte
	title                          []byte
	isSidechain, isAudited         bool
	// isMadeUp marks a user row that the client wrote by itself.
	isMadeUp bool

	// copiedFrom and requestedBy name the session that a copied row came from.
	copiedFrom, requestedBy, parentSessionID []byte
	// discriminator tells apart the rows that have a time and no uuid.
	discriminator []byte

	message
	// relayed is the row of a sub-agent that a progress row repeats.
	relayed     message
	relayedKind []byte

	outcome outcome
	// detail is a compaction's sizes, a limit hit or a running total.
	detail record.DetailValues
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{message: r.emptied(), relayed: r.relayed.emptied()}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.kind = s.Bytes()
		case "subtype":
			r.subtype = s.Bytes()
		case "uuid":
			r.uuid = s.Bytes()
		case "sessionId":
			r.sessionID = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "cwd", "relocatedCwd":
			r.cwd = s.Bytes()
		case "gitBranch":
			r.branch = s.Bytes()
		case "version":
			r.version = s.Bytes()
		case "message":
			r.scanMessage(s)
		case "requestId":
			r.requestID = s.Bytes()
		case "toolUseResult":
			r.outcome.scan(s)
		case "isSidechain":
			r.isSidechain = s.Bool()
		case "parentUuid", "userType", "promptId":
			// Nearly every row has these, so they are passed without trying the rare fields.
		default:
			r.scanRareField(key, s)
		}
	}
	return r.kind != nil && (r.sessionID != nil || r.uuid != nil && r.time != 0)
}

func (r *row) scanRareField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "attachment":
		r.scanModelCall(s)
	case "data":
		s.Within("message", func() { r.scanRelayed(s) })
	case "costUSD":
		r.usage.ClientCost = s.Cost()
	case "entrypoint":
		r.entry = s.Bytes()
	case "effort":
		r.effort = s.Bytes()
	case "attributionSkill":
		r.skill = s.Bytes()
	case "attributionAgent":
		r.agentType = s.Bytes()
	case "provider":
		r.biller = s.Bytes()
	case "forkedFrom":
		s.Within("sessionId", func() { r.copiedFrom = s.Bytes() })
	case "requestSessionId":
		r.requestedBy = s.Bytes()
	case "parentSessionId":
		r.parentSessionID = s.Bytes()
	case "id", "operation", "toolUseId", "shapeHash":
		r.discriminator = s.Bytes()
	case "isMeta", "isCompactSummary":
		r.isMadeUp = s.Bool() || r.isMadeUp
	case "origin":
		s.Within("kind", func() { r.isMadeUp = string(s.Bytes()) == "task-notification" || r.isMadeUp })
	case "customTitle", "aiTitle":
		r.title = s.Bytes()
	case "_audit_timestamp":
		r.isAudited = true
	default:
		scanDetail(key, s, &r.detail)
	}
}

func (r *row) scanRelayed(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.relayedKind = s.Bytes()
		case "timestamp":
			r.relayed.time = s.Time()
		case "requestId":
			r.relayed.requestID = s.Bytes()
		case "message":
			r.relayed.scanMessage(s)
		}
	}
}

// scanModelCall reads the request or the response of a compaction.
func (r *row) scanModelCall(s *jscan.Scanner) {
	for part := range s.Fields() {
		switch string(part) {
		case "sent":
			s.Within("model", func() { r.model = s.Bytes() })
		case "came":
			for key := range s.Fields() {
				switch string(key) {
				case "requestId":
					r.id = s.Bytes()
				case "usage":
					r.scanUsage(s)
				}
			}
		}
	}
}

// isPrompt reports whether a person, or a program in a person's place, sent the row.
func (r *row) isPrompt() bool {
	return string(r.kind) == "user" && !r.isMadeUp && !r.isEcho && !r.hasResult && !r.isSidechain
}

// unknownKind returns the row's type or subtype if the parser does not know it. Of the known ones,
// those that have token counts are either read or repeat what is.
func (r *row) unknownKind() []byte {
	switch string(r.kind) {
	case "user", "assistant", "attachment", "progress", "summary", "cost-state", "queue-operation", "call-started",
		"custom-title", "ai-title", "agent-name", "last-prompt", "mode", "permission-mode", "tools-used", "relocated",
		"worktree-state", "atis-latch", "file-history-snapshot", "fork-context-ref",
		"api-request", "api-request-route", "api-request-shape", "api-request-blob":
		return nil
	case "system":
		switch string(r.subtype) {
		case "compact_boundary", "api_error", "turn_duration", "local_command":
			return nil
		case "":
			return r.kind
		}
		return r.subtype
	}
	return r.kind
}
