// Package devkit reads the agent registry of ai-devkit, schema versions 1 to 5.
package devkit

import (
	"database/sql"
	"fmt"
	"path/filepath"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

const tool = "ai-devkit"

// Dir is ai-devkit's folder.
func Dir(home source.Home) string { return home.Path(".ai-devkit") }

// Registry is agents.db.
var Registry = &source.Format{
	Name: "ai-devkit/registry", Provider: tool, Version: 1, IsSidecar: true, Read: readRegistry,
	Roots:      func(home source.Home) []string { return []string{filepath.Join(Dir(home), "agents.db")} },
	Companions: sqlitefile.Companions,
}

// LegacyRegistry is agents.json, whose entries current releases do not show.
var LegacyRegistry = &source.Format{
	Name: "ai-devkit/legacy", Provider: tool, Version: 1, IsSidecar: true, Read: readLegacy,
	Roots: func(home source.Home) []string { return []string{filepath.Join(Dir(home), "agents.json")} },
}

func readRegistry(sink *source.Sink) error {
	var read registry
	err := sqlitefile.Read(sink.Path, func(db *sql.DB) error {
		read = registry{}
		return read.from(db)
	})
	if err != nil {
		return err
	}
	state := record.AgentState{Tool: tool, Root: filepath.Dir(sink.Path), Entries: read.entries, Unreadable: read.isBlank}
	var fault error
	switch about := (record.AgentSubject{Version: &read.version}); {
	case read.version > latestVersion:
		message := fmt.Sprintf("has schema version %d, and astore knows up to %d", read.version, latestVersion)
		state.Findings = append(state.Findings, agentfile.Finding(record.AgentUnknownVersion, "the registry "+message, about))
		fault = source.Fault{Code: agentfile.CodeUnknownVersion, Message: message}
	case read.version < latestVersion && !read.isBlank:
		state.Findings = append(state.Findings, agentfile.Finding(record.AgentUpgradePending,
			fmt.Sprintf("the registry has schema version %d; a current ai-devkit will upgrade it to %d", read.version, latestVersion), about))
	}
	if read.skipped > 0 {
		sink.ProblemAt(sink.Path, 0, source.CodeBadRecord, fmt.Sprintf("durable agents without an id were left out: %d", read.skipped))
	}
	agentfile.Note(sink, state, fault)
	return nil
}

func readLegacy(sink *source.Sink) error {
	data, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	entries := 0
	err = agentfile.Scan(data, func(s *jscan.Scanner) {
		s.Within("entries", func() {
			for range s.Elements() {
				entries++
			}
		})
	})
	if err != nil || entries == 0 {
		return err
	}
	// It is a root of its own, since it says nothing of the database's agents.
	agentfile.Note(sink, record.AgentState{Tool: tool, Root: sink.Path, Findings: []record.AgentFinding{agentfile.Finding(
		record.AgentLegacyIgnored, fmt.Sprintf("agents.json holds entries that current releases never show: %d", entries),
		record.AgentSubject{Entries: entries},
	)}}, nil)
	return nil
}
