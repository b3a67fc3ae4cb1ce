package cline

import (
	"bytes"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// message is the allow-list of fields that are read from a message.
type message struct {
	id, role      []byte
	model, biller []byte
	time          record.Time
	amounts       record.UsageAmounts
	hasMetrics    bool
	hasResult     bool
	// blocks are its tool calls and results.
	blocks []block
}

type block struct {
	kind, callID, tool []byte
	result             record.ToolResult
}

func (m *message) scan(s *jscan.Scanner) {
	*m = message{blocks: m.blocks[:0]}
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			m.id = s.Bytes()
		case "role":
			m.role = s.Bytes()
		case "ts":
			m.time = s.Time()
		case "modelInfo":
			m.scanModel(s)
		case "metrics":
			m.hasMetrics = true
			m.amounts = scanMetrics(s)
		case "content":
			for range s.Elements() {
				m.scanBlock(s)
			}
		}
	}
}

// lacksReasoning reports whether the output is too low. The client subtracts the reasoning count
// and saves it nowhere; only Anthropic's models report none.
func (m *message) lacksReasoning() bool {
	return string(m.biller) != "anthropic" && !bytes.Contains(m.model, []byte("claude"))
}

func (m *message) scanModel(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			m.model = s.Bytes()
		case "provider":
			m.biller = s.Bytes()
		}
	}
}

// scanMetrics reads the counts of one response, in which input includes both cache counts.
func scanMetrics(s *jscan.Scanner) (amounts record.UsageAmounts) {
	for key := range s.Fields() {
		switch string(key) {
		case "inputTokens":
			amounts.Input = s.Count()
		case "outputTokens":
			amounts.Output = s.Count()
		case "cacheReadTokens":
			amounts.CacheRead = s.Count()
		case "cacheWriteTokens":
			amounts.CacheWrite = s.Count()
		case "cost":
			amounts.ClientCost = s.Cost()
		}
	}
	return source.WithoutCache(amounts)
}

func (m *message) scanBlock(s *jscan.Scanner) {
	var b block
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			b.kind = s.Bytes()
		case "id", "tool_use_id":
			b.callID = s.Bytes()
		case "name":
			b.tool = s.Bytes()
		case "is_error":
			b.result.Failed = s.Bool() || b.result.Failed
		case "content":
			b.scanResult(s)
		}
	}
	m.hasResult = m.hasResult || string(b.kind) == "tool_result"
	if bytes.HasPrefix(b.kind, []byte("tool_")) {
		m.blocks = append(m.blocks, b)
	}
}

// scanResult reads a result. Where it lists commands or files, one that failed fails the call.
func (b *block) scanResult(s *jscan.Scanner) {
	if s.Peek() != '[' {
		b.result.ResultBytes = source.ResultSize(s)
		return
	}
	start := s.Offset()
	for range s.Elements() {
		s.Within("success", func() { b.result.Failed = !s.Bool() || b.result.Failed })
	}
	b.result.ResultBytes = int32(s.Offset() - start)
}
