package opencode

import (
	"math"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// scriptTool runs a script, from which version 2 calls MCP tools.
const scriptTool = "execute"

// toolCall is a call with its result, if it has ended.
type toolCall struct {
	id, name, server string
	// position counts from 1 among the calls of a script, and is 0 for any other call.
	position      int
	hasEnded      bool
	exitedNonZero bool
	result        record.ToolResult
}

// part is the allow-list of fields that are read from a part of a message, or from an element of its
// content in version 2.
type part struct {
	kind string
	// text is as written, and is valid only as long as the row is.
	text        []byte
	isSynthetic bool
	trigger     string
	cost        float64

	call           toolCall
	started, ended record.Time
	writtenLines   int32
	scripted       []toolCall
}

func (p *part) scan(s *jscan.Scanner) {
	var id, name string
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			p.kind = s.Name()
		case "text":
			p.text = s.Raw()
		case "synthetic":
			p.isSynthetic = s.Bool()
		case "auto":
			p.trigger = "manual"
			if s.Bool() {
				p.trigger = "auto"
			}
		case "cost":
			p.cost = s.Cost()
		case "id":
			id = s.Name()
		case "callID":
			p.call.id = s.Name()
		case "tool":
			p.call.name = s.Name()
		case "name":
			name = s.Name()
		case "time":
			p.scanTimes(s)
		case "state":
			p.scanState(s)
		}
	}
	// In version 2 these are the call's. Before it, id is the part's own.
	if name != "" {
		p.call.id = id
		p.call.name = name
	}
}

// scanTimes takes the latest start, since a call is created while its arguments still stream.
func (p *part) scanTimes(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "start", "created", "ran":
			millis, _ := s.Float()
			p.started = max(p.started, record.EpochTime(millis))
		case "end", "completed":
			millis, _ := s.Float()
			p.ended = record.EpochTime(millis)
		}
	}
}

func (p *part) scanState(s *jscan.Scanner) {
	result := &p.call.result
	for key := range s.Fields() {
		switch string(key) {
		case "status":
			p.call.setStatus(s.Bytes())
		case "time":
			p.scanTimes(s)
		case "input":
			s.Within("content", func() { p.writtenLines = source.TextLines(s.Raw()) })
		case "output", "error":
			result.ResultBytes += source.ResultSize(s)
		case "content":
			for range s.Elements() {
				s.Within("text", func() { result.ResultBytes += source.ResultSize(s) })
			}
		case "metadata":
			p.scanMetadata(s)
		}
	}
}

func (p *part) scanMetadata(s *jscan.Scanner) {
	var oneFile, allFiles record.ToolResult
	for key := range s.Fields() {
		switch string(key) {
		case "exit":
			code, _ := s.Float()
			p.call.exitedNonZero = code != 0
		case "filediff":
			addChangedLines(s, &oneFile)
		case "files":
			for range s.Elements() {
				addChangedLines(s, &allFiles)
			}
		case "toolCalls":
			for range s.Elements() {
				p.scripted = append(p.scripted, scanScriptedCall(s))
			}
		}
	}
	p.call.result.LinesAdded = max(oneFile.LinesAdded, allFiles.LinesAdded)
	p.call.result.LinesRemoved = max(oneFile.LinesRemoved, allFiles.LinesRemoved)
}

func addChangedLines(s *jscan.Scanner, result *record.ToolResult) {
	for key := range s.Fields() {
		switch string(key) {
		case "additions":
			result.LinesAdded += int32(min(s.Count(), math.MaxInt32))
		case "deletions":
			result.LinesRemoved += int32(min(s.Count(), math.MaxInt32))
		}
	}
}

// scanScriptedCall reads a call that a script made. An MCP tool is named SERVER.TOOL.
func scanScriptedCall(s *jscan.Scanner) toolCall {
	var call toolCall
	for key := range s.Fields() {
		switch string(key) {
		case "tool":
			call.name = s.Name()
		case "status":
			call.setStatus(s.Bytes())
		}
	}
	if server, _, isMCP := strings.Cut(call.name, "."); isMCP {
		call.server = server
	}
	return call
}

func (c *toolCall) setStatus(status []byte) {
	c.hasEnded = string(status) == "completed" || string(status) == "error"
	c.result.Failed = c.result.Failed || string(status) == "error"
}

// calls returns what a tool part counts as. The calls inside a script count in its place, so a script
// itself counts only once it has ended without any.
func (p *part) calls() []toolCall {
	call := p.call
	if len(p.scripted) > 0 || call.name == scriptTool && !call.hasEnded {
		for i := range p.scripted {
			p.scripted[i].id = call.id
			p.scripted[i].position = i + 1
		}
		return p.scripted
	}
	// The client completes a call to an unknown tool under this name.
	call.result.Failed = call.result.Failed || call.name == "invalid"
	if p.started != 0 && p.ended > p.started {
		call.result.DurationMs = int32(min(p.ended-p.started, math.MaxInt32))
	}
	hasCounts := call.result.LinesAdded+call.result.LinesRemoved > 0
	if call.name == "write" && !call.result.Failed && !hasCounts {
		call.result.LinesAdded = p.writtenLines
	}
	return []toolCall{call}
}
