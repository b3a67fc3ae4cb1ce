package factory

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, id []byte
	time     record.Time

	cwd, parent, caller []byte
	isFork              bool
	title, sessionTitle []byte
	titleByUser         bool
	// hasOwnField tells the header from the session_start rows of other programs.
	hasOwnField bool

	summaryKind []byte
	hasAnchor   bool

	role, model []byte
	// isInjected marks a message that the client wrote in the user's role.
	isInjected bool
	blocks     []block
}

type block struct {
	kind, id, name []byte
	result         record.ToolResult
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{blocks: r.blocks[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.kind = s.Bytes()
		case "id":
			r.id = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "cwd":
			r.cwd = s.Bytes()
		case "parent":
			r.parent = s.Bytes()
		case "forkedAtMessageId":
			r.isFork = len(s.Raw()) > 0
		case "anchorMessage":
			r.hasAnchor = s.Peek() == '{'
		case "summaryKind":
			r.summaryKind = s.Bytes()
		case "callingSessionId":
			r.caller = s.Bytes()
		case "title":
			r.title = s.Bytes()
			r.hasOwnField = true
		case "sessionTitle":
			r.sessionTitle = s.Bytes()
			r.hasOwnField = true
		case "owner":
			r.hasOwnField = true
		case "isSessionTitleManuallySet":
			r.titleByUser = s.Bool()
		case "message":
			r.scanMessage(s)
		}
	}
	return string(r.kind) == "session_start" || string(r.kind) == "agent_turn_outcome" || r.kind != nil && r.time != 0
}

func (r *row) scanMessage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			r.role = s.Bytes()
		case "modelId":
			r.model = s.Bytes()
		case "visibility":
			visibility := s.Bytes()
			r.isInjected = string(visibility) == "llm_only" || string(visibility) == "user_only"
		case "content":
			for range s.Elements() {
				r.blocks = append(r.blocks, scanBlock(s))
			}
		}
	}
}

func scanBlock(s *jscan.Scanner) (b block) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			b.kind = s.Bytes()
		case "id", "tool_use_id":
			b.id = s.Bytes()
		case "name":
			b.name = s.Bytes()
		case "is_error":
			b.result.Failed = s.Bool()
		case "content":
			b.result.ResultBytes = source.ResultSize(s)
		}
	}
	return b
}
