package compat

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// agentRow is an agent of an agent manager. Only the graph export has these.
type agentRow struct {
	ID                string       `json:"id"`
	Tool              string       `json:"tool"`
	Kind              optionalText `json:"kind,omitempty"`
	Name              optionalText `json:"name,omitempty"`
	Label             string       `json:"label"`
	ManagerID         optionalText `json:"managerId,omitempty"`
	Status            optionalText `json:"status,omitempty"`
	Provider          optionalText `json:"provider,omitempty"`
	ProviderSessionID optionalText `json:"providerSessionId,omitempty"`
	Cwd               optionalText `json:"cwd,omitempty"`
	Host              optionalText `json:"host,omitempty"`
	Present           bool         `json:"present"`
	PredecessorID     optionalText `json:"predecessorId,omitempty"`
	SuccessorID       optionalText `json:"successorId,omitempty"`
	CreatedAt         optionalTime `json:"createdAt,omitempty"`
	ExitedAt          optionalTime `json:"exitedAt,omitempty"`
}

func (b builder) agents() []agentRow {
	return mapSlice(b.Ledger.Agents, func(agent *ledger.Agent) agentRow {
		return agentRow{
			ID:                agent.ID,
			Tool:              agent.Tool,
			Kind:              b.text(agent.Kind),
			Name:              b.text(agent.Name),
			Label:             agent.Label(),
			ManagerID:         b.text(agent.ManagerID),
			Status:            b.text(agent.Status),
			Provider:          b.text(agent.Provider),
			ProviderSessionID: b.text(agent.ProviderSessionID),
			Cwd:               b.text(agent.Folder),
			Host:              b.text(agent.Host),
			Present:           agent.Present,
			PredecessorID:     b.text(agent.Predecessor),
			SuccessorID:       b.text(agent.Successor),
			CreatedAt:         b.time(agent.Created),
			ExitedAt:          b.time(agent.Exited),
		}
	})
}

// agentSessionRow links an agent to a session that it ran.
type agentSessionRow struct {
	ID        string `json:"id"`
	AgentID   string `json:"agentId"`
	SessionID string `json:"sessionId"`
	Relation  string `json:"relation"`
	Counted   bool   `json:"counted"`
}

func (b builder) agentSessions() []agentSessionRow {
	return mapSlice(b.Ledger.AgentSessions, func(link *ledger.AgentSession) agentSessionRow {
		return agentSessionRow{
			ID:        record.PublicID("agent_session", link.AgentID, link.SessionID),
			AgentID:   link.AgentID,
			SessionID: b.primary[link.SessionID].alias,
			Relation:  link.Relation,
			Counted:   link.Counted,
		}
	})
}
