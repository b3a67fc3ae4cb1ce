// Package agentcode reads Agent Code's workspace, versions 1 to 3, and audits who owns its rows.
// Drafts, notes and addresses are passed over, and the captures in its folder stay closed.
package agentcode

import (
	"errors"
	"io/fs"
	"path/filepath"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const tool = "agent-code"

// Dir is Agent Code's folder.
func Dir(home source.Home) string { return home.Path(".config", "agent-code") }

// Workspace is workspace.json, with the names of agent-names.json.
var Workspace = &source.Format{
	Name: "agent-code/workspace", Provider: tool, Version: 1, IsSidecar: true, Read: read,
	Roots:      func(home source.Home) []string { return []string{filepath.Join(Dir(home), "workspace.json")} },
	Companions: func(path string) []string { return []string{namesPath(path)} },
}

func namesPath(workspace string) string {
	return filepath.Join(filepath.Dir(workspace), "agent-names.json")
}

func read(sink *source.Sink) error {
	data, err := sink.ReadWhole(sink.Path)
	if err != nil {
		return err
	}
	state := record.AgentState{Tool: tool, Root: filepath.Dir(sink.Path)}
	file, fault := parse(data)
	if fault == nil {
		state.Entries, state.Findings = audit(file, readNames(sink))
	} else if errors.Is(fault, errUnknownVersion) {
		state.Findings = []record.AgentFinding{agentfile.Finding(record.AgentUnknownVersion,
			"the workspace "+fault.Error(), record.AgentSubject{Version: file.version})}
	}
	if !sink.Options().Titles {
		for i := range state.Entries {
			state.Entries[i].Title = ""
		}
	}
	agentfile.Note(sink, state, fault)
	return nil
}

// readNames returns the spoken names by agentNameId, or nil if they cannot be read.
func readNames(sink *source.Sink) map[string]string {
	path, names := namesPath(sink.Path), map[string]string{}
	data, err := sink.ReadWhole(path)
	if err == nil {
		err = agentfile.Scan(data, func(s *jscan.Scanner) {
			s.Within("assignments", func() {
				for id := range s.Fields() {
					names[keyOf(id)] = s.Name()
				}
			})
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		sink.Report(path, err)
		return nil
	}
	return names
}
