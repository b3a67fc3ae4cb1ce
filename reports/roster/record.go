package roster

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/agents"
	"astore/transform/ledger"
)

// Record is an agent as the roster and the log of changes both show it.
type Record struct {
	patchableFields
	Version int64 `json:"version"`
	record.AgentTimes
}

// patchableFields are those that a change can patch. All are always there, so that a patch can clear one.
type patchableFields struct {
	ID                  string             `json:"id"`
	Name                encode.Nullable    `json:"name"`
	ManagerID           encode.Nullable    `json:"managerId"`
	Status              string             `json:"status"`
	ExitReason          encode.Nullable    `json:"exitReason"`
	Pinned              bool               `json:"pinned"`
	Tool                string             `json:"tool"`
	ToolID              encode.Nullable    `json:"toolId"`
	Kind                string             `json:"kind"`
	Provider            encode.Nullable    `json:"provider"`
	ProviderSessionID   encode.Nullable    `json:"providerSessionId"`
	ProviderThreadID    encode.Nullable    `json:"providerThreadId"`
	Provisional         bool               `json:"provisional"`
	Folder              encode.Nullable    `json:"folder"`
	Project             encode.Nullable    `json:"project"`
	ProjectID           encode.Nullable    `json:"projectId"`
	Template            encode.Nullable    `json:"template"`
	PermissionMode      encode.Nullable    `json:"permissionMode"`
	EnvPreset           encode.Nullable    `json:"envPreset"`
	AdoptedExternal     bool               `json:"adoptedExternal"`
	PID                 *int64             `json:"pid"`
	Runtime             encode.Nullable    `json:"runtime"`
	RuntimeRef          *record.RuntimeRef `json:"runtimeRef"`
	SessionHealth       encode.Nullable    `json:"sessionHealth"`
	LastResultStatus    encode.Nullable    `json:"lastResultStatus"`
	PredecessorID       encode.Nullable    `json:"predecessorId"`
	PredecessorEvidence encode.Nullable    `json:"predecessorEvidence"`
}

func newRecord(agent record.Agent) Record {
	details := agent.Details
	fields := patchableFields{
		ID:                  agent.ID,
		Name:                encode.Nullable(agent.Name),
		ManagerID:           encode.Nullable(agent.ManagerID),
		Status:              agent.Status,
		ExitReason:          encode.Nullable(agent.ExitReason),
		Pinned:              agent.Pinned,
		Tool:                agent.Tool,
		ToolID:              encode.Nullable(agent.ToolID),
		Kind:                agent.Kind,
		Provider:            encode.Nullable(agent.Provider),
		ProviderSessionID:   encode.Nullable(agent.ProviderSessionID),
		ProviderThreadID:    encode.Nullable(agent.ProviderThreadID),
		Provisional:         agent.Provisional,
		Folder:              encode.Nullable(agent.Folder),
		Project:             encode.Nullable(details.Project),
		ProjectID:           encode.Nullable(details.ProjectID),
		Template:            encode.Nullable(details.Template),
		PermissionMode:      encode.Nullable(details.PermissionMode),
		EnvPreset:           encode.Nullable(details.EnvPreset),
		AdoptedExternal:     details.AdoptedExternal,
		Runtime:             encode.Nullable(details.Runtime),
		SessionHealth:       encode.Nullable(details.SessionHealth),
		LastResultStatus:    encode.Nullable(details.LastResultStatus),
		PredecessorID:       encode.Nullable(agent.Predecessor),
		PredecessorEvidence: encode.Nullable(agent.Evidence),
	}
	if details.PID != 0 {
		fields.PID = &details.PID
	}
	if details.RuntimeRef != (record.RuntimeRef{}) {
		fields.RuntimeRef = &details.RuntimeRef
	}
	return Record{patchableFields: fields, Version: agent.Version, AgentTimes: agent.AgentTimes}
}

