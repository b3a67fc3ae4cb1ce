package transform

import "astore/extract/record"

// AgentHistory is what earlier runs saw of agents.
type AgentHistory struct {
	AgentChanges []AgentChange `table:"agent_changes"`
}

// AgentChange is one line of the log.
type AgentChange struct {
	// Seq counts from 1. The changes that one run saw share their Time.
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
