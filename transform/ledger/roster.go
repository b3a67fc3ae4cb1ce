package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// Roster is the agents of all agent managers.
type Roster struct {
	// Agents are sorted by id. They include those that are no longer Present.
	Agents []Agent `table:"agents"`
	// AgentSessions are sorted by agent, then by session.
	AgentSessions []AgentSession        `table:"agent_sessions"`
	AgentFindings []record.AgentFinding `table:"agent_findings"`
	// AgentLog is the log of changes, oldest first.
	AgentLog []AgentChange `table:"agent_changes,recorded"`
}

// Why an agent is no longer present.
const (
	GoneDeleted  = "deleted"
	GonePruned   = "pruned"
	GoneClosed   = "closed"
	GoneReloaded = "reloaded"
	GoneRemoved  = "removed"
)

// Agent is an agent as its manager last described it, with the curated edits applied.
type Agent struct {
	record.Agent
	Title string `db:"title"`
	Host  string `db:"host"`
	// Path is the manager's file that holds it, or last did.
	Path string `db:"path"`
	// LastingKey outlasts a reload. Most agents have none, and need none.
	LastingKey string      `db:"lasting_key"`
	FirstSeen  record.Time `db:"first_seen_at"`
	// Present is false once it is gone; GoneReason then says why, and Successor what replaced it.
	Present    bool        `db:"present"`
	GoneAt     record.Time `db:"gone_at"`
	GoneReason string      `db:"gone_reason"`
	Successor  string      `db:"successor_id"`
}

// Label is what to call the agent in front of people.
func (a *Agent) Label() string { return cmp.Or(a.Name, a.Title, a.ToolID, a.ID) }

// IsLive reports whether the agent is present and not known to have exited.
func (a *Agent) IsLive() bool { return a.Present && a.Status != record.AgentExited }

// How an agent is linked to a session.
const (
	LinkCurrent     = "current"
	LinkEarlier     = "earlier"
	LinkProvisional = "provisional"
	LinkSubagent    = "subagent"
)

// AgentSession links an agent to a session that it ran.
type AgentSession struct {
	AgentID   string `db:"agent_id"`
	SessionID string `db:"session_id"`
	Relation  string `db:"relation"`
	// Counted marks the one link of a session under which its time and tokens count.
	Counted bool `db:"counted"`
}

// PresentAgents lists the agents that are not gone.
func (r *Roster) PresentAgents() []Agent {
	return sliceutil.Filter(r.Agents, func(a Agent) bool { return a.Present })
}

// AgentByID finds an agent, present or not, or returns nil.
func (r *Roster) AgentByID(id string) *Agent {
	at, found := slices.BinarySearchFunc(r.Agents, id, func(a Agent, id string) int { return cmp.Compare(a.ID, id) })
	if !found {
		return nil
	}
	return &r.Agents[at]
}

// AgentsWhere returns the agents that pass a test.
func (r *Roster) AgentsWhere(wanted func(*Agent) bool) (agents []*Agent) {
	for i := range r.Agents {
		if wanted(&r.Agents[i]) {
			agents = append(agents, &r.Agents[i])
		}
	}
	return agents
}

// ReportsOf lists the present agents whose manager this is, itself excepted.
func (r *Roster) ReportsOf(manager *Agent) []*Agent {
	return r.AgentsWhere(func(a *Agent) bool { return a.Present && a.ManagerID == manager.ID && a.ID != manager.ID })
}

// Describe returns the label together with the id.
func (a *Agent) Describe() string {
	if a.Label() == a.ID {
		return a.ID
	}
	return fmt.Sprintf("%s (%s)", a.Label(), a.ID)
}

// CheckVersion refuses an edit that was meant for another version of the agent.
func (a *Agent) CheckVersion(expected int64) error {
	if a.Version != expected {
		return fmt.Errorf("%s is at version %d, not %d", a.Describe(), a.Version, expected)
	}
	return nil
}
