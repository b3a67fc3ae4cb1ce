package amp

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// message is the allow-list of fields that are read from a message.
type message struct {
	// id is the JSON text of a number that counts from 0 in each thread.
	id          []byte
	role, model []byte
	time        record.Time
	amounts     record.UsageAmounts
	isStreaming bool
	calls       []block
	results     []block
}

type block struct {
	callID, tool []byte
	result       record.ToolResult
}

func (m *message) scan(s *jscan.Scanner) {
	*m = message{}
	for key := range s.Fields() {
		switch string(key) {
		case "messageId":
			m.id = s.Value()
		case "role":
			m.role = s.Bytes()
		case "meta":
			s.Within("sentAt", func() { m.time = s.Time() })
		case "state":
			s.Within("type", func() { m.isStreaming = string(s.Bytes()) == "streaming" })
		case "usage":
			m.scanUsage(s)
		case "content":
			for range s.Elements() {
				m.scanBlock(s)
			}
		}
	}
}

func (m *message) scanUsage(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "model":
			m.model = s.Bytes()
		case "timestamp":
			m.time = s.Time()
		case "inputTokens":
			m.amounts.Input = s.Count()
		case "outputTokens":
			m.amounts.Output = s.Count()
		case "cacheReadInputTokens":
			m.amounts.CacheRead = s.Count()
		case "cacheCreationInputTokens":
			m.amounts.CacheWrite = s.Count()
		case "maxInputTokens":
			m.amounts.ContextWindow = s.SmallCount()
		}
	}
}

func (m *message) scanBlock(s *jscan.Scanner) {
	var b block
	var kind []byte
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Bytes()
		case "id", "toolUseID":
			b.callID = s.Bytes()
		case "name":
			b.tool = s.Bytes()
		case "run":
			b.scanRun(s)
		}
	}
	switch string(kind) {
	case "tool_use":
		m.calls = append(m.calls, b)
	case "tool_result":
		m.results = append(m.results, b)
	}
}

func (b *block) scanRun(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "status":
			b.result.Failed = string(s.Bytes()) == "error" || b.result.Failed
		case "result":
			b.scanResult(s)
		}
	}
}

func (b *block) scanResult(s *jscan.Scanner) {
	if s.Peek() != '{' {
		b.result.ResultBytes = source.ResultSize(s)
		return
	}
	for key := range s.Fields() {
		switch string(key) {
		case "exitCode":
			code, _ := s.Float()
			b.result.Failed = b.result.Failed || code != 0
		case "diff":
			diff := s.Raw()
			b.result.LinesAdded, b.result.LinesRemoved = source.DiffLines(diff)
			b.result.ResultBytes += int32(len(diff))
		default:
			b.result.ResultBytes += source.ResultSize(s)
		}
	}
}
