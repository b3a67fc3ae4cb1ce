package qwen

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	uuid, sessionID, forkedFrom []byte
	kind, subtype, provenance   []byte
	agentID, agentName          []byte
	cwd, branch, version, model []byte
	time                        record.Time

	hasParts      bool
	calls         []toolCall
	usage         counts
	contextWindow int32

	resultID []byte
	result   record.ToolResult

	event      telemetry
	title      []byte
	compaction record.DetailValues
}

type toolCall struct{ id, name []byte }

// telemetry is an event that the client logs about a request or a tool call.
type telemetry struct {
	name, model, agentType []byte
	promptID, callID       []byte
	usage                  counts
	durationMs             int32
	failed                 bool
}

// counts are a response's tokens as the client writes them: input includes the cache.
type counts struct{ input, cached, output, thoughts, total int64 }

func (c counts) amounts() record.UsageAmounts {
	amounts := record.UsageAmounts{Reasoning: c.thoughts}
	amounts.Input = max(c.input-c.cached, 0)
	amounts.CacheRead = c.cached
	amounts.Output = c.output
	// Google's models leave thoughts out of the output, which shows in the total.
	if c.total == c.input+c.output+c.thoughts {
		amounts.Output += c.thoughts
	}
	return amounts
}

// scanField reads a count under its name in an event or in usageMetadata.
func (c *counts) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "input_token_count", "promptTokenCount":
		c.input = s.Count()
	case "cached_content_token_count", "cachedContentTokenCount":
		c.cached = s.Count()
	case "output_token_count", "candidatesTokenCount":
		c.output = s.Count()
	case "thoughts_token_count", "thoughtsTokenCount":
		c.thoughts = s.Count()
	case "total_token_count", "totalTokenCount":
		c.total = s.Count()
	}
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{calls: r.calls[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "uuid":
			r.uuid = s.Bytes()
		case "sessionId":
			r.sessionID = s.Bytes()
		case "forkedFrom":
			s.Within("sessionId", func() { r.forkedFrom = s.Bytes() })
		case "type":
			r.kind = s.Bytes()
		case "subtype":
			r.subtype = s.Bytes()
		case "provenance":
			r.provenance = s.Bytes()
		case "agentId":
			r.agentID = s.Bytes()
		case "agentName":
			r.agentName = s.Bytes()
		case "cwd":
			r.cwd = s.Bytes()
		case "gitBranch":
			r.branch = s.Bytes()
		case "version":
			r.version = s.Bytes()
		case "model":
			r.model = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "contextWindowSize":
			r.contextWindow = s.SmallCount()
		case "usageMetadata":
			for key := range s.Fields() {
				r.usage.scanField(key, s)
			}
		case "message":
			r.hasParts = s.Within("parts", func() { r.scanParts(s) })
		case "toolCallResult":
			r.scanResult(s)
		case "systemPayload":
			r.scanPayload(s)
		}
	}
	return r.uuid != nil && r.sessionID != nil && r.kind != nil
}

func (r *row) scanParts(s *jscan.Scanner) {
	for range s.Elements() {
		for key := range s.Fields() {
			switch string(key) {
			case "functionCall":
				r.calls = append(r.calls, scanCall(s))
			case "functionResponse":
				s.Within("response", func() { r.scanResponse(s) })
			}
		}
	}
}

func scanCall(s *jscan.Scanner) (call toolCall) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			call.id = s.Bytes()
		case "name":
			call.name = s.Bytes()
		}
	}
	return call
}

// scanResponse reads what the model is told. In a sub-agent's file nothing else shows a failure.
func (r *row) scanResponse(s *jscan.Scanner) {
	for key := range s.Fields() {
		r.result.Failed = r.result.Failed || string(key) == "error"
		r.result.ResultBytes += source.ResultSize(s)
	}
}

func (r *row) scanResult(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "callId":
			r.resultID = s.Bytes()
		case "status":
			r.result.Failed = r.result.Failed || string(s.Bytes()) == "error"
		case "durationMs":
			r.result.DurationMs = s.SmallCount()
		case "resultDisplay":
			s.Within("fileDiff", func() { r.result.LinesAdded, r.result.LinesRemoved = source.DiffLines(s.Raw()) })
		}
	}
}

func (r *row) scanPayload(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "uiEvent":
			r.event.scan(s)
		case "customTitle":
			r.title = s.Bytes()
		case "info":
			r.compaction = scanCompaction(s)
		}
	}
}

func scanCompaction(s *jscan.Scanner) record.DetailValues {
	sizes := record.DetailValues{Type: record.CompactionSizes, Name: "auto"}
	for key := range s.Fields() {
		switch string(key) {
		case "originalTokenCount":
			sizes.Tokens = s.Count()
		case "newTokenCount":
			sizes.TokensAfter = s.Count()
		case "triggerReason":
			if string(s.Bytes()) == "manual" {
				sizes.Name = "manual"
			}
		}
	}
	return sizes
}

func (t *telemetry) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "event.name":
			t.name = s.Bytes()
		case "model":
			t.model = s.Bytes()
		case "subagent_name":
			t.agentType = s.Bytes()
		case "prompt_id":
			t.promptID = s.Bytes()
		case "call_id":
			t.callID = s.Bytes()
		case "duration_ms":
			t.durationMs = s.SmallCount()
		case "status":
			t.failed = string(s.Bytes()) == "error"
		default:
			t.usage.scanField(key, s)
		}
	}
}
