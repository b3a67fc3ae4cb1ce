package roster

import (
	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// AgentRecord is an agent as the roster and the log of changes both show it.
type AgentRecord struct {
	agentFields
	Version int64 `json:"version"`
	record.AgentTimes
}

// agentFields are those that a change can patch. All are always there, so that a patch can clear one.
type agentFields struct {
	ID                  string             `json:"id"`
	Name                load.Nullable      `json:"name"`
	ManagerID           load.Nullable      `json:"managerId"`
	Status              string             `json:"status"`
	ExitReason          load.Nullable      `json:"exitReason"`
	Pinned              bool               `json:"pinned"`
	Tool                string             `json:"tool"`
	ToolID              load.Nullable      `json:"toolId"`
	Kind                string             `json:"kind"`
	Provider            load.Nullable      `json:"provider"`
	ProviderSessionID   load.Nullable      `json:"providerSessionId"`
	ProviderThreadID    load.Nullable      `json:"providerThreadId"`
	Provisional         bool               `json:"provisional"`
	Folder              load.Nullable      `json:"folder"`
	Project             load.Nullable      `json:"project"`
	ProjectID           load.Nullable      `json:"projectId"`
	Template            load.Nullable      `json:"template"`
	PermissionMode      load.Nullable      `json:"permissionMode"`
	EnvPreset           load.Nullable      `json:"envPreset"`
	AdoptedExternal     bool               `json:"adoptedExternal"`
	PID                 *int64             `json:"pid"`
	Runtime             load.Nullable      `json:"runtime"`
	RuntimeRef          *record.RuntimeRef `json:"runtimeRef"`
	SessionHealth       load.Nullable      `json:"sessionHealth"`
	LastResultStatus    load.Nullable      `json:"lastResultStatus"`
	PredecessorID       load.Nullable      `json:"predecessorId"`
	PredecessorEvidence load.Nullable      `json:"predecessorEvidence"`
}

func newAgentRecord(a record.Agent) AgentRecord {
	details := a.Details
	fields := agentFields{
		ID: a.ID, Name: load.Nullable(a.Name), ManagerID: load.Nullable(a.ManagerID), Status: a.Status,
		ExitReason: load.Nullable(a.ExitReason), Pinned: a.Pinned, Tool: a.Tool, ToolID: load.Nullable(a.ToolID), Kind: a.Kind,
		Provider: load.Nullable(a.Provider), ProviderSessionID: load.Nullable(a.ProviderSessionID),
		ProviderThreadID: load.Nullable(a.ProviderThreadID), Provisional: a.Provisional, Folder: load.Nullable(a.Folder),
		Project: load.Nullable(details.Project), ProjectID: load.Nullable(details.ProjectID), Template: load.Nullable(details.Template),
		PermissionMode: load.Nullable(details.PermissionMode), EnvPreset: load.Nullable(details.EnvPreset),
		AdoptedExternal: details.AdoptedExternal, Runtime: load.Nullable(details.Runtime),
		SessionHealth: load.Nullable(details.SessionHealth), LastResultStatus: load.Nullable(details.LastResultStatus),
		PredecessorID: load.Nullable(a.Predecessor), PredecessorEvidence: load.Nullable(a.Evidence),
	}
	if details.PID != 0 {
		fields.PID = &details.PID
	}
	if details.RuntimeRef != (record.RuntimeRef{}) {
		fields.RuntimeRef = &details.RuntimeRef
	}
	return AgentRecord{fields, a.Version, a.AgentTimes}
}

// AgentRow is an agent with what astore adds to it.
type AgentRow struct {
	AgentRecord
	Title       load.Nullable `json:"title"`
	Host        string        `json:"host"`
	Present     bool          `json:"present"`
	FirstSeenAt record.Time   `json:"firstSeenAt"`
	GoneAt      record.Time   `json:"goneAt"`
	GoneReason  load.Nullable `json:"goneReason"`
	SuccessorID load.Nullable `json:"successorId"`
	Own         AgentEffort   `json:"own"`
	Team        AgentEffort   `json:"team"`
}

// AgentEffort is the time and tokens of an agent or a team.
type AgentEffort struct {
	Sessions      int     `json:"sessions"`
	ActiveSeconds float64 `json:"activeSeconds"`
	AgentSeconds  float64 `json:"agentSeconds"`
	// Tokens is null when no session has a usage record.
	Tokens *record.Tokens `json:"tokens"`
}

func newAgentRow(a *transform.Agent, total transform.AgentTotal) AgentRow {
	return AgentRow{
		AgentRecord: newAgentRecord(a.Agent), Title: load.Nullable(a.Title), Host: a.Host, Present: a.Present,
		FirstSeenAt: a.FirstSeen, GoneAt: a.GoneAt, GoneReason: load.Nullable(a.GoneReason), SuccessorID: load.Nullable(a.Successor),
		Own: newAgentEffort(total.Own), Team: newAgentEffort(total.Team),
	}
}

func newAgentEffort(effort transform.Effort) AgentEffort {
	shown := AgentEffort{Sessions: effort.Sessions, ActiveSeconds: effort.Active.Seconds(), AgentSeconds: effort.AgentTime.Seconds()}
	if effort.Usage.Records > 0 {
		shown.Tokens = &effort.Usage.Tokens
	}
	return shown
}

// activeCell and spentCell are the active time and the tokens. Both are blank without a session.
func activeCell(effort transform.Effort) render.Cell {
	if effort.Sessions == 0 {
		return render.Cell{}
	}
	return render.SecondsCell(effort.Active.Seconds())
}

func spentCell(effort transform.Effort) render.Cell {
	switch {
	case effort.Sessions == 0:
		return render.Cell{}
	case effort.Usage.Records == 0:
		return render.TokensCell(nil)
	}
	return render.CountCell(effort.Usage.Sum())
}

func effortCells(effort transform.Effort) []string {
	return []string{activeCell(effort).Text, spentCell(effort).Text}
}

// AgentFinding is something in an agent manager's state that deserves a look.
type AgentFinding struct {
	Code    string        `json:"code"`
	Tool    load.Nullable `json:"tool"`
	Path    load.Nullable `json:"path"`
	Message string        `json:"message"`
	record.AgentSubject
}

func newAgentFindings(findings []record.AgentFinding) []AgentFinding {
	shown := make([]AgentFinding, len(findings))
	for i, f := range findings {
		shown[i] = AgentFinding{f.Code, load.Nullable(f.Tool), load.Nullable(f.Path), f.Message, f.About}
	}
	return shown
}

func agentFindingNotes(findings []AgentFinding) (notes []string) {
	for _, finding := range findings {
		notes = append(notes, finding.Code+": "+finding.Message)
	}
	return notes
}

func agentStatus(a *transform.Agent) string {
	switch {
	case !a.Present:
		return a.GoneReason
	case a.ExitReason != "":
		return a.Status + " (" + a.ExitReason + ")"
	}
	return a.Status
}
