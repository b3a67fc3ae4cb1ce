package ledger

import "astore/extract/record"

// AgentHistory is what earlier runs saw of agents. Unlike the rest of the ledger it cannot be
// derived from the files that exist, since agent managers keep only the present.
type AgentHistory struct {
	// KnownAgents are sorted by id.
	KnownAgents  []KnownAgent  `table:"internal.known_agents"`
	AgentChanges []AgentChange `table:"agent_changes"`
}

// KnownAgent is an agent that some run has seen.
type KnownAgent struct {
	// Agent is the agent as the log last had it.
	Agent  record.Agent `db:"agent"`
	Source AgentSource  `db:"source"`
	// Sessions are all that it or its predecessors claimed.
	Sessions   []record.SessionClaim `db:"sessions"`
	FirstSeen  record.Time           `db:"first_seen_at"`
	GoneAt     record.Time           `db:"gone_at"`
	GoneReason string                `db:"gone_reason"`
	Successor  string                `db:"successor_id"`
}

// AgentSource is an agent as its manager last had it, and where.
type AgentSource struct {
	Entry record.AgentEntry `json:"entry"`
	Host  string            `json:"host,omitempty"`
	Root  string            `json:"root"`
	Path  string            `json:"path"`
	// IsListed is false once the manager no longer has the agent.
	IsListed bool `json:"listed"`
	// IsHeld means that its file is unreadable just now, so Entry is from an earlier run.
	IsHeld bool `json:"held,omitempty"`
	// LostManager is the id of a manager that is named but is no agent.
	LostManager string `json:"lostManager,omitempty"`
	// IsReassigned means that its manager was set by curation.
	IsReassigned bool `json:"reassigned,omitempty"`
}

// ID returns the agent's id.
func (k *KnownAgent) ID() string { return k.Source.Entry.Agent.ID }

// IsPresent reports whether the agent is not gone.
func (k *KnownAgent) IsPresent() bool { return k.GoneReason == "" }

// LastingKey returns the strongest key that is the agent's alone, or "".
func (k *KnownAgent) LastingKey() string {
	if keys := k.Source.Entry.Keys; len(keys) > 0 && !keys[0].IsShared {
		return keys[0].Field + ":" + keys[0].Value
	}
	return ""
}

// The types of change.
const (
	AgentCreated    = "agent.created"
	AgentUpdated    = "agent.updated"
	AgentReparented = "agent.reparented"
	AgentAttached   = "agent.attached"
	AgentExited     = "agent.exited"
	AgentDeleted    = "agent.deleted"
)

// AgentChange is one line of the log.
type AgentChange struct {
	// Seq rises from 1. The changes that one run saw share their Time, and no others do.
	Seq     int64       `db:"seq"`
	Time    record.Time `db:"time"`
	Type    string      `db:"type"`
	AgentID string      `db:"agent_id"`
	Version int64       `db:"version"`
	// Reason is why a deleted agent is gone.
	Reason string `db:"reason"`
	// Agent is the agent after the change.
	Agent record.Agent `db:"agent"`
}

// ReferencesOf returns the fields in which an agent names a session or another agent. Forgetting
// empties them when what they name is gone.
func ReferencesOf(agent *record.Agent) []*string {
	return []*string{&agent.ProviderSessionID, &agent.ProviderThreadID, &agent.ManagerID, &agent.Predecessor}
}
