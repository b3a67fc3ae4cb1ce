package gemini

import (
	"bytes"
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// toolCall is a call as one writing of its message has it.
type toolCall struct {
	id, name, displayName, status []byte
	// time is when the status was reached.
	time   record.Time
	result record.ToolResult
}

func scanCall(s *jscan.Scanner) (call toolCall) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			call.id = s.Bytes()
		case "name":
			call.name = s.Bytes()
		case "displayName":
			call.displayName = s.Raw()
		case "status":
			call.status = s.Bytes()
		case "timestamp":
			call.time = s.Time()
		case "result":
			call.result.ResultBytes = source.ResultSize(s)
		case "resultDisplay":
			s.Within("fileDiff", func() { call.result.LinesAdded, call.result.LinesRemoved = source.DiffLines(s.Raw()) })
		}
	}
	return call
}

// server returns the call's MCP server, or nil. The display name, "TOOL (SERVER MCP Server)", has it
// whole. In the name, mcp_SERVER_TOOL, its end is a guess.
func (c *toolCall) server() []byte {
	if rest, isMCP := bytes.CutSuffix(c.displayName, []byte(" MCP Server)")); isMCP {
		return rest[bytes.LastIndexByte(rest, '(')+1:]
	}
	if rest, isMCP := bytes.CutPrefix(c.name, []byte("mcp_")); isMCP {
		server, _, _ := bytes.Cut(bytes.TrimLeft(rest, "_"), []byte("_"))
		return server
	}
	return nil
}

// recordCalls keys a call within its message, since a gateway's call ids repeat.
func (p *parser) recordCalls(m *message, event record.Key) {
	for i := range m.calls {
		call := &m.calls[i]
		key := source.KeyOr(event, call.id, event.WithInt(int64(i)))
		p.sink.MCPCall(key, call.server(), call.name)
		result := call.result
		if m.time != 0 && call.time > m.time {
			result.DurationMs = int32(min(call.time-m.time, math.MaxInt32))
		}
		switch string(call.status) {
		case "success":
			p.sink.ToolResult(key, result)
		case "error":
			failure := record.ToolResult{Failed: true, DurationMs: result.DurationMs, ResultBytes: result.ResultBytes}
			p.sink.ToolResult(key, failure)
		}
	}
}
