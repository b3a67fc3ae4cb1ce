package codex

import (
	"bytes"
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	// scriptTool runs a script that calls the real tools, whose ids begin with nestedPrefix.
	scriptTool   = "exec"
	nestedPrefix = "exec-"
)

// call is what a row, or the item in it, says of a tool call.
type call struct {
	callID, name, server []byte
	result               record.ToolResult
}

func (c *call) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "name", "tool":
		c.name = s.Bytes()
	case "server":
		c.server = s.Bytes()
	case "namespace":
		if server, isMCP := bytes.CutPrefix(s.Bytes(), []byte("mcp__")); isMCP {
			c.server = bytes.TrimSuffix(server, []byte("__"))
		}
	case "invocation":
		for key := range s.Fields() {
			c.scanField(key, s)
		}
	case "output":
		c.scanOutput(s)
	case "aggregated_output", "result":
		c.result.ResultBytes = source.ResultSize(s)
	case "success":
		c.result.Failed = c.result.Failed || s.Peek() == 'f'
	case "exit_code":
		code, _ := s.Float()
		c.result.Failed = c.result.Failed || code != 0
	case "status":
		c.result.Failed = string(s.Bytes()) == "failed" || c.result.Failed
	case "changes":
		for range s.Fields() {
			c.scanChange(s)
		}
	}
}

func (c *call) scanOutput(s *jscan.Scanner) {
	if s.Peek() != '"' {
		c.result.ResultBytes = source.ResultSize(s)
		return
	}
	output := s.Raw()
	c.result.ResultBytes = int32(len(output))
	c.result.Failed = c.result.Failed || reportsFailure(output)
}

// scanChange counts the lines that a patch changed in one file.
func (c *call) scanChange(s *jscan.Scanner) {
	var kind []byte
	var wholeFile int32
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			kind = s.Bytes()
		case "content":
			wholeFile = source.TextLines(s.Raw())
		case "unified_diff":
			added, removed := source.DiffLines(s.Raw())
			c.result.LinesAdded += added
			c.result.LinesRemoved += removed
		}
	}
	if string(kind) == "delete" {
		c.result.LinesRemoved += wholeFile
	} else {
		c.result.LinesAdded += wholeFile
	}
}

// applyTools hands on the call or result that the current row is.
func (p *parser) applyTools(event record.Key) {
	r := &p.row
	switch string(r.subtype) {
	case "function_call", "custom_tool_call":
		if string(r.name) == scriptTool && string(r.subtype) == "custom_tool_call" {
			p.state.Script = record.HashOf(r.callID)
			return
		}
		p.recordCall(event, r.name)
	case "local_shell_call", "web_search_call", "tool_search_call":
		p.recordCall(event, bytes.TrimSuffix(r.subtype, []byte("_call")))
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		if record.HashOf(r.callID) != p.state.Script {
			p.recordResult()
		}
	default:
		p.applySecondView(event)
	}
}

// applySecondView reads the row that the client writes for itself when a tool has run. For a call
// inside a script that is the only one.
func (p *parser) applySecondView(event record.Key) {
	r := &p.row
	view := r.subtype
	if string(view) == "item_completed" {
		view = r.itemType
	}
	name := r.name
	switch string(view) {
	case "CommandExecution", "exec_command_end":
		name = []byte("exec_command")
	case "FileChange", "patch_apply_end":
		name = []byte("apply_patch")
	}
	isNested := bytes.HasPrefix(r.callID, []byte(nestedPrefix)) && !bytes.HasSuffix(view, []byte("_begin"))
	if isNested {
		if len(name) == 0 {
			name = view
		}
		p.recordCall(event, name)
	}
	if len(name) > 0 || r.result.Failed {
		p.recordResult()
	}
}

func (p *parser) recordCall(event record.Key, name []byte) {
	r := &p.row
	key := event
	if len(r.callID) > 0 {
		key = p.state.Calls.CallKey(toolKeys, r.callID, event)
	}
	if record.HashOf(r.callID) == p.state.Script {
		p.state.Script = 0 // A gateway has used the script's id again.
	}
	if len(r.server) > 0 {
		p.sink.MCPCall(key, r.server, name)
	} else {
		p.sink.ToolCall(key, name)
	}
	if r.result.Failed && string(r.kind) == "response_item" {
		p.sink.ToolFailed(key)
	}
}

func (p *parser) recordResult() {
	r := &p.row
	key, isKnown := p.state.Calls.ResultKey(toolKeys, r.callID)
	if !isKnown {
		return
	}
	result := r.result
	if result.Failed {
		// A patch that failed lists the changes that it would have made.
		result.LinesAdded = 0
		result.LinesRemoved = 0
	}
	if r.startedMs > 0 && r.completedMs > r.startedMs {
		result.DurationMs = int32(min(r.completedMs-r.startedMs, math.MaxInt32))
	}
	p.sink.ToolResult(key, result)
}

// reportsFailure looks for an exit code other than 0 where the client puts one in a tool's output.
func reportsFailure(output []byte) bool {
	const frameSize = 160
	head, _, _ := bytes.Cut(output[:min(len(output), frameSize)], []byte(`Output:`))
	_, code, found := bytes.Cut(head, []byte(`\nProcess exited with code `))
	if !found {
		code, found = bytes.CutPrefix(head, []byte(`Exit code: `))
	}
	if !found && bytes.HasPrefix(output, []byte(`{\"output\":`)) {
		_, code, found = bytes.Cut(output[max(len(output)-frameSize, 0):], []byte(`\"metadata\":{\"exit_code\":`))
	}
	return found && len(code) > 0 && code[0] != '0'
}