// Row is an agent with what astore adds to it.
type Row struct {
	Record
	Title       encode.Nullable `json:"title"`
	Host        string          `json:"host"`
	Present     bool            `json:"present"`
	FirstSeenAt record.Time     `json:"firstSeenAt"`
	GoneAt      record.Time     `json:"goneAt"`
	GoneReason  encode.Nullable `json:"goneReason"`
	SuccessorID encode.Nullable `json:"successorId"`
	Own         Work            `json:"own"`
	Team        Work            `json:"team"`
}

func newRow(agent *ledger.Agent, total agents.Total) Row {
	return Row{
		Record:      newRecord(agent.Agent),
		Title:       encode.Nullable(agent.Title),
		Host:        agent.Host,
		Present:     agent.Present,
		FirstSeenAt: agent.FirstSeen,
		GoneAt:      agent.GoneAt,
		GoneReason:  encode.Nullable(agent.GoneReason),
		SuccessorID: encode.Nullable(agent.Successor),
		Own:         newWork(total.Own),
		Team:        newWork(total.Team),
	}
}

// csvTable has the columns that CSV shows of agents.
func csvTable(rows []Row) *render.Table {
	columns := slices.Concat(
		render.ColumnsOf(func(r Row) Record { return r.Record }, recordColumns()...),
		[]render.Column[Row]{
			render.JSONColumn("pinned", func(r Row) bool { return r.Pinned }),
			render.JSONColumn("present", func(r Row) bool { return r.Present }),
			render.TextColumn("", "goneReason", func(r Row) encode.Nullable { return r.GoneReason }),
			render.TextColumn("", "tool", func(r Row) string { return r.Tool }),
			render.TextColumn("", "provider", func(r Row) encode.Nullable { return r.Provider }),
		},
		render.ColumnsOf(Row.own, workCSVColumns("own.")...),
		render.ColumnsOf(Row.team, workCSVColumns("team.")...),
		render.ColumnsOf(Row.own, costCSVColumns("own.")...),
		render.ColumnsOf(Row.team, costCSVColumns("team.")...),
	)
	return new(render.NewTable(rows, columns...))
}

func (r Row) own() Work { return r.Own }

func (r Row) team() Work { return r.Team }

func recordColumns() []render.Column[Record] {
	return []render.Column[Record]{
		render.TextColumn("", "id", func(r Record) string { return r.ID }),
		render.TextColumn("", "name", func(r Record) encode.Nullable { return r.Name }),
		render.TextColumn("", "managerId", func(r Record) encode.Nullable { return r.ManagerID }),
		render.TextColumn("", "status", func(r Record) string { return r.Status }),
		render.TextColumn("", "exitReason", func(r Record) encode.Nullable { return r.ExitReason }),
	}
}

// describeName returns what a table calls an agent.
func describeName(agent *ledger.Agent) string {
	name := cmp.Or(agent.Name, agent.Title, "(unnamed)")
	if agent.Pinned {
		name += " (pinned)"
	}
	return name
}

func describeStatus(agent *ledger.Agent, findings []record.AgentFinding) string {
	switch {
	case !agent.Present:
		return agent.GoneReason
	case HasDeadProcess(findings, agent.ID):
		return ProcessDead
	case agent.ExitReason != "":
		return agent.Status + " (" + agent.ExitReason + ")"
	}
	return agent.Status
}

// Finding is something in an agent manager's state that deserves a look.
type Finding struct {
	Code    string          `json:"code"`
	Tool    encode.Nullable `json:"tool"`
	Path    encode.Nullable `json:"path"`
	Message string          `json:"message"`
	record.AgentSubject
	Advice
}

func newFindings(findings []record.AgentFinding) []Finding {
	shown := make([]Finding, len(findings))
	for i, finding := range findings {
		shown[i] = Finding{
			Code:         finding.Code,
			Tool:         encode.Nullable(finding.Tool),
			Path:         encode.Nullable(finding.Path),
			Message:      finding.Message,
			AgentSubject: finding.About,
			Advice:       AdviceFor(finding),
		}
	}
	return shown
}

func findingNotes(findings []Finding) []string {
	var notes []string
	for _, finding := range findings {
		notes = append(notes, finding.Code+": "+finding.Message+". "+finding.Effect+" "+finding.Remedy)
	}
	return notes
}
