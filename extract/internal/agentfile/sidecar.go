package agentfile

import (
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Sidecar is the file of curated edits to agents.
var Sidecar = &source.Format{
	Name: "astore/agent-curation", Provider: "astore", Version: 1, IsSidecar: true,
	Roots: func(home source.Home) []string { return []string{filepath.Join(home.Store, record.AgentSidecar)} },
	Lines: func(sink *source.Sink) source.LineParser { return &editParser{sink: sink} },
}

type editParser struct {
	sink *source.Sink
	edit record.AgentEdit
}

func (p *editParser) Scan(s *jscan.Scanner) bool {
	p.edit = record.AgentEdit{}
	for key := range s.Fields() {
		switch string(key) {
		case "ts":
			p.edit.Time = s.Time()
		case "action":
			p.edit.Action = s.Name()
		case "agentId":
			p.edit.AgentID = s.Path()
		case "agentKey":
			p.edit.AgentKey = s.Path()
		case "name":
			p.edit.Name = s.Name()
		case "managerId":
			p.edit.ManagerID = s.Path()
		case "managerKey":
			p.edit.ManagerKey = s.Path()
		}
	}
	return p.edit.Action != "" && p.edit.AgentID != ""
}

func (p *editParser) Apply() {
	switch edit := p.edit; {
	case edit.Action == "" || edit.AgentID == "":
		p.sink.Problem(source.CodeBadRecord, "an edit needs an action and an agentId")
	case edit.Action == record.EditRename && edit.Name == "":
		p.sink.Problem(source.CodeBadRecord, "a rename needs a name")
	default:
		edit.SourceLine = p.sink.Origin(p.sink.Place().Hash)
		p.sink.Records.AgentEdits = append(p.sink.Records.AgentEdits, edit)
	}
}
