package grok

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// The kinds of update that more than one reader looks for.
const (
	userChunk     = "user_message_chunk"
	turnCompleted = "turn_completed"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	kind, eventID []byte
	// written is stamped anew by a fork, and happened is not.
	written, happened record.Time

	model       []byte
	promptIndex int32
	isHostTurn  bool

	callID, status []byte
	// title and tool both name a tool, and mcpTool is the one that use_tool calls.
	title, tool, mcpTool []byte
	result               record.ToolResult

	promptID, childID []byte
	usage             turnUsage

	tokensBefore, tokensAfter int64
}

func (r *row) time() record.Time { return cmp.Or(r.happened, r.written) }

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	r.scanEnvelope(s)
	return r.kind != nil
}

// scanEnvelope reads a row or its params. Very old rows are the params alone.
func (r *row) scanEnvelope(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "timestamp":
			r.written = s.Time()
		case "params":
			r.scanEnvelope(s)
		case "_meta":
			r.scanMeta(s)
		case "update":
			r.scanUpdate(s)
		}
	}
}

func (r *row) scanMeta(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "eventId":
			r.eventID = s.Bytes()
		case "agentTimestampMs":
			r.happened = s.Time()
		case "modelId":
			r.model = s.Bytes()
		case "promptIndex":
			r.promptIndex = s.SmallCount()
		case "hostTurn":
			r.isHostTurn = s.Bool()
		case "x.ai/tool":
			s.Within("name", func() { r.tool = s.Bytes() })
		}
	}
}

func (r *row) scanUpdate(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "sessionUpdate":
			r.kind = s.Bytes()
		case "_meta":
			r.scanMeta(s)
		case "toolCallId":
			r.callID = s.Bytes()
		case "title":
			r.title = s.Bytes()
		case "status":
			r.status = s.Bytes()
		case "rawInput":
			s.Within("tool_name", func() { r.mcpTool = s.Bytes() })
		case "rawOutput":
			r.result.ResultBytes = source.ResultSize(s)
		case "content":
			r.scanDiffs(s)
		case "prompt_id", "parent_prompt_id":
			r.promptID = s.Bytes()
		case "child_session_id":
			r.childID = s.Bytes()
		case "usage":
			r.usage = scanTurnUsage(s)
		case "tokens_before":
			r.tokensBefore = s.Count()
		case "tokens_after":
			r.tokensAfter = s.Count()
		}
	}
}

// scanDiffs counts the lines of the text that an edit replaced, and of the text that it put there.
func (r *row) scanDiffs(s *jscan.Scanner) {
	for range s.Elements() {
		for key := range s.Fields() {
			switch string(key) {
			case "oldText":
				r.result.LinesRemoved += source.TextLines(s.Raw())
			case "newText":
				r.result.LinesAdded += source.TextLines(s.Raw())
			}
		}
	}
}
