// Package codex reads Codex CLI's rollout files into events, usage, tool calls and quota readings,
// and its index of thread names into titles.
package codex

import (
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	provider = "codex"
	version  = 2
)

var codexHome = source.HomeVariable{
	Name:    "CODEX_HOME",
	Default: ".codex",
	Folders: []string{"sessions", "archived_sessions"},
}

func homes(home source.Home) []string {
	return append(codexHome.Dirs(home), home.Path("Library", "Developer", "Xcode", "CodingAssistant", "codex"))
}

// Rollout is a thread, or the part of one that follows a revert.
var Rollout = &source.Format{
	Name:          "codex/rollout",
	Provider:      provider,
	Version:       version,
	CheckedClient: "0.177.3",
	Roots:         func(home source.Home) []string { return source.Below(homes(home), codexHome.Folders...) },
	Matches:       source.IsJSONL,
	Recognises: func(_ string, head []byte) bool {
		return source.FirstRows(head, new(row).scan)
	},
	Lines: func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
	Home:  codexHome,
	Resume: func(session *record.Session, _ string) []string {
		if session.Relation == record.Subagent {
			return nil
		}
		return []string{"codex", "resume", session.ProviderID}
	},
}

// Names is the index of thread names. Nothing shows who chose one, so they are kept only on request.
var Names = &source.Format{
	Name: "codex/names", Provider: provider, Version: version, IsSidecar: true,
	Roots: func(home source.Home) []string { return source.Below(homes(home), "session_index.jsonl") },
	Lines: func(sink *source.Sink) source.LineParser { return &nameParser{sink: sink} },
}

type nameParser struct {
	sink     *source.Sink
	id, name string
}

func (p *nameParser) Scan(s *jscan.Scanner) bool {
	p.id = ""
	p.name = ""
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			p.id = s.Name()
		case "thread_name":
			p.name = s.Name()
		}
	}
	return p.id != ""
}

func (p *nameParser) Apply() {
	if p.id != "" && p.sink.Options().Titles {
		origin := p.sink.Origin(record.NewKey("codex name").WithString(p.id))
		title := record.Title{SourceLine: origin, Provider: provider, Identity: p.id, Title: p.name}
		p.sink.Records.Titles = append(p.sink.Records.Titles, title)
	}
}
