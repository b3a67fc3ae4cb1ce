package agents

import (
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// AuditHierarchy finds the loops among agents, and the running ones whose manager has exited.
func AuditHierarchy(agents []ledger.Agent) (findings []record.AgentFinding) {
	byID := make(map[string]*ledger.Agent, len(agents))
	for i := range agents {
		byID[agents[i].ID] = &agents[i]
	}
	for node := range Walk(Tree(agents)) {
		if about := (record.AgentSubject{IDs: node.Loop}); len(node.Loop) == 1 {
			findings = append(findings, FindingOf(node.Agent, record.AgentSelfManager, about, "%s is its own manager", node.Label()))
		} else if len(node.Loop) > 1 {
			labels := LabelsOf(node.Loop, func(id string) *ledger.Agent { return byID[id] })
			findings = append(findings, FindingOf(node.Agent, record.AgentManagerCycle, about, "these manage each other in a loop: %s", labels))
		}
		if manager := byID[node.ManagerID]; manager != nil && manager.Status == record.AgentExited && node.Status == record.AgentRunning {
			findings = append(findings, FindingOf(node.Agent, record.AgentManagerExited, record.AgentSubject{ID: node.ID, ManagerID: manager.ID},
				"%s is running, but its manager %s has exited", node.Label(), manager.Label()))
		}
	}
	return findings
}

func LabelsOf(ids []string, find func(id string) *ledger.Agent) string {
	labels := make([]string, len(ids))
	for i, id := range ids {
		labels[i] = find(id).Label()
	}
	return strings.Join(labels, ", ")
}

func FindingOf(agent *ledger.Agent, code string, about record.AgentSubject, format string, args ...any) record.AgentFinding {
	return record.AgentFinding{Code: code, Tool: agent.Tool, Path: agent.Path, Message: fmt.Sprintf(format, args...), About: about}
}
