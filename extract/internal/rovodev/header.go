package rovodev

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// header is the allow-list of fields that are read from a document's top and from its metadata.
type header struct {
	id, cwd    string
	started    record.Time
	isSubagent bool
	// totalTokens is the client's running total.
	totalTokens int64
	// messagesAt is where the messages begin.
	messagesAt int

	title       []byte
	titleByUser bool
	parent      string
	forked      record.Time
}

func (h *header) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			h.id = s.Name()
		case "timestamp":
			h.started = s.Time()
		case "message_history":
			h.messagesAt = s.Offset()
		case "usage":
			h.totalTokens = scanUsage(s).Sum()
		case "deps":
			s.Within("artifacts", func() { h.scanArtifacts(s) })
		case "metadata", metadataName:
			h.scanMetadata(s)
		case "workspace_path", "is_subagent":
			h.scanMetadataField(key, s)
		default:
			h.scanArtifacts(s) // Older versions keep them at the top.
		}
	}
}

func (h *header) scanArtifacts(s *jscan.Scanner) {
	s.Within(metadataName, func() { h.scanMetadata(s) })
}

// scanMetadata reads an object, or one written as a string. What it lacks stays as it was.
func (h *header) scanMetadata(s *jscan.Scanner) {
	if s.Peek() == '"' {
		text := s.Bytes()
		s = new(jscan.Scanner)
		s.Reset(text)
	}
	var title []byte
	var byUser bool
	for key := range s.Fields() {
		switch string(key) {
		case "title":
			title = s.Bytes()
		case "is_manual_title":
			byUser = s.Bool()
		default:
			h.scanMetadataField(key, s)
		}
	}
	if len(title) > 0 {
		h.title = title
		h.titleByUser = byUser
	}
}

func (h *header) scanMetadataField(key []byte, s *jscan.Scanner) {
	switch string(key) {
	case "workspace_path":
		h.cwd = cmp.Or(s.Path(), h.cwd)
	case "is_subagent":
		h.isSubagent = s.Bool() || h.isSubagent
	case "fork_data":
		for key := range s.Fields() {
			switch string(key) {
			case "parent_session_id":
				h.parent = s.Name()
			case "fork_timestamp":
				h.forked = s.Time()
			}
		}
	}
}
