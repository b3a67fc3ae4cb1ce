package codex

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	// kind is the envelope's type. The oldest format has no envelope: its rows are bare payloads.
	kind []byte
	time record.Time
	payload
}

type payload struct {
	subtype, role, itemType []byte
	id, turnID, threadID    []byte
	cwd, model              []byte
	effort, tier, biller    []byte
	errorKind               []byte
	// startedAt is a turn's start in seconds. The other two are an item's times.
	startedAt, startedMs, completedMs float64

	hasLast       bool
	last, total   counts
	contextWindow int32
	quota         quota

	call
	header
}

var (
	headerKind = []byte("session_meta")
	itemKind   = []byte("response_item")
)

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	hasPayload := false
	for key := range s.Fields() {
		switch string(key) {
		case "type", "record_type":
			r.kind = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "payload":
			hasPayload = true
			r.payload = payload{}
			for key := range s.Fields() {
				r.scanField(key, s)
			}
		default:
			if !hasPayload {
				r.scanField(key, s)
			}
		}
	}
	if hasPayload {
		return r.kind != nil && r.time != 0
	}
	if r.kind == nil && r.id != nil && r.time != 0 && r.hasInstructions {
		r.kind = headerKind
		return true
	}
	r.subtype = r.kind
	r.kind = itemKind
	return false
}

func (p *payload) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "type":
		p.subtype = s.Bytes()
	case "role":
		p.role = s.Bytes()
	case "id", "response_id":
		p.id = s.Bytes()
	case "call_id":
		p.callID = s.Bytes()
	case "turn_id":
		p.turnID = s.Bytes()
	case "thread_id":
		p.threadID = s.Bytes()
	case "cwd":
		p.cwd = s.Bytes()
	case "started_at":
		p.startedAt, _ = s.Float()
	case "started_at_ms":
		p.startedMs, _ = s.Float()
	case "completed_at_ms":
		p.completedMs, _ = s.Float()
	case "info":
		for key := range s.Fields() {
			p.scanField(key, s)
		}
	case "last_token_usage", "usage":
		p.hasLast = s.Peek() == '{'
		p.last.scan(s)
	case "total_token_usage", "thread_token_usage":
		p.total.scan(s)
	case "model_context_window":
		p.contextWindow = s.SmallCount()
	case "rate_limits":
		p.quota.scan(s)
	case "error":
		s.Within("codex_error_info", func() { p.errorKind = s.Bytes() })
	case "item":
		p.scanItem(s)
	case "thread_settings":
		for key := range s.Fields() {
			p.scanSetting(key, s)
		}
	default:
		p.scanSetting(key, s)
		p.call.scanField(key, s)
		p.header.scanField(key, s)
	}
}

func (p *payload) scanSetting(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "model":
		p.model = s.Bytes()
	case "effort", "reasoning_effort":
		p.effort = s.Bytes()
	case "service_tier":
		p.tier = s.Bytes()
	case "model_provider", "model_provider_id":
		p.biller = s.Bytes()
	}
}

func (p *payload) scanItem(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			p.itemType = s.Bytes()
		case "id":
			p.callID = s.Bytes()
		default:
			p.call.scanField(key, s)
		}
	}
}

// unknownKind returns the row's type or subtype if the parser does not know it. Of the known ones,
// those that have token counts are either read or repeat what is.
func (r *row) unknownKind() []byte {
	switch string(r.kind) {
	case "session_meta", "turn_context", "token_usage_record", "compacted", "world_state",
		"inter_agent_communication_metadata":
		return nil
	case "event_msg", "response_item":
	default:
		return r.kind
	}
	switch string(r.subtype) {
	case "token_count", "task_started", "task_complete", "turn_aborted", "thread_settings_applied", "item_completed",
		"message", "reasoning", "user_message", "agent_message", "agent_reasoning", "additional_tools",
		"function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output", "web_search_call",
		"exec_command_end", "patch_apply_end", "mcp_tool_call_end", "context_compacted":
		return nil
	}
	return r.subtype
}
