package opencode

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// message is the allow-list of fields that are read from a message and its parts. The JSON is the
// same in the database and in the tree.
type message struct {
	id   string
	isV2 bool
	// role is set for a message of the conversation, and kind for the other rows of version 2.
	role, kind string
	size       int32
	hash       record.Key

	model, biller, effort string
	agent, cwd            string
	created, completed    record.Time

	bill record.UsageAmounts
	// statedTokens is the plain sum of the counts as written, which is what the session's sums add.
	statedTokens int64
	// stepCost is the cost of the message's own requests, from its parts.
	stepCost float64
	// isFinal marks a response whose counts will not change.
	isFinal bool

	calls []toolCall
	// compacts marks the message that stands for a compaction, and trigger says what began it.
	compacts        bool
	trigger, status string
	// hasOwnText and hasClientsText tell a prompt from what the client wrote in the user's role.
	hasOwnText, hasClientsText bool
	// promptHash is a hash of a prompt's text.
	promptHash record.Key
}

// scanText reads a message from its JSON text, and returns the scanner so that it can be checked.
func (m *message) scanText(text []byte) *jscan.Scanner {
	var scanner jscan.Scanner
	scanner.Reset(text)
	for key := range scanner.Fields() {
		m.scanField(key, &scanner)
	}
	m.size = int32(len(text))
	m.hash = record.HashOf(text)
	m.isFinal = m.isFinal || m.completed != 0
	if m.kind == "compaction" {
		m.compacts = m.status == "completed" || m.status == ""
		m.isFinal = m.compacts || m.status == "failed"
	}
	return &scanner
}

func (m *message) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "role":
		m.role = s.Name()
	case "model":
		m.scanModel(s)
	case "modelID":
		m.model = s.Name()
	case "providerID":
		m.biller = s.Name()
	case "variant":
		m.scanVariant(s)
	case "agent":
		m.agent = s.Name()
	case "path":
		s.Within("cwd", func() { m.cwd = s.Path() })
	case "time":
		m.scanTimes(s)
	case "tokens":
		m.scanTokens(s)
	case "cost":
		m.bill.ClientCost = s.Cost()
	case "finish", "error":
		m.isFinal = m.isFinal || s.Peek() != 'n'
	case "status":
		m.status = s.Name()
	case "reason":
		m.trigger = s.Name()
	case "content":
		for range s.Elements() {
			var p part
			p.scan(s)
			m.add(&p)
		}
	}
}

func (m *message) scanModel(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "modelID", "id":
			m.model = s.Name()
		case "providerID":
			m.biller = s.Name()
		case "variant":
			m.scanVariant(s)
		}
	}
}

// scanVariant reads a model's variant, which is the client's word for its reasoning effort.
func (m *message) scanVariant(s *jscan.Scanner) {
	if variant := s.Name(); variant != "default" {
		m.effort = variant
	}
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

// scanTokens adds reasoning to output where output leaves it out. That is always so in version 2,
// and before it where the total shows it.
func (m *message) scanTokens(s *jscan.Scanner) {
	var tokens record.Tokens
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
	m.statedTokens = tokens.Sum() + reasoning
	if m.isV2 || total == m.statedTokens {
		tokens.Output += reasoning
	}
	m.bill.Tokens = tokens
	m.bill.Reasoning = min(reasoning, tokens.Output)
}

func (m *message) add(p *part) {
	switch p.kind {
	case "tool":
		m.calls = append(m.calls, p.calls()...)
	case "step-finish":
		m.stepCost += p.cost
	case "compaction":
		m.compacts = true
		m.trigger = p.trigger
	case "text":
		if p.isSynthetic {
			m.hasClientsText = true
		} else if m.role == "user" {
			m.hasOwnText = true
			m.promptHash ^= record.HashOf(p.text) // Parts come in no fixed order.
		}
	}
}
