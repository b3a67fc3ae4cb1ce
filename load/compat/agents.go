package compat

import (
	"astore/extract/record"
	"astore/transform"
)

// agent is an agent of an agent manager. Only the graph has these.
type agent struct {
	ID                string      `json:"id"`
	Tool              string      `json:"tool"`
	Kind              string      `json:"kind"`
	Name              string      `json:"name"`
	Label             string      `json:"label"`
	ManagerID         string      `json:"managerId"`
	Status            string      `json:"status"`
	Provider          string      `json:"provider"`
	ProviderSessionID string      `json:"providerSessionId"`
	Cwd               string      `json:"cwd"`
	Host              string      `json:"host"`
	Present           bool        `json:"present"`
	PredecessorID     string      `json:"predecessorId"`
	SuccessorID       string      `json:"successorId"`
	CreatedAt         record.Time `json:"createdAt"`
	ExitedAt          record.Time `json:"exitedAt"`
}

func (l *layout) agents() []agent {
	return mapped(l.Ledger.Agents, func(a *transform.Agent) agent {
		return agent{
			a.ID, a.Tool, a.Kind, a.Name, a.Label(), a.ManagerID, a.Status, a.Provider, a.ProviderSessionID, a.Folder, a.Host, a.Present,
			a.Predecessor, a.Successor, a.Created, a.Exited,
		}
	})
}

// agentSession links an agent to a session that it ran.
type agentSession struct {
	ID        string `json:"id"`
	AgentID   string `json:"agentId"`
	SessionID string `json:"sessionId"`
	Relation  string `json:"relation"`
	Counted   bool   `json:"counted"`
}

func (l *layout) agentSessions() []agentSession {
	return mapped(l.Ledger.AgentSessions, func(link *transform.AgentSession) agentSession {
		return agentSession{
			record.PublicID("agent_session", link.AgentID, link.SessionID), link.AgentID, l.best[link.SessionID].alias, link.Relation, link.Counted,
		}
	})
}
