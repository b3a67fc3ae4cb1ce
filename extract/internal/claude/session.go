package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// isLog reports whether the file, by its first row, is a workflow's journal or the desktop app's audit log.
func (p *parser) isLog() bool {
	switch p.name.stem {
	case "journal":
		return len(p.row.sessionID) == 0 || strings.Contains(filepath.ToSlash(p.sink.Path), "/workflows/")
	case "audit":
		return len(p.row.sessionID) == 0 || p.row.isAudited
	}
	return p.row.isAudited
}

// identify names the session. A main session goes by its file name, since the rows of a fork can
// still carry its parent's id; the other files go by the session that their rows name.
func (p *parser) identify() {
	session := &p.sink.Session
	owner := record.Clean(cmp.Or(string(p.row.sessionID), string(p.row.parentSessionID)), record.MaxName)
	switch {
	case p.name.isModelCalls:
		session.ProviderID = cmp.Or(owner, uuidPattern.FindString(p.sink.Path), modelCallsName)
		session.Auxiliary = true
		session.Identity = session.ProviderID
	case p.name.agentID != "":
		session.AgentID = record.Clean(p.name.agentID, record.MaxName)
		session.ProviderID = cmp.Or(owner, uuidPattern.FindString(p.sink.Path))
		session.Identity = session.ProviderID + "/" + session.AgentID
		session.Lineage = record.Lineage{Relation: record.Subagent, Parent: session.ProviderID, Evidence: "sessionId"}
		p.readAgentFile()
	default:
		session.ProviderID = p.name.sessionID()
		session.Identity = session.ProviderID
		p.readTitleFile()
	}
}

// describeSession takes what the current row adds to the session.
func (p *parser) describeSession() {
	session := &p.sink.Session
	if len(p.row.version) > 0 && session.ClientVersion == "" {
		session.ClientVersion = record.Clean(string(p.row.version), record.MaxName)
	}
	if session.Born == 0 {
		// A fork opens with rows of its own, ahead of the older ones that it copies.
		session.Born = p.row.time
	}
	p.noteParent()
	p.noteTitle()
}

func (p *parser) readAgentFile() {
	var parentAgent string
	var agentType []byte
	isValid := p.sink.ScanCompanion(p.name.companion, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "parentAgentId":
				parentAgent = s.Name()
			case "agentType":
				agentType = s.Bytes()
			}
		}
	})
	if !isValid {
		return
	}
	p.sink.SetAgentType(agentType)
	if session := &p.sink.Session; parentAgent != "" {
		session.Parent = session.ProviderID + "/" + parentAgent
		session.Evidence = "parentAgentId"
	}
}

func (p *parser) readTitleFile() {
	var title, author []byte
	p.state.HasTitleFile = p.sink.ScanCompanion(p.name.companion, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			switch string(key) {
			case "customTitle":
				title = s.Bytes()
			case "by":
				author = s.Bytes()
			}
		}
	})
	if p.state.HasTitleFile {
		p.sink.SetTitle(title, string(author) == "user")
	}
}

func (p *parser) noteTitle() {
	isCustom := string(p.row.kind) == "custom-title"
	if p.state.HasTitleFile || !isCustom && (string(p.row.kind) != "ai-title" || p.state.HasCustomTitle) {
		return
	}
	p.state.HasCustomTitle = isCustom
	p.sink.SetTitle(p.row.title, false)
}

// noteParent keeps the last other session that a row names: in a fork of a fork, the nearest.
func (p *parser) noteParent() {
	session := &p.sink.Session
	if session.AgentID != "" || session.Auxiliary || len(p.row.uuid) == 0 {
		return
	}
	for _, hint := range [...]struct {
		field string
		id    []byte
	}{{"forkedFrom", p.row.copiedFrom}, {"requestSessionId", p.row.requestedBy}, {"sessionId", p.row.sessionID}} {
		if len(hint.id) == 0 || string(hint.id) == session.ProviderID {
			continue
		}
		if session.Parent != string(hint.id) {
			parent := record.Clean(string(hint.id), record.MaxName)
			session.Lineage = record.Lineage{Relation: record.Fork, Parent: parent, Evidence: hint.field}
		}
		return
	}
}
