// Package autonomos reads the agents of autonomOS: its old list, sessions.json, and the file per
// agent that replaced it. Nothing else in its folder is opened, since prompts and secrets live there.
package autonomos

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	tool       = "autonomos"
	listName   = "sessions.json"
	recordsDir = "agents"
	markerName = recordsDir + "/.migration-complete"
)

// Dirs lists the folders that autonomOS may keep its state in, the one in force first.
func Dirs(home source.Home) []string { return home.Dirs("AUTONOMOS_CONFIG_DIR", ".autonomos") }

// Legacy is sessions.json. Until the migration's marker exists, it stands for all agents.
var Legacy = &source.Format{
	Name: "autonomos/sessions", Provider: tool, Version: 1, IsSidecar: true, Read: readLegacy,
	Roots: func(home source.Home) []string { return source.Below(Dirs(home), listName) },
	Companions: func(path string) []string {
		return append(recordFiles(filepath.Dir(path)), filepath.Join(filepath.Dir(path), markerName))
	},
}

// Record is one agent's file.
var Record = &source.Format{
	Name: "autonomos/agent", Provider: tool, Version: 1, IsSidecar: true, Read: readRecord,
	Roots:   func(home source.Home) []string { return source.Below(Dirs(home), recordsDir) },
	Matches: isRecordFile,
	Enters:  func(string) bool { return false },
}

func isRecordFile(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".tmp.json") && !strings.HasPrefix(name, "._")
}

func recordFiles(root string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(root, recordsDir)) // The scan reports a folder that cannot be listed.
	for _, entry := range entries {
		if isRecordFile(entry.Name()) {
			paths = append(paths, filepath.Join(root, recordsDir, entry.Name()))
		}
	}
	return paths
}

func exists(root, name string) bool {
	_, err := os.Stat(filepath.Join(root, name))
	return err == nil
}

func readLegacy(sink *source.Sink) error {
	root := filepath.Dir(sink.Path)
	if exists(root, markerName) {
		return nil
	}
	data, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	list, fault := parseLegacy(data)
	state := record.AgentState{Tool: tool, Root: root, Findings: list.findings}
	for i := range list.agents {
		state.Entries = append(state.Entries, list.agents[i].entry())
	}
	line, counted := int32(1), 0
	for _, offset := range list.skippedAt {
		line, counted = line+int32(bytes.Count(data[counted:offset], []byte("\n"))), offset
		sink.ProblemAt(sink.Path, line, source.CodeBadRecord, skippedEntry)
	}
	if fault == nil && exists(root, recordsDir) {
		written, expected := len(recordFiles(root)), len(list.agents)
		state.Findings = append(state.Findings, agentfile.Finding(record.AgentMigrationIncomplete,
			fmt.Sprintf("the migration stopped after %d of %d agent files, so %s still counts", written, expected, listName),
			record.AgentSubject{Written: &written, Expected: expected}))
	}
	agentfile.Note(sink, state, fault)
	return nil
}

func readRecord(sink *source.Sink) error {
	data, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	name := record.Clean(filepath.Base(sink.Path), record.MaxName)
	state := record.AgentState{Tool: tool, Root: filepath.Dir(filepath.Dir(sink.Path)), Part: strings.TrimSuffix(name, ".json")}
	agent, fault := parseRecord(data)
	if fault == nil {
		state.Entries = []record.AgentEntry{agent.entry()}
	} else {
		state.Findings = []record.AgentFinding{agentfile.Finding(record.AgentMalformedEntry,
			"autonomOS cannot load "+name, record.AgentSubject{File: recordsDir + "/" + name})}
	}
	agentfile.Note(sink, state, fault)
	return nil
}
