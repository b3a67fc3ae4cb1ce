package opencode

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// message is the allow-list of fields that are read from a message and its parts. The JSON is the
// same in the database and in the tree.
type message struct {
	id, role, model, cwd string
	created, completed   record.Time
	bill                 record.UsageAmounts
	// isFinal marks a response whose counts will not change.
	isFinal bool
	size    int32
	hash    record.Key

	calls                      []toolCall
	compacts                   bool
	hasOwnText, hasClientsText bool
}

type toolCall struct {
	id, name string
	failed   bool
}

func (m *message) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "role":
			m.role = s.Name()
		case "modelID":
			m.model = s.Name()
		case "model":
			s.Within("modelID", func() { m.model = s.Name() })
		case "path":
			s.Within("cwd", func() { m.cwd = s.Path() })
		case "time":
			m.scanTimes(s)
		case "tokens":
			m.bill.Tokens = scanTokens(s)
		case "cost":
			m.bill.ClientCost = s.Cost()
		case "finish", "error":
			m.isFinal = m.isFinal || s.Peek() != 'n'
		}
	}
	m.isFinal = m.isFinal || m.completed != 0
}

func (m *message) scanTimes(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "created":
			m.created = s.Time()
		case "completed":
			m.completed = s.Time()
		}
	}
}

// scanTokens adds reasoning to output where the total shows that output leaves it out, which
// depends on the client's version.
func scanTokens(s *jscan.Scanner) (tokens record.Tokens) {
	var reasoning, total int64
	for key := range s.Fields() {
		switch string(key) {
		case "input":
			tokens.Input = s.Count()
		case "output":
			tokens.Output = s.Count()
		case "reasoning":
			reasoning = s.Count()
		case "total":
			total = s.Count()
		case "cache":
			for key := range s.Fields() {
				switch string(key) {
				case "read":
					tokens.CacheRead = s.Count()
				case "write":
					tokens.CacheWrite = s.Count()
				}
			}
		}
	}
	if total == tokens.Sum()+reasoning {
		tokens.Output += reasoning
	}
	return tokens
}

// part is the allow-list of fields that are read from a part of a message.
type part struct {
	kind        string
	call        toolCall
	isSynthetic bool
}

func (p *part) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			p.kind = s.Name()
		case "synthetic":
			p.isSynthetic = s.Bool()
		case "callID":
			p.call.id = s.Name()
		case "tool":
			p.call.name = s.Name()
		case "state":
			p.scanState(s)
		}
	}
	// The client completes a call to an unknown tool under this name.
	p.call.failed = p.call.failed || p.call.name == "invalid"
}

func (p *part) scanState(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "status":
			p.call.failed = string(s.Bytes()) == "error" || p.call.failed
		case "metadata":
			s.Within("exit", func() {
				code, _ := s.Float()
				p.call.failed = p.call.failed || code != 0
			})
		}
	}
}

func (m *message) add(p *part) {
	switch p.kind {
	case "tool":
		m.calls = append(m.calls, p.call)
	case "compaction":
		m.compacts = true
	case "text":
		m.hasOwnText, m.hasClientsText = m.hasOwnText || !p.isSynthetic, m.hasClientsText || p.isSynthetic
	}
}
