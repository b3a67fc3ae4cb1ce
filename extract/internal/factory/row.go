package factory

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, id []byte
	time     record.Time

	cwd, parent, caller []byte
	title, sessionTitle []byte
	titleByUser         bool
	// hasOwnField tells the header from the session_start rows of other programs.
	hasOwnField bool

	role, model []byte
	// isInjected marks a message that the client wrote in the user's role.
	isInjected bool
	blocks     []block
}

type block struct {
	kind, id, name []byte
	failed         bool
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
		case "callingSessionId":
			r.caller = s.Bytes()
		case "title":
			r.title, r.hasOwnField = s.Bytes(), true
		case "sessionTitle":
			r.sessionTitle, r.hasOwnField = s.Bytes(), true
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
			visibility := string(s.Bytes())
			r.isInjected = visibility == "llm_only" || visibility == "user_only"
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
			b.failed = s.Bool()
		}
	}
	return b
}
