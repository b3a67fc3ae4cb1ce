package source

import (
	"bytes"

	"astore/extract/record"
)

// ToolCall records a call under a key that its copies share. A name of the form mcp__SERVER__TOOL
// names its MCP server too.
func (s *Sink) ToolCall(key record.Key, name []byte) {
	var server []byte
	if rest, isMCP := bytes.CutPrefix(name, []byte("mcp__")); isMCP {
		if before, _, found := bytes.Cut(rest, []byte("__")); found {
			server = before
		}
	}
	s.MCPCall(key, server, name)
}

// PrefixedCall is ToolCall for a client that names the tools of an MCP server SERVER__TOOL.
func (s *Sink) PrefixedCall(key record.Key, name []byte) {
	server, _, hasServer := bytes.Cut(bytes.TrimPrefix(name, []byte("mcp__")), []byte("__"))
	if !hasServer {
		server = nil
	}
	s.MCPCall(key, server, name)
}

// MCPCall is ToolCall for a client that names the server in a way of its own.
func (s *Sink) MCPCall(key record.Key, server, name []byte) {
	call := s.toolUse(key)
	call.Name = s.worker.kindID(name, server, nil)
	s.worker.rows.Tools = append(s.worker.rows.Tools, call)
}

// ToolResult records what came of the call with this key.
func (s *Sink) ToolResult(key record.Key, result record.ToolResult) {
	use := s.toolUse(key)
	use.Name = s.worker.kindID(nil, nil, nil)
	use.Succeeded = !result.Failed
	use.ToolResult = result
	s.worker.rows.Tools = append(s.worker.rows.Tools, use)
}

// ToolFailed is ToolResult where nothing is known but that the call failed.
func (s *Sink) ToolFailed(key record.Key) { s.ToolResult(key, record.ToolResult{Failed: true}) }

func (s *Sink) toolUse(key record.Key) record.ToolUse {
	return record.ToolUse{Position: s.last.Position, Key: key, Time: s.last.Time, Context: s.last.Context}
}
