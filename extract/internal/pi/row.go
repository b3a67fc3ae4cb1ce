package pi

import (
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	Entry
	parentID, targetID        []byte
	thinkingLevel, usageKind  []byte
	tokensBefore, tokensAfter float64
	bill                      record.UsageAmounts
	message                   message
}

// Entry is the part of a row that a Dialect sees.
type Entry struct {
	Kind, ID, CustomType []byte
	Time                 record.Time
	Cwd, ParentSession   []byte
	Model, Provider      []byte
	Title, TitleSource   []byte
	Agent                []byte
	// MessageTime is the start of a response's request, where Time is its end.
	MessageTime record.Time
	ResponseID  []byte

	name []byte
	// isArtifact marks a row of the copy that pi-subagents keeps of a child's messages.
	isArtifact bool
}

type message struct {
	role, model, provider []byte
	thinkingLevel         []byte
	responseID, callID    []byte
	time                  record.Time
	bill                  record.UsageAmounts
	// isDelegated marks a task that an agent gave to a sub-agent.
	isDelegated bool
	calls       []toolCall
	result      record.ToolResult
	// diff is as written. Only its lines are counted.
	diff []byte
	runs []subagentRun
}

type toolCall struct {
	id, name []byte
	// content is the argument of that name, as written. Only its lines are counted.
	content []byte
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{message: message{calls: r.message.calls[:0]}}
	for key := range s.Fields() {
		r.scanField(key, s)
	}
	m := &r.message
	r.MessageTime = m.time
	r.ResponseID = m.responseID
	if len(m.provider) > 0 {
		r.Provider = m.provider
	}
	if len(m.thinkingLevel) > 0 {
		r.thinkingLevel = m.thinkingLevel
	}
	r.isArtifact = r.isArtifact && r.Kind == nil
	if string(r.Kind) == "session" {
		return r.ID != nil && r.Cwd != nil
	}
	return r.Kind != nil && r.Time != 0 && (m.time != 0 || r.ID != nil && string(r.Kind) != "message")
}

func (r *row) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "type":
		r.Kind = s.Bytes()
	case "recordType":
		r.isArtifact = true
	case "id":
		r.ID = s.Bytes()
	case "parentId":
		r.parentID = s.Bytes()
	case "targetId":
		r.targetID = s.Bytes()
	case "timestamp":
		r.Time = s.Time()
	case "cwd":
		r.Cwd = s.Bytes()
	case "parentSession", "branchedFrom":
		r.ParentSession = s.Bytes()
	case "model", "modelId":
		r.Model = s.Bytes()
	case "provider":
		r.Provider = s.Bytes()
	case "thinkingLevel":
		r.thinkingLevel = s.Bytes()
	case "name":
		r.name = s.Bytes()
	case "agent":
		r.Agent = s.Bytes()
	case "customType":
		r.CustomType = s.Bytes()
	case "kind":
		r.usageKind = s.Bytes()
	case "title":
		r.Title = s.Bytes()
	case "source", "titleSource":
		r.TitleSource = s.Bytes()
	case "tokensBefore":
		r.tokensBefore, _ = s.Float()
	case "tokensAfter":
		r.tokensAfter, _ = s.Float()
	case "usage":
		r.bill = scanUsage(s)
	case "message":
		r.message.scan(s)
	}
}

func (m *message) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			m.role = s.Bytes()
		case "model":
			m.model = s.Bytes()
		case "provider":
			m.provider = s.Bytes()
		case "thinkingLevel":
			m.thinkingLevel = s.Bytes()
		case "responseId":
			m.responseID = s.Bytes()
		case "toolCallId":
			m.callID = s.Bytes()
		case "timestamp":
			m.time = s.Time()
		case "usage":
			m.bill = scanUsage(s)
		case "attribution":
			m.isDelegated = string(s.Bytes()) == "agent"
		case "isError":
			m.result.Failed = s.Bool()
		case "durationMs":
			m.scanDuration(s)
		case "content":
			m.scanContent(s)
		case "details":
			m.scanDetails(s)
		}
	}
}

func (m *message) scanDuration(s *jscan.Scanner) {
	millis, _ := s.Float()
	m.result.DurationMs = int32(min(max(millis, 0), math.MaxInt32))
}

func (m *message) scanContent(s *jscan.Scanner) {
	if s.Peek() == '"' {
		m.result.ResultBytes = source.ResultSize(s)
		return
	}
	for range s.Elements() {
		m.scanBlock(s)
	}
}

func (m *message) scanBlock(s *jscan.Scanner) {
	var call toolCall
	isCall := false
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			isCall = string(s.Bytes()) == "toolCall"
		case "id":
			call.id = s.Bytes()
		case "name":
			call.name = s.Bytes()
		case "arguments":
			s.Within("content", func() { call.content = s.Raw() })
		case "text", "data":
			m.result.ResultBytes += source.ResultSize(s)
		}
	}
	if isCall {
		m.calls = append(m.calls, call)
	}
}

func (m *message) scanDetails(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "diff":
			m.diff = s.Raw()
		case "wallTimeMs":
			m.scanDuration(s)
		case "results":
			for range s.Elements() {
				m.runs = append(m.runs, scanSubagentRun(s))
			}
		}
	}
}

func scanUsage(s *jscan.Scanner) (bill record.UsageAmounts) {
	for key := range s.Fields() {
		switch string(key) {
		case "input":
			bill.Input = s.Count()
		case "output":
			bill.Output = s.Count()
		case "cacheRead":
			bill.CacheRead = s.Count()
		case "cacheWrite", "cacheCreation":
			bill.CacheWrite = max(bill.CacheWrite, s.Count())
		case "reasoning", "reasoningTokens":
			bill.Reasoning = s.Count()
		case "cacheWrite1h":
			bill.CacheWrite1h = s.Count()
		case "cttl":
			s.Within("ephemeral1h", func() { bill.CacheWrite1h = s.Count() })
		case "cache":
			for key := range s.Fields() {
				switch string(key) {
				case "read":
					bill.CacheRead = s.Count()
				case "write":
					bill.CacheWrite = s.Count()
				}
			}
		case "cost":
			if s.Peek() == '{' {
				s.Within("total", func() { bill.ClientCost = s.Cost() })
			} else {
				bill.ClientCost = s.Cost()
			}
		}
	}
	return bill
}
