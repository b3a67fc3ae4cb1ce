package agents

import (
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// AuditHierarchy returns the loops among agents, and the running agents whose manager has exited.
func AuditHierarchy(agents []ledger.Agent) (findings []record.AgentFinding) {
	byID := make(map[string]*ledger.Agent, len(agents))
	for i := range agents {
		byID[agents[i].ID] = &agents[i]
	}
	for node := range Walk(Tree(agents)) {
		if len(node.Loop) > 0 {
			findings = append(findings, loopFinding(node, byID))
		}
		manager := byID[node.ManagerID]
		if manager != nil && manager.Status == record.AgentExited && node.Status == record.AgentRunning {
			about := record.AgentSubject{ID: node.ID, ManagerID: manager.ID}
			findings = append(findings, findingOf(node.Agent, record.AgentManagerExited, about,
				"%s is running, but its manager %s has exited", node.Label(), manager.Label()))
		}
	}
	return findings
}

func loopFinding(node *Node, byID map[string]*ledger.Agent) record.AgentFinding {
	about := record.AgentSubject{IDs: node.Loop}
	if len(node.Loop) == 1 {
		return findingOf(node.Agent, record.AgentSelfManager, about, "%s is its own manager", node.Label())
	}
	var labels []string
	for _, id := range node.Loop {
		labels = append(labels, byID[id].Label())
	}
	return findingOf(node.Agent, record.AgentManagerCycle, about, "these manage each other in a loop: %s", strings.Join(labels, ", "))
}
