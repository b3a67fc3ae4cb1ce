package rovodev

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// message is the allow-list of fields that are read from a request or a response.
type message struct {
	kind, model, biller []byte
	runID, responseID   []byte
	time                record.Time
	bill                record.UsageAmounts
	parts               []part
}

type part struct {
	kind, callID, tool []byte
	time               record.Time
	size               int32
}

func (m *message) scan(s *jscan.Scanner) {
	*m = message{parts: m.parts[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "kind":
			m.kind = s.Bytes()
		case "model_name":
			m.model = s.Bytes()
		case "provider_name":
			m.biller = s.Bytes()
		case "run_id":
			m.runID = s.Bytes()
		case "provider_response_id", "vendor_id":
			m.responseID = s.Bytes()
		case "timestamp":
			m.time = s.Time()
		case "usage":
			m.bill = scanUsage(s)
		case "parts":
			for range s.Elements() {
				m.parts = append(m.parts, scanPart(s))
			}
		}
	}
	if m.time != 0 {
		return
	}
	// A request has the time of its last part. System prompts are stamped anew on later turns.
	for _, p := range m.parts {
		if string(p.kind) != "system-prompt" {
			m.time = max(m.time, p.time)
		}
	}
}

func (m *message) has(kind string) bool {
	for _, p := range m.parts {
		if string(p.kind) == kind {
			return true
		}
	}
	return false
}

func scanPart(s *jscan.Scanner) (p part) {
	for key := range s.Fields() {
		switch string(key) {
		case "part_kind":
			p.kind = s.Bytes()
		case "tool_call_id":
			p.callID = s.Bytes()
		case "content":
			p.size = source.ResultSize(s)
		case "tool_name":
			p.tool = s.Bytes()
		case "timestamp":
			p.time = s.Time()
		}
	}
	return p
}

// scanUsage reads counts in which input includes both cache counts. Old versions have other names
// for the first two, and the cache counts only among the model's details.
func scanUsage(s *jscan.Scanner) (bill record.UsageAmounts) {
	tokens := &bill.Tokens
	for key := range s.Fields() {
		if string(key) != "details" {
			scanCount(key, s, tokens)
			continue
		}
		for key := range s.Fields() {
			switch string(key) {
			case "reasoning_tokens":
				bill.Reasoning = s.Count()
			case "cache_read_input_tokens":
				tokens.CacheRead = max(tokens.CacheRead, s.Count())
			case "cache_creation_input_tokens":
				tokens.CacheWrite = max(tokens.CacheWrite, s.Count())
			}
		}
	}
	tokens.Input = max(tokens.Input-tokens.CacheRead-tokens.CacheWrite, 0)
	return bill
}

func scanCount(key []byte, s *jscan.Scanner, tokens *record.Tokens) {
	switch string(key) {
	case "input_tokens", "request_tokens":
		tokens.Input = max(tokens.Input, s.Count())
	case "output_tokens", "response_tokens":
		tokens.Output = max(tokens.Output, s.Count())
	case "cache_read_tokens":
		tokens.CacheRead = max(tokens.CacheRead, s.Count())
	case "cache_write_tokens":
		tokens.CacheWrite = max(tokens.CacheWrite, s.Count())
	}
}
