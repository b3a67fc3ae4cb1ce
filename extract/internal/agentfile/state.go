// Package agentfile has what the readers of agent managers' files share, and reads the agent sidecar.
package agentfile

import (
	"errors"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// CodeUnknownVersion is the problem code of a file that a newer release of its manager wrote.
const CodeUnknownVersion = record.AgentUnknownVersion

// TimeLimit is where a number of milliseconds stops being believed: in the year 5138.
const TimeLimit = 1e14

var errUnfinished = source.Fault{Code: source.CodeInvalidJSON, Message: "is empty or cut short, as if half written"}

// Scan calls scan on a JSON document, and gives what is wrong with the document.
func Scan(data []byte, scan func(*jscan.Scanner)) error {
	if data, _ = jsonl.Trim(data); len(data) == 0 {
		return errUnfinished
	}
	var scanner jscan.Scanner
	scanner.Reset(data)
	scan(&scanner)
	err := scanner.End()
	if errors.Is(err, jscan.ErrCut) {
		return errUnfinished
	}
	return err
}

// Malformed is the fault of valid JSON that has the wrong shape.
func Malformed(message string) error {
	return source.Fault{Code: source.CodeBadRecord, Message: message}
}

// Note records what the sink's file says. With a fault, the file is a problem and its agents are
// unknown, which is never the same as having none.
func Note(sink *source.Sink, state record.AgentState, fault error) {
	if fault != nil {
		sink.Report(sink.Path, fault)
		state.Unreadable, state.Entries = true, nil
	}
	state.SourceLine = sink.Origin(record.NewKey("agent state"))
	for i := range state.Entries {
		state.Entries[i].Agent.Tool = state.Tool
	}
	for i := range state.Findings {
		state.Findings[i].Tool, state.Findings[i].Path = state.Tool, sink.Path
	}
	sink.Records.AgentStates = append(sink.Records.AgentStates, state)
}

// Finding makes a finding. Note adds where it was made.
func Finding(code, message string, about record.AgentSubject) record.AgentFinding {
	return record.AgentFinding{Code: code, Message: message, About: about}
}

// providerKeys has the managers' spellings that are not provider keys.
var providerKeys = map[string]string{"claude-code": "claude", "gemini-cli": "gemini", "gemini_cli": "gemini", "other": ""}

// Claims lists the session that an agent is in now, if it is in one.
func Claims(agent *record.Agent) []record.SessionClaim {
	id := agent.ProviderThreadID
	if id == "" {
		id = agent.ProviderSessionID
	}
	if id == "" {
		return nil
	}
	return []record.SessionClaim{{Provider: ProviderKey(agent), ID: id, Provisional: agent.Provisional}}
}

// ProviderKey is the key of the agent's client, or empty if its manager does not know the client.
func ProviderKey(agent *record.Agent) string {
	if key, differs := providerKeys[agent.Provider]; differs {
		return key
	}
	return agent.Provider
}
