package grok

import (
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// summary is what is read of summary.json.
type summary struct {
	id, parent, kind, remote string
	cwd, branch              []byte
	model, effort, agent     []byte
	title                    []byte
	titleByUser              bool
	created, forked          record.Time
}

func (m *summary) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "info":
			m.scan(s)
		case "id":
			m.id = s.Name()
		case "cwd":
			m.cwd = s.Bytes()
		case "parent_session_id":
			m.parent = s.Name()
		case "session_kind":
			m.kind = s.Name()
		case "head_branch":
			m.branch = s.Bytes()
		case "git_remotes":
			for i := range s.Elements() {
				if i == 0 {
					m.remote = record.CleanRemote(s.Path())
				}
			}
		case "current_model_id":
			m.model = s.Bytes()
		case "reasoning_effort":
			m.effort = s.Bytes()
		case "agent_name":
			m.agent = s.Bytes()
		case "generated_title":
			m.title = s.Bytes()
		case "title_is_manual":
			m.titleByUser = s.Bool()
		case "created_at":
			m.created = s.Time()
		case "forked_at":
			m.forked = s.Time()
		}
	}
}
