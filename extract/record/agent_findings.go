package record

// The codes of findings about agents. Scripts match on them, so they do not change.
const (
	AgentMalformedEntry      = "malformed_entry"
	AgentDuplicateID         = "duplicate_id"
	AgentNameCollision       = "name_collision"
	AgentDanglingManager     = "dangling_manager"
	AgentSelfManager         = "self_manager"
	AgentManagerCycle        = "manager_cycle"
	AgentManagerExited       = "manager_exited"
	AgentMigrationIncomplete = "migration_incomplete"
	AgentStaleRow            = "stale_row"
	AgentStaleRun            = "stale_run"
	AgentUpgradePending      = "schema_upgrade_pending"
	AgentLegacyIgnored       = "legacy_json_ignored"
	AgentSharedSession       = "shared_session"
	AgentOrphan              = "orphan"
	AgentDoubleSuccessor     = "double_successor"
	AgentProvisionalSession  = "provisional_session"
	AgentDanglingPointer     = "dangling_pointer"
	AgentUnknownVersion      = "unknown_version"
	AgentUnreadableState     = "unreadable_state"
	AgentClosedReturned      = "closed_agent_returned"
)

// AgentFinding is something in an agent manager's state that deserves a look.
type AgentFinding struct {
	Code    string       `db:"code" json:"code"`
	Tool    string       `db:"tool" json:"tool,omitempty"`
	Path    string       `db:"path" json:"path,omitempty"`
	Message string       `db:"message" json:"message"`
	About   AgentSubject `db:"about" json:"about"`
}

// AgentSubject says what a finding is about. Each code uses a few of the fields.
type AgentSubject struct {
	ID  string   `json:"id,omitempty"`
	IDs []string `json:"ids,omitempty"`
	// Manager is a name or id that leads nowhere; ManagerID is an agent's.
	Manager           string `json:"manager,omitempty"`
	ManagerID         string `json:"managerId,omitempty"`
	Name              string `json:"name,omitempty"`
	Winner            string `json:"winner,omitempty"`
	ProviderSessionID string `json:"providerSessionId,omitempty"`
	Where             string `json:"where,omitempty"`
	Target            string `json:"target,omitempty"`
	File              string `json:"file,omitempty"`
	Index             *int   `json:"index,omitempty"`
	Version           *int   `json:"version,omitempty"`
	Written           *int   `json:"written,omitempty"`
	Expected          int    `json:"expected,omitempty"`
	Entries           int    `json:"entries,omitempty"`
}
