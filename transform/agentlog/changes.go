package agentlog

import (
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// changes lists what happened to an agent since the last run, and settles its version: one more
// than before if anything did, and never below what its manager and the edits make it.
func (f *follower) changes(before, after *ledger.KnownAgent) (changes []ledger.AgentChange) {
	wasPresent, agent := before != nil && before.IsPresent(), &after.Agent
	switch {
	case wasPresent:
		changes = differences(f.withForgotten(before.Agent, agent), *agent)
		if !after.IsPresent() {
			changes = slices.DeleteFunc(changes, func(c ledger.AgentChange) bool { return c.Type != ledger.AgentExited })
			changes = append(changes, ledger.AgentChange{Type: ledger.AgentDeleted, Reason: after.GoneReason, Agent: *agent})
		}
	case after.IsPresent():
		changes = []ledger.AgentChange{{Type: ledger.AgentCreated, Agent: *agent}}
	}
	if before == nil {
		before = f.before[agent.Predecessor]
	}
	if before != nil {
		agent.Version = max(agent.Version, before.Agent.Version+int64(min(len(changes), 1)))
	}
	for i := range changes {
		change := &changes[i]
		change.AgentID, change.Version = agent.ID, agent.Version
		change.Agent.Version, change.Agent.AgentTimes = agent.Version, agent.AgentTimes
	}
	return changes
}

// withForgotten returns an agent's last state with the ids that forgetting took out of it. Its manager
// names them again at each reading, which is no change.
func (f *follower) withForgotten(last record.Agent, now *record.Agent) record.Agent {
	current := ledger.ReferencesOf(now)
	for i, reference := range ledger.ReferencesOf(&last) {
		id := *current[i]
		if *reference == "" && id != "" && f.tombstones().Names.Cause(tombstone.Name.Hash(id)) != tombstone.Kept {
			*reference = id
		}
	}
	return last
}

// differences leads from one state of an agent to another. Its version and times are no change by
// themselves: managers touch them without anything having happened.
func differences(agent, goal record.Agent) (changes []ledger.AgentChange) {
	step := func(kind string) { changes = append(changes, ledger.AgentChange{Type: kind, Agent: agent}) }
	if agent.ManagerID != goal.ManagerID {
		agent.ManagerID = goal.ManagerID
		step(ledger.AgentReparented)
	}
	switch {
	case goal.Status == record.AgentRunning && (agent.Status != goal.Status || agent.ProviderSessionID != goal.ProviderSessionID):
		agent.Status, agent.ExitReason = goal.Status, ""
		agent.Provider, agent.ProviderSessionID = goal.Provider, goal.ProviderSessionID
		step(ledger.AgentAttached)
	case goal.Status == record.AgentExited && agent.Status != goal.Status:
		agent.Status, agent.ExitReason = goal.Status, goal.ExitReason
		step(ledger.AgentExited)
	}
	if agent.Version, agent.AgentTimes = goal.Version, goal.AgentTimes; agent != goal {
		agent = goal
		step(ledger.AgentUpdated)
	}
	return changes
}

// Replayable is the log with each present agent's last line brought up to its current version
// and times, so that replaying it gives the table in every field. It needs Agents and AgentLog.
func Replayable(r *ledger.Roster) []ledger.AgentChange {
	log, isDone := slices.Clone(r.AgentLog), map[string]bool{}
	for i := range slices.Backward(log) {
		change := &log[i]
		if agent := r.AgentByID(change.AgentID); !isDone[change.AgentID] && agent != nil && agent.Present {
			change.Version, change.Agent.Version, change.Agent.AgentTimes = agent.Version, agent.Version, agent.AgentTimes
		}
		isDone[change.AgentID] = true
	}
	return log
}
