package cline

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// header is the top of a conversation.
type header struct {
	id, parent     string
	version, entry []byte
	hasAgent       bool
	messagesAt     int
}

func (h *header) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "sessionId":
			h.id = s.Name()
		case "agent":
			h.hasAgent = true
		case "messages":
			h.messagesAt = s.Offset()
		case "origin":
			h.scanOrigin(s)
		}
	}
}

func (h *header) scanOrigin(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "parentThreadId":
			h.parent = s.Name()
		case "version":
			h.version = s.Bytes()
		case "source":
			h.entry = s.Bytes()
		}
	}
}

// manifest is what is read of a session's manifest. Its usage includes copied history, and is not.
type manifest struct {
	cwd, branch, title []byte
	remote, forkedFrom string
	started            record.Time
}

func (m *manifest) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "cwd":
			m.cwd = s.Bytes()
		case "started_at":
			m.started = s.Time()
		case "metadata":
			m.scanMetadata(s)
		}
	}
}

func (m *manifest) scanMetadata(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "title":
			m.title = s.Bytes()
		case "fork":
			s.Within("forkedFromSessionId", func() { m.forkedFrom = s.Name() })
		case "git":
			for key := range s.Fields() {
				switch string(key) {
				case "url":
					m.remote = record.CleanRemote(s.Path())
				case "branch":
					m.branch = s.Bytes()
				}
			}
		}
	}
}

// compaction is the latest compaction of a conversation. The other messages in its file are copies.
type compaction struct {
	time         record.Time
	tokensBefore int64
}

func (c *compaction) scan(s *jscan.Scanner) {
	s.Within("messages", func() {
		for range s.Elements() {
			s.Within("metadata", func() { c.scanSummary(s) })
		}
	})
}

func (c *compaction) scanSummary(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "generatedAt":
			c.time = s.Time()
		case "tokensBefore":
			c.tokensBefore = s.Count()
		}
	}
}
