package codex

import (
	"cmp"
	"path/filepath"
	"regexp"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

var threadInName = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// header is the part of a payload that only session_meta has.
type header struct {
	born                                 record.Time
	version, branch, remote              []byte
	originator, launcher, agentType      []byte
	forkedFrom, parentThread, baseThread []byte
	baseOrdinal                          float64
	isSubagent, hasInstructions          bool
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
	case "originator":
		h.originator = s.Bytes()
	case "agent_role":
		if role := s.Bytes(); len(role) > 0 {
			h.agentType = role
		}
	case "source":
		if s.Peek() == '"' {
			h.launcher = s.Bytes()
		} else {
			h.isSubagent = s.Within("subagent", func() { h.scanSubagent(s) })
		}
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

// scanSubagent reads the name of a built-in sub-agent, or the object of a spawned one.
func (h *header) scanSubagent(s *jscan.Scanner) {
	if s.Peek() == '"' {
		h.agentType = s.Bytes()
		return
	}
	for key := range s.Fields() {
		switch string(key) {
		case "other":
			h.agentType = s.Bytes()
		case "thread_spawn":
			for key := range s.Fields() {
				h.scanField(key, s)
			}
		}
	}
}

// identify names the thread by its header or, where that is lost, by the file's name.
func (p *parser) identify() {
	session := &p.sink.Session
	named := threadInName.FindString(filepath.Base(p.sink.Path))
	session.ProviderID = cmp.Or(named, record.Clean(filepath.Base(source.Unpacked(p.sink.Path)), record.MaxName))
	// When the first row was lost, a header that follows may be an ancestor's.
	if string(p.row.kind) == "session_meta" && len(p.row.id) > 0 && (p.sink.Place().Row == 1 || named == "") {
		session.ProviderID = record.Clean(string(p.row.id), record.MaxName)
	}
	session.Identity = session.ProviderID
	p.state.Turn = headerKeys.WithString(session.Identity).WithInt(0) // As the header would have it.
}

func (p *parser) applyHeader() {
	r := &p.row
	session := &p.sink.Session
	event := source.Row{Key: headerKeys.With(r.id).WithInt(int64(r.baseOrdinal)), Time: r.time, Type: r.kind}
	if string(r.id) != session.Identity && len(r.id) > 0 {
		session.Ancestor = record.Clean(string(r.id), record.MaxName)
		event.Flags = record.Restamped
		if session.Cwd == "" {
			p.sink.SetCwd(r.cwd)
		}
		p.sink.Event(event)
		return
	}
	if session.Born == 0 {
		session.Born = cmp.Or(r.born, r.time)
		session.ClientVersion = record.Clean(string(r.version), record.MaxName)
		session.Remote = record.CleanRemote(string(r.remote))
		session.Lineage = r.lineage(session.Identity)
		p.state.Turn = event.Key
	}
	p.sink.SetCwd(r.cwd)
	p.sink.SetBranch(r.branch)
	p.sink.SetClientVersion(r.version)
	p.sink.SetBiller(r.biller)
	p.sink.SetAgentType(r.agentType)
	p.sink.SetEntry(r.entry())
	p.sink.Event(event)
}

// entry prefers the program that started the thread to the way in which it did.
func (h *header) entry() []byte {
	if len(h.originator) > 0 {
		return h.originator
	}
	return h.launcher
}

// lineage tests for a sub-agent first, because one that inherits context also looks like a fork.
func (h *header) lineage(self string) record.Lineage {
	link := func(relation record.Relation, parent []byte, evidence string) record.Lineage {
		return record.Lineage{Relation: relation, Parent: record.Clean(string(parent), record.MaxName), Evidence: evidence}
	}
	switch {
	case len(h.parentThread) > 0:
		return link(record.Subagent, h.parentThread, "parent_thread_id")
	case h.isSubagent:
		return link(record.Subagent, h.forkedFrom, "forked_from_id")
	case len(h.forkedFrom) > 0:
		return link(record.Fork, h.forkedFrom, "forked_from_id")
	case len(h.baseThread) > 0 && string(h.baseThread) != self:
		return link(record.Fork, h.baseThread, "history_base")
	}
	return record.Lineage{}
}
