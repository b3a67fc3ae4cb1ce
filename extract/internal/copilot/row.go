package copilot

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, id []byte
	time     record.Time
	// isSubagents marks a row of a sub-agent, and isInjected a user message that nobody typed.
	isSubagents, isInjected bool

	sessionID, version, spawner []byte
	cwd, branch                 []byte
	repository, host            []byte
	model                       []byte
	callID, tool                []byte
	failed                      bool

	// response is what the row says of one model call.
	response
	totals []modelTotal
}

type response struct {
	tokens           record.Tokens
	apiCall, usageID []byte
	billedModel      []byte
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	hasData := false
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.kind = s.Bytes()
		case "id":
			r.id = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "agentId":
			r.isSubagents = len(s.Bytes()) > 0 || r.isSubagents
		case "data":
			hasData = true
			for key := range s.Fields() {
				r.scanData(key, s)
			}
		}
	}
	return r.kind != nil && hasData
}

func (r *row) scanData(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "sessionId":
		r.sessionID = s.Bytes()
	case "copilotVersion":
		r.version = s.Bytes()
	case "detachedFromSpawningParentSessionId":
		r.spawner = s.Bytes()
	case "context":
		for key := range s.Fields() {
			r.scanContext(key, s)
		}
	case "model", "newModel", "selectedModel", "currentModel":
		r.model = s.Bytes()
	case "parentToolCallId":
		r.isSubagents = len(s.Bytes()) > 0 || r.isSubagents
	case "source":
		source := string(s.Bytes())
		r.isInjected = source != "" && source != "user"
	case "toolCallId":
		r.callID = s.Bytes()
	case "toolName":
		r.tool = s.Bytes()
	case "success":
		r.failed = s.Peek() == 'f'
	case "outputTokens":
		r.tokens.Output = s.Count()
	case "apiCallId":
		r.apiCall = s.Bytes()
	case "usage":
		r.response = scanUsage(s)
	case "modelMetrics":
		for model := range s.Fields() {
			r.totals = append(r.totals, scanTotal(model, s))
		}
	default:
		r.scanContext(key, s) // A change of context has these fields at its top.
	}
}

func (r *row) scanContext(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "cwd":
		r.cwd = s.Bytes()
	case "branch":
		r.branch = s.Bytes()
	case "repository":
		r.repository = s.Bytes()
	case "repositoryHost":
		r.host = s.Bytes()
	}
}

func scanTotal(model []byte, s *jscan.Scanner) modelTotal {
	total := modelTotal{Model: record.Clean(string(model), record.MaxName)}
	for key := range s.Fields() {
		switch string(key) {
		case "requests":
			s.Within("count", func() { total.Requests = s.Count() })
		case "usage":
			total.Tokens = scanUsage(s).tokens
		}
	}
	return total
}

// scanUsage reads counts in which input includes both cache counts, and output reasoning.
func scanUsage(s *jscan.Scanner) (r response) {
	for key := range s.Fields() {
		switch string(key) {
		case "inputTokens":
			r.tokens.Input = s.Count()
		case "outputTokens":
			r.tokens.Output = s.Count()
		case "cacheReadTokens":
			r.tokens.CacheRead = s.Count()
		case "cacheWriteTokens":
			r.tokens.CacheWrite = s.Count()
		case "model":
			r.billedModel = s.Bytes()
		case "apiCallId":
			r.apiCall = s.Bytes()
		case "accounting":
			s.Within("usageId", func() { r.usageID = s.Bytes() })
		}
	}
	r.tokens.Input = max(r.tokens.Input-r.tokens.CacheRead-r.tokens.CacheWrite, 0)
	return r
}
