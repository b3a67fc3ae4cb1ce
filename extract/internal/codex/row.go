package codex

import (
	"bytes"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// row is the allow-list of fields that are read from a line.
type row struct {
	// kind is the envelope's type. The oldest format has no envelope: its rows are bare payloads.
	kind       []byte
	time       record.Time
	hasPayload bool
	payload
}

type payload struct {
	subtype, role, name          []byte
	id, callID, turnID, threadID []byte
	cwd, model                   []byte
	startedAt                    float64
	failed                       bool
	itemType                     []byte
	hasLast                      bool
	last, total                  counts
	header
}

type header struct {
	born                                 record.Time
	version, branch, remote              []byte
	forkedFrom, parentThread, baseThread []byte
	baseOrdinal                          float64
	isSubagent, hasInstructions          bool
}

// counts are the server's numbers: input includes both cache counts, and output the reasoning.
type counts struct {
	Input, Cached, CacheWrite, Output, Reasoning int64
}

func (r *row) scan(s *jscan.Scanner) bool {
	*r = row{}
	var bare payload
	for key := range s.Fields() {
		switch string(key) {
		case "type", "record_type":
			r.kind = s.Bytes()
		case "timestamp":
			r.time = s.Time()
		case "payload":
			r.hasPayload = true
			for key := range s.Fields() {
				r.scanField(key, s)
			}
		default:
			bare.scanField(key, s)
		}
	}
	if r.hasPayload {
		return r.kind != nil && r.time != 0
	}
	r.payload = bare
	if r.kind == nil && r.id != nil && r.time != 0 && r.hasInstructions {
		r.kind = []byte("session_meta")
		return true
	}
	r.kind, r.subtype = []byte("response_item"), r.kind
	return false
}

func (p *payload) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "type":
		p.subtype = s.Bytes()
	case "role":
		p.role = s.Bytes()
	case "name":
		p.name = s.Bytes()
	case "id", "response_id":
		p.id = s.Bytes()
	case "call_id":
		p.callID = s.Bytes()
	case "turn_id":
		p.turnID = s.Bytes()
	case "thread_id":
		p.threadID = s.Bytes()
	case "cwd":
		p.cwd = s.Bytes()
	case "model":
		p.model = s.Bytes()
	case "started_at":
		p.startedAt, _ = s.Float()
	case "info":
		p.scanInfo(s)
	case "thread_settings":
		s.Within("model", func() { p.model = s.Bytes() })
	case "item":
		p.scanItem(s)
	case "output":
		p.failed = reportsFailure(s.Raw()) || p.failed
	default:
		p.scanOutcome(key, s)
		p.header.scanField(key, s)
	}
}

func (p *payload) scanOutcome(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "success":
		p.failed = p.failed || s.Peek() == 'f'
	case "exit_code":
		code, _ := s.Float()
		p.failed = p.failed || code != 0
	case "status":
		p.failed = string(s.Bytes()) == "failed" || p.failed
	}
}

func (p *payload) scanItem(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			p.itemType = s.Bytes()
		case "id":
			p.callID = s.Bytes()
		default:
			p.scanOutcome(key, s)
		}
	}
}

func (h *header) scanField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "timestamp":
		h.born = s.Time()
	case "cli_version":
		h.version = s.Bytes()
	case "instructions":
		h.hasInstructions = true
	case "forked_from_id":
		h.forkedFrom = s.Bytes()
	case "parent_thread_id":
		h.parentThread = s.Bytes()
	case "source":
		h.isSubagent = s.Within("subagent", func() {
			s.Within("thread_spawn", func() {
				s.Within("parent_thread_id", func() { h.parentThread = s.Bytes() })
			})
		})
	case "history_base":
		for key := range s.Fields() {
			switch string(key) {
			case "thread_id":
				h.baseThread = s.Bytes()
			case "end_ordinal_exclusive":
				h.baseOrdinal, _ = s.Float()
			}
		}
	case "git":
		for key := range s.Fields() {
			switch string(key) {
			case "branch":
				h.branch = s.Bytes()
			case "repository_url":
				h.remote = s.Bytes()
			}
		}
	}
}

func (p *payload) scanInfo(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "last_token_usage":
			p.hasLast = s.Peek() == '{'
			p.last.scan(s)
		case "total_token_usage":
			p.total.scan(s)
		}
	}
}

func (c *counts) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "input_tokens":
			c.Input = s.Count()
		case "cached_input_tokens":
			c.Cached = s.Count()
		case "cache_write_input_tokens":
			c.CacheWrite = s.Count()
		case "output_tokens":
			c.Output = s.Count()
		case "reasoning_output_tokens":
			c.Reasoning = s.Count()
		}
	}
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
