package pi

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	Entry
	parentID, targetID []byte
	name               []byte
	tokensBefore       float64
	bill               record.UsageAmounts
	message            message
}

// Entry is the part of a row that a Dialect sees.
type Entry struct {
	Kind, ID, CustomType []byte
	Time                 record.Time
	Cwd, ParentSession   []byte
	Model                []byte
	Title, TitleSource   []byte
}

type message struct {
	role, model        []byte
	responseID, callID []byte
	time               record.Time
	bill               record.UsageAmounts
	failed             bool
	// isDelegated marks a task that an agent gave to a sub-agent.
	isDelegated bool
	calls       []toolCall
	// children are the responses of sub-agents that ran inside a tool call.
	children []child
}

type toolCall struct{ id, name []byte }

type child struct {
	model []byte
	bill  record.UsageAmounts
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{message: message{calls: r.message.calls[:0]}}
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			r.Kind = s.Bytes()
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
		case "name":
			r.name = s.Bytes()
		case "customType":
			r.CustomType = s.Bytes()
		case "title":
			r.Title = s.Bytes()
		case "source", "titleSource":
			r.TitleSource = s.Bytes()
		case "tokensBefore":
			r.tokensBefore, _ = s.Float()
		case "usage":
			r.bill = scanUsage(s)
		case "message":
			r.message.scan(s)
		}
	}
	if string(r.Kind) == "session" {
		return r.ID != nil && r.Cwd != nil
	}
	return r.Kind != nil && r.Time != 0 && (r.message.time != 0 || r.ID != nil && string(r.Kind) != "message")
}

func (m *message) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			m.role = s.Bytes()
		case "model":
			m.model = s.Bytes()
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
			m.failed = s.Bool()
		case "content":
			for range s.Elements() {
				m.scanBlock(s)
			}
		case "details":
			s.Within("results", func() {
				for range s.Elements() {
					m.scanSubagent(s)
				}
			})
		}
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
		}
	}
	if isCall {
		m.calls = append(m.calls, call)
	}
}

// scanSubagent takes a sub-agent's responses, or their sum where the responses were not kept.
func (m *message) scanSubagent(s *jscan.Scanner) {
	var sum child
	before := len(m.children)
	for key := range s.Fields() {
		switch string(key) {
		case "usage":
			sum.bill = scanUsage(s)
		case "model":
			sum.model = s.Bytes()
		case "messages":
			for range s.Elements() {
				var nested message
				nested.scan(s)
				if nested.bill.Sum() > 0 {
					nested.children = []child{{nested.model, nested.bill}}
				}
				m.children = append(m.children, nested.children...)
			}
		}
	}
	if len(m.children) == before && sum.bill.Sum() > 0 {
		m.children = append(m.children, sum)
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
