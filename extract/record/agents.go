package record

// AgentRecords are what agent managers and the agent sidecar say.
type AgentRecords struct {
	AgentStates []AgentState `table:"internal.agent_states"`
	AgentEdits  []AgentEdit  `table:"internal.agent_edits"`
}

// AgentMachine is what this machine shows of the processes that agent managers name.
type AgentMachine struct {
	Processes []Process `table:"internal.agent_processes"`
}

// The statuses that all managers share. A durable agent may also be ready or degraded.
const (
	AgentRunning = "running"
	AgentExited  = "exited"
	AgentUnknown = "unknown"
)

// AgentStatuses lists all that are known.
var AgentStatuses = []string{AgentRunning, AgentExited, AgentUnknown, "ready", "degraded"}

// The kinds of agent.
const (
	// KindManaged is an agent whose manager keeps it until somebody deletes it.
	KindManaged = "managed"
	// KindProcess is one process. It has exited when that has, and its name is case sensitive.
	KindProcess = "process"
	// KindDurable outlives its runs. Its PID is the owner of the current one.
	KindDurable = "durable"
	// KindPane lives in a window until it is closed, and gets a new id when it is reloaded.
	KindPane = "pane"
	// KindSidekick is a pane that belongs to no project.
	KindSidekick = "sidekick"
)

// Agent is an agent in the form that all managers share.
type Agent struct {
	ID string `db:"id" json:"id"`
	// Tool is the agent manager. ToolID is what it calls the agent, which may come round again.
	Tool      string `db:"tool" json:"tool"`
	ToolID    string `db:"tool_id" json:"toolId,omitempty"`
	Kind      string `db:"kind" json:"kind"`
	Name      string `db:"name" json:"name,omitempty"`
	ManagerID string `db:"manager_id" json:"managerId,omitempty"`

	Status     string `db:"status" json:"status,omitempty"`
	ExitReason string `db:"exit_reason" json:"exitReason,omitempty"`
	Pinned     bool   `db:"pinned" json:"pinned,omitempty"`

	// Provider is the client, as the manager spells it.
	Provider          string `db:"provider" json:"provider,omitempty"`
	ProviderSessionID string `db:"provider_session_id" json:"providerSessionId,omitempty"`
	ProviderThreadID  string `db:"provider_thread_id" json:"providerThreadId,omitempty"`
	// Provisional marks a session id for which no transcript is known to exist.
	Provisional bool   `db:"provisional" json:"provisional,omitempty"`
	Folder      string `db:"folder" json:"folder,omitempty"`

	// Predecessor is the agent that this one replaced, and Evidence the field that shows it.
	Predecessor string `db:"predecessor_id" json:"predecessorId,omitempty"`
	Evidence    string `db:"predecessor_evidence" json:"predecessorEvidence,omitempty"`

	Details AgentDetails `db:"details" json:"details"`
	Version int64        `db:"version" json:"version"`
	AgentTimes
}

// AgentDetails are the fields that only some managers have.
type AgentDetails struct {
	Project          string     `json:"project,omitempty"`
	ProjectID        string     `json:"projectId,omitempty"`
	Template         string     `json:"template,omitempty"`
	PermissionMode   string     `json:"permissionMode,omitempty"`
	EnvPreset        string     `json:"envPreset,omitempty"`
	AdoptedExternal  bool       `json:"adoptedExternal,omitempty"`
	PID              int64      `json:"pid,omitempty"`
	Runtime          string     `json:"runtime,omitempty"`
	RuntimeRef       RuntimeRef `json:"runtimeRef"`
	SessionHealth    string     `json:"sessionHealth,omitempty"`
	LastResultStatus string     `json:"lastResultStatus,omitempty"`
}

// RuntimeRef is where in a terminal multiplexer an agent runs.
type RuntimeRef struct {
	Session     string `json:"session,omitempty"`
	PaneID      string `json:"paneId,omitempty"`
	WorkspaceID string `json:"workspaceId,omitempty"`
	TabID       string `json:"tabId,omitempty"`
	AgentName   string `json:"agentName,omitempty"`
}

