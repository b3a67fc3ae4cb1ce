package claude

import (
	"bytes"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// message is a prompt, tool results, or one row of a response.
type message struct {
	time                 record.Time
	id, requestID, model []byte
	blocks               []block
	hasResult            bool
	// isEcho marks text that repeats a command or reports an interruption.
	isEcho bool

	usage                      record.UsageAmounts
	speed, serviceTier, region []byte
	cacheMissReason            []byte
	// sideRequests are the iterations that usage leaves out, such as an advisor's.
	sideRequests []sideRequest
}

// block is a tool call or its result.
type block struct {
	id, name []byte
	isCall   bool
	result   record.ToolResult
}

type sideRequest struct {
	position int
	model    []byte
	usage    record.UsageAmounts
}

var echoPrefixes = []string{"<command-", "<local-command-", "<bash-", "<task-notification", "[Request interrupted"}

// emptied returns an empty message that reuses this one's memory.
func (m *message) emptied() message {
	return message{blocks: m.blocks[:0], sideRequests: m.sideRequests[:0]}
}

func (m *message) scanMessage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "model":
			m.model = s.Bytes()
		case "id":
			m.id = s.Bytes()
		case "usage":
			m.scanUsage(s)
		case "diagnostics":
			s.Within("cache_miss_reason", func() {
				s.Within("type", func() { m.cacheMissReason = s.Bytes() })
			})
		case "content":
			if s.Peek() == '"' {
				m.noteText(s.Raw())
				continue
			}
			for range s.Elements() {
				m.scanBlock(s)
			}
		}
	}
}

func (m *message) noteText(text []byte) {
	for _, prefix := range echoPrefixes {
		m.isEcho = m.isEcho || jscan.HasPrefix(text, prefix)
	}
}

func (m *message) scanBlock(s *jscan.Scanner) {
	var kind []byte
	var found block
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Bytes()
		case "id", "tool_use_id":
			found.id = s.Bytes()
		case "name":
			found.name = s.Bytes()
		case "is_error":
			found.result.Failed = s.Bool()
		case "content":
			found.result.ResultBytes = source.ResultSize(s)
		case "text":
			m.noteText(s.Raw())
		}
	}
	found.isCall = string(kind) == "tool_use" || string(kind) == "server_tool_use"
	m.hasResult = m.hasResult || string(kind) == "tool_result"
	// A tool that runs on the server has a type of result of its own, such as web_search_tool_result.
	if found.isCall || bytes.HasSuffix(kind, []byte("tool_result")) {
		m.blocks = append(m.blocks, found)
	}
}

func (m *message) scanUsage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "speed":
			m.speed = s.Bytes()
		case "service_tier":
			m.serviceTier = s.Bytes()
		case "inference_geo":
			m.region = s.Bytes()
		case "iterations":
			for position := range s.Elements() {
				m.scanIteration(position, s)
			}
		default:
			scanCount(key, s, &m.usage)
		}
	}
}

// scanIteration keeps a step of a response, unless it is one of those that add up to its usage.
func (m *message) scanIteration(position int, s *jscan.Scanner) {
	var kind []byte
	request := sideRequest{position: position}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Bytes()
		case "model":
			request.model = s.Bytes()
		default:
			scanCount(key, s, &request.usage)
		}
	}
	if len(kind) > 0 && string(kind) != "message" && string(kind) != "fallback_message" {
		m.sideRequests = append(m.sideRequests, request)
	}
}

func scanCount(key []byte, s *jscan.Scanner, usage *record.UsageAmounts) {
	switch string(key) {
	case "input_tokens":
		usage.Input = s.Count()
	case "output_tokens":
		usage.Output = s.Count()
	case "cache_read_input_tokens":
		usage.CacheRead = s.Count()
	case "cache_creation_input_tokens":
		usage.CacheWrite = s.Count()
	case "cache_creation":
		s.Within("ephemeral_1h_input_tokens", func() { usage.CacheWrite1h = s.Count() })
	case "output_tokens_details":
		s.Within("thinking_tokens", func() { usage.Reasoning = s.Count() })
	case "server_tool_use":
		s.Within("web_search_requests", func() { usage.WebSearches = s.SmallCount() })
	}
}

// isResponse is false for a row that the client wrote in a model's place.
func (m *message) isResponse(kind []byte) bool {
	return string(kind) == "assistant" && string(m.model) != "<synthetic>"
}

// tier prefers fast mode, which the client records beside the standard service tier.
func (m *message) tier() []byte {
	if len(m.speed) > 0 && string(m.speed) != "standard" {
		return m.speed
	}
	return m.serviceTier
}

// chosenRegion is empty where the server was free to choose.
func (m *message) chosenRegion() []byte {
	if string(m.region) == "not_available" || string(m.region) == "global" {
		return nil
	}
	return m.region
}
