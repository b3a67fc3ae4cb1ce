package claude

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, subtype, uuid, sessionID []byte
	time                           record.Time
	cwd, branch, version           []byte

	// copiedFrom and requestedBy name the session that a copied row came from.
	copiedFrom, requestedBy, parentSessionID []byte
	// detail tells apart the rows that have a time and no uuid.
	detail []byte

	role, model, messageID []byte
	bill                   record.UsageAmounts
	blocks                 []block
	// isTyped is false for a user row that the client made up.
	isTyped, isSidechain bool

	title []byte
}

// block is a tool call or a failed tool result.
type block struct {
	id, name []byte
	isCall   bool
}

// madeUpPrefixes begin the user rows that echo a command or report an interruption.
var madeUpPrefixes = []string{"<command-", "<local-command-", "<bash-", "<task-notification", "[Request interrupted"}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{blocks: r.blocks[:0], isTyped: true}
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
		case "attachment":
			r.scanModelCall(s)
		case "costUSD":
			r.bill.ClientCost = s.Cost()
		case "forkedFrom":
			s.Within("sessionId", func() { r.copiedFrom = s.Bytes() })
		case "requestSessionId":
			r.requestedBy = s.Bytes()
		case "parentSessionId":
			r.parentSessionID = s.Bytes()
		case "id", "operation", "toolUseId", "shapeHash":
			r.detail = s.Bytes()
		case "isSidechain":
			r.isSidechain = s.Bool()
		case "isMeta", "isCompactSummary":
			r.isTyped = !s.Bool() && r.isTyped
		case "origin":
			s.Within("kind", func() { r.isTyped = string(s.Bytes()) != "task-notification" && r.isTyped })
		case "customTitle", "aiTitle":
			r.title = s.Bytes()
		}
	}
	return r.kind != nil && (r.sessionID != nil || r.uuid != nil && r.time != 0)
}

func (r *row) scanMessage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			r.role = s.Bytes()
		case "model":
			r.model = s.Bytes()
		case "id":
			r.messageID = s.Bytes()
		case "usage":
			r.scanUsage(s)
		case "content":
			if s.Peek() == '"' {
				r.noteText(s.Raw())
				continue
			}
			for range s.Elements() {
				r.scanBlock(s)
			}
		}
	}
}

func (r *row) noteText(text []byte) {
	for _, prefix := range madeUpPrefixes {
		r.isTyped = r.isTyped && !jscan.HasPrefix(text, prefix)
	}
}

func (r *row) scanBlock(s *jscan.Scanner) {
	var kind []byte
	var found block
	failed := false
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Bytes()
		case "id", "tool_use_id":
			found.id = s.Bytes()
		case "name":
			found.name = s.Bytes()
		case "is_error":
			failed = s.Bool()
		case "text":
			r.noteText(s.Raw())
		}
	}
	found.isCall = string(kind) == "tool_use" || string(kind) == "server_tool_use"
	r.isTyped = r.isTyped && string(kind) != "tool_result"
	if found.isCall || failed {
		r.blocks = append(r.blocks, found)
	}
}

func (r *row) scanUsage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "input_tokens":
			r.bill.Input = s.Count()
		case "output_tokens":
			r.bill.Output = s.Count()
		case "cache_read_input_tokens":
			r.bill.CacheRead = s.Count()
		case "cache_creation_input_tokens":
			r.bill.CacheWrite = s.Count()
		case "cache_creation":
			s.Within("ephemeral_1h_input_tokens", func() { r.bill.CacheWrite1h = s.Count() })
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
					r.messageID = s.Bytes()
				case "usage":
					r.scanUsage(s)
				}
			}
		}
	}
}