// AgentTimes are the times that the manager recorded.
type AgentTimes struct {
	Created Time `db:"created_at" json:"createdAt"`
	Started Time `db:"started_at" json:"startedAt"`
	Updated Time `db:"updated_at" json:"updatedAt"`
	Exited  Time `db:"exited_at" json:"exitedAt"`
}

// AgentEntry is an agent as its manager's file has it.
type AgentEntry struct {
	Agent Agent `json:"agent"`
	// Title may have been written by a model, so it is read only along with generated titles.
	Title string `json:"title,omitempty"`
	// NameUnknown means that the file of names could not be read, so the name stays as it last was.
	NameUnknown bool           `json:"nameUnknown,omitempty"`
	Sessions    []SessionClaim `json:"sessions,omitempty"`
	// Keys outlast a reload. The strongest comes first.
	Keys []LastingKey `json:"keys,omitempty"`
}

// SessionClaim names a session that an agent ran, by the client's id or by its FileRef.
type SessionClaim struct {
	// Provider is a provider key, or empty when the manager does not know the client.
	Provider    string `json:"provider,omitempty"`
	ID          string `json:"id,omitempty"`
	Ref         string `json:"ref,omitempty"`
	Provisional bool   `json:"provisional,omitempty"`
}

// LastingKey is a value that an agent shares with the one that replaces it.
type LastingKey struct {
	// Rank orders the fields from the strongest evidence, 0, down.
	Rank  int    `json:"rank"`
	Field string `json:"field"`
	Value string `json:"value"`
	// IsShared marks a value that an unrelated agent may take up later, such as a session's id.
	IsShared bool `json:"shared,omitempty"`
}

// AgentState is what one file of an agent manager says.
type AgentState struct {
	SourceLine
	Tool string `db:"tool"`
	// Root is the manager's folder.
	Root string `db:"root"`
	// Part is empty for a file that holds all agents of its root, which then hides any others.
	// For a file with one agent, it is the id that the file's name suggests.
	Part string `db:"part"`
	// Unreadable means that the file's agents are unknown, and so stay as they last were.
	Unreadable bool           `db:"unreadable"`
	Entries    []AgentEntry   `db:"entries"`
	Findings   []AgentFinding `db:"findings"`
}

// Process is the answer to a probe.
type Process struct {
	// Key is the ProcessKey of the agent that it was probed for.
	Key   Key   `db:"key"`
	PID   int64 `db:"pid"`
	Alive bool  `db:"alive"`
}

// ProcessKey identifies an agent's process until its manager next writes of it.
func (a *Agent) ProcessKey() Key {
	return NewKey("agent process").WithString(a.ID).WithInt(a.Details.PID).WithInt(int64(a.Updated))
}

// AgentSidecar is the name of the file of AgentEdits, in the store's folder.
const AgentSidecar = "agent-curation.jsonl"

// The actions of an AgentEdit.
const (
	EditRename     = "rename"
	EditSetManager = "set-manager"
	EditPin        = "pin"
	EditUnpin      = "unpin"
	EditRemove     = "remove"
	EditRestore    = "restore"
)

// AgentEdit is one line of the agent sidecar. The keys find an agent that was reloaded since.
type AgentEdit struct {
	SourceLine `json:"-"`
	Time       Time   `db:"time" json:"ts"`
	Action     string `db:"action" json:"action"`
	AgentID    string `db:"agent_id" json:"agentId"`
	AgentKey   string `db:"agent_key" json:"agentKey,omitempty"`
	Name       string `db:"name" json:"name,omitempty"`
	ManagerID  string `db:"manager_id" json:"managerId,omitempty"`
	ManagerKey string `db:"manager_key" json:"managerKey,omitempty"`
}
