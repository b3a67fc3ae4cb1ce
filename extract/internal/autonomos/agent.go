package autonomos

import (
	"cmp"
	"strings"

	"astore/extract/internal/agentfile"
	"astore/extract/internal/jscan"
	"astore/extract/record"
)

const defaultProvider = "claude-code"

// agent is a record of either generation. Its JSON form is the file that autonomOS loads.
type agent struct {
	SchemaVersion     int     `json:"schemaVersion"`
	ID                string  `json:"id"`
	Name              string  `json:"name"`
	ManagerID         *string `json:"managerId"`
	Template          string  `json:"template,omitempty"`
	Project           string  `json:"project,omitempty"`
	WorkingDirectory  string  `json:"workingDirectory"`
	AutonomousMode    bool    `json:"autonomousMode"`
	PermissionMode    string  `json:"permissionMode"`
	Status            string  `json:"status"`
	ExitReason        string  `json:"exitReason,omitempty"`
	ExitedAt          int64   `json:"exitedAt,omitempty"`
	Provider          string  `json:"provider"`
	ProviderSessionID string  `json:"providerSessionId"`
	CreatedAt         int64   `json:"createdAt"`
	StartedAt         int64   `json:"startedAt"`
	UpdatedAt         int64   `json:"updatedAt"`
	Version           int64   `json:"version"`

	threadID, envPreset string
	isAdopted           bool
	// managerName is what an old entry has in place of ManagerID.
	managerName string
	// required says whether the id, the name and the folder are strings.
	required [3]bool
}

func (a *agent) isComplete() bool { return a.required == [3]bool{true, true, true} && a.ID != "" }

func text(s *jscan.Scanner) (value string, isString bool) {
	isString = s.Peek() == '"'
	return strings.ToValidUTF8(string(s.Bytes()), "\uFFFD"), isString
}

// whole returns a time or a version, or 0 for anything that is none.
func whole(s *jscan.Scanner) int64 {
	if number, ok := s.Float(); ok && number > 0 && number < agentfile.TimeLimit {
		return int64(number)
	}
	return 0
}

// scanShared reads a field that both generations have.
func (a *agent) scanShared(key string, s *jscan.Scanner) {
	switch key {
	case "name":
		a.Name, a.required[1] = text(s)
	case "workingDirectory":
		a.WorkingDirectory, a.required[2] = text(s)
	case "template":
		a.Template, _ = text(s)
	case "project":
		a.Project, _ = text(s)
	case "autonomousMode":
		if s.Peek() != 'n' {
			a.AutonomousMode = s.Bool()
		}
	case "status":
		a.Status = s.Name()
	case "exitReason":
		// It is kept only if it is one of the known words, so that no free text gets in.
		if reason := s.Name(); reason == "user_killed" || reason == "self_exited" || reason == "crashed" {
			a.ExitReason = reason
		}
	case "exitedAt":
		a.ExitedAt = whole(s)
	}
}

func (a *agent) scanRecordField(key string, s *jscan.Scanner) {
	switch key {
	case "id":
		a.ID, a.required[0] = text(s)
	case "managerId":
		if id, isString := text(s); isString {
			a.ManagerID = &id
		}
	case "permissionMode":
		a.PermissionMode = s.Name()
	case "provider":
		a.Provider = s.Name()
	case "providerSessionId":
		a.ProviderSessionID = s.Name()
	case "providerThreadId":
		a.threadID = s.Name()
	case "adoptedExternal":
		a.isAdopted = s.Bool()
	case "envPreset":
		a.envPreset = s.Name()
	case "createdAt":
		a.CreatedAt = whole(s)
	case "startedAt":
		a.StartedAt = whole(s)
	case "updatedAt":
		a.UpdatedAt = whole(s)
	case "version":
		a.Version = whole(s)
	default:
		a.scanShared(key, s)
	}
}

func parseRecord(data []byte) (*agent, error) {
	a := &agent{}
	err := agentfile.Scan(data, func(s *jscan.Scanner) {
		for key := range s.Fields() {
			a.scanRecordField(string(key), s)
		}
	})
	if err != nil {
		return nil, err
	}
	if !a.isComplete() {
		return nil, agentfile.Malformed("an agent needs id, name and workingDirectory as strings")
	}
	a.settle(a.Status == record.AgentRunning)
	return a, nil
}

// settle fills in the defaults.
func (a *agent) settle(isRunning bool) {
	a.SchemaVersion, a.Version, a.Provider = 1, max(a.Version, 1), cmp.Or(a.Provider, defaultProvider)
	if a.Status = record.AgentExited; isRunning {
		a.Status, a.ExitReason, a.ExitedAt = record.AgentRunning, "", 0
	}
	switch a.PermissionMode {
	case "ask", "auto", "plan", "bypass":
	case "default":
		a.PermissionMode = "ask"
	default:
		if a.PermissionMode = "ask"; a.AutonomousMode {
			a.PermissionMode = "bypass"
		}
	}
}

func label(text string) string { return record.Clean(text, record.MaxName) }

func (a *agent) entry() record.AgentEntry {
	agent := record.Agent{
		ID: label(a.ID), Tool: tool, Kind: record.KindManaged, Name: label(a.Name), Status: a.Status, ExitReason: a.ExitReason,
		Provider: a.Provider, ProviderSessionID: label(a.ProviderSessionID), ProviderThreadID: a.threadID,
		Folder: record.Clean(a.WorkingDirectory, record.MaxPath), Version: a.Version,
		Details: record.AgentDetails{
			Project: label(a.Project), Template: label(a.Template), PermissionMode: a.PermissionMode,
			EnvPreset: a.envPreset, AdoptedExternal: a.isAdopted,
		},
		AgentTimes: record.AgentTimes{
			Created: record.Time(a.CreatedAt), Started: record.Time(a.StartedAt),
			Updated: record.Time(a.UpdatedAt), Exited: record.Time(a.ExitedAt),
		},
	}
	if a.ManagerID != nil {
		agent.ManagerID = label(*a.ManagerID)
	}
	return record.AgentEntry{Agent: agent, Sessions: agentfile.Claims(&agent)}
}
