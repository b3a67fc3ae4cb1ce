package vscode

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// request is one prompt, with all model calls and tool calls that followed it. It holds no text.
type request struct {
	id string
	// responseID is the extension's id, which a fork keeps.
	responseID           string
	model, resolvedModel string
	version, command     string
	start, completed     record.Time
	elapsedMs            int32
	isSettled            bool

	// own are the request's counts, and last are those in its result. Their input is the last model
	// call's alone. The output in own is that of all calls.
	own, last   record.Tokens
	reasoning   int64
	modelTotals []modelTotal
	// unreadField names a token count that is not read.
	unreadField string

	// calls are the tool calls that the model made, and parts are the pieces that the editor showed.
	calls []toolCall
	parts []toolCall
	place source.RowPlace
}

type modelTotal struct {
	model  string
	tokens record.Tokens
}

// toolCall is a call. A part that is no call has no name.
type toolCall struct {
	id, name, server string
	failed           bool
}

func (r *request) scanField(name string, s *jscan.Scanner) {
	switch name {
	case "requestId":
		r.id = s.Name()
	case "timestamp":
		r.start = s.Time()
	case "modelId":
		r.model = s.Name()
	case "agent":
		s.Within("extensionVersion", func() { r.version = s.Name() })
	case "slashCommand":
		s.Within("name", func() { r.command = s.Name() })
	case "modelState":
		s.Within("completedAt", func() { r.completed = s.Time() })
	case "elapsedMs":
		r.elapsedMs = s.SmallCount()
	case "isCanceled":
		r.isSettled = s.Bool() || r.isSettled
	case "promptTokens":
		r.own.Input = s.Count()
	case "completionTokens":
		r.own.Output = s.Count()
	case "modelTotals":
		r.modelTotals = nil
		for range s.Elements() {
			r.modelTotals = append(r.modelTotals, scanModelTotal(s))
		}
	case "response":
		r.appendParts(s)
	case "result":
		r.isSettled = r.isSettled || s.Peek() == '{'
		r.scanResult(s)
	default:
		r.noteUnread(name, s)
	}
}

// scanResult reads a result, or its metadata or usage: versions differ in where they put the counts.
func (r *request) scanResult(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "metadata", "usage":
			r.scanResult(s)
		case "timings":
			s.Within("totalElapsed", func() { r.elapsedMs = s.SmallCount() })
		case "responseId":
			r.responseID = s.Name()
		case "resolvedModel":
			r.resolvedModel = s.Name()
		case "promptTokens":
			r.last.Input = s.Count()
		case "completionTokens", "outputTokens":
			r.last.Output = s.Count()
		case "toolCallRounds":
			r.calls = nil
			r.reasoning = 0
			for range s.Elements() {
				r.scanRound(s)
			}
		default:
			r.noteUnread(string(key), s)
		}
	}
}

func (r *request) noteUnread(name string, s *jscan.Scanner) {
	if count, _ := s.Float(); count > 0 && source.IsTokenCount(name) {
		r.unreadField = record.Label(name)
	}
}

func (r *request) scanRound(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "thinking":
			s.Within("tokens", func() { r.reasoning += s.Count() })
		case "toolCalls":
			for range s.Elements() {
				r.calls = append(r.calls, scanCall(s))
			}
		}
	}
}

func scanCall(s *jscan.Scanner) (call toolCall) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			call.id = s.Name()
		case "name":
			call.name = s.Name()
		}
	}
	return call
}

func (r *request) appendParts(s *jscan.Scanner) {
	for range s.Elements() {
		var part toolCall
		for key := range s.Fields() {
			switch string(key) {
			case "toolCallId":
				part.id = s.Name()
			case "toolId":
				part.name = s.Name()
			case "source":
				part.server = scanServer(s)
			case "resultDetails":
				s.Within("isError", func() { part.failed = s.Bool() })
			}
		}
		r.parts = append(r.parts, part)
	}
}

// scanServer returns the name of the MCP server that a tool comes from, if it comes from one.
func scanServer(s *jscan.Scanner) string {
	var kind, label string
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Name()
		case "label":
			label = s.Name()
		}
	}
	if kind != "mcp" {
		return ""
	}
	return label
}

func scanModelTotal(s *jscan.Scanner) (total modelTotal) {
	for key := range s.Fields() {
		switch string(key) {
		case "model":
			total.model = s.Name()
		case "inputTokens":
			total.tokens.Input = s.Count()
		case "cachedTokens":
			total.tokens.CacheRead = s.Count()
		case "outputTokens":
			total.tokens.Output = s.Count()
		}
	}
	// Input is taken to include the cache, unless it is too small to.
	if total.tokens.Input >= total.tokens.CacheRead {
		total.tokens.Input -= total.tokens.CacheRead
	}
	return total
}

// toolCalls returns the model's calls with what the editor showed of them. A request that was cut
// short has only the latter.
func (r *request) toolCalls() []toolCall {
	var shown []toolCall
	byID := map[string]toolCall{}
	for _, part := range r.parts {
		if _, isRepeat := byID[part.id]; part.name != "" && !isRepeat {
			shown = append(shown, part)
			byID[part.id] = part
		}
	}
	if len(r.calls) == 0 {
		return shown
	}
	for i := range r.calls {
		call := &r.calls[i]
		call.server = byID[call.id].server
		call.failed = byID[call.id].failed
	}
	return r.calls
}
