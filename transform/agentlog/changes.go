package agentlog

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// recordChanges returns what happened to an agent since the last run, and sets its version: one more
// than before if anything happened, and never below what its manager and the edits make it.
func (f *follower) recordChanges(before, after *ledger.KnownAgent) []ledger.AgentChange {
	changes := f.changesBetween(before, after)
	agent := &after.Agent
	// A reloaded agent goes on from the version of its predecessor.
	if earlier := cmp.Or(before, f.before[agent.Predecessor]); earlier != nil {
		version := earlier.Agent.Version
		if len(changes) > 0 {
			version++
		}
		agent.Version = max(agent.Version, version)
	}
	for i := range changes {
		changes[i].AgentID = agent.ID
		stamp(&changes[i], agent)
	}
	return changes
}

func (f *follower) changesBetween(before, after *ledger.KnownAgent) []ledger.AgentChange {
	if before == nil || !before.IsPresent() {
		if !after.IsPresent() {
			return nil
		}
		return []ledger.AgentChange{{Type: ledger.AgentCreated, Agent: after.Agent}}
	}
	changes := differences(f.withForgotten(before.Agent, &after.Agent), after.Agent)
	if after.IsPresent() {
		return changes
	}
	exits := sliceutil.Filter(changes, func(c ledger.AgentChange) bool { return c.Type == ledger.AgentExited })
	return append(exits, ledger.AgentChange{Type: ledger.AgentDeleted, Reason: after.GoneReason, Agent: after.Agent})
}

// stamp gives a change the version and the times of an agent.
func stamp(change *ledger.AgentChange, agent *record.Agent) {
	change.Version = agent.Version
	change.Agent.Version = agent.Version
	change.Agent.AgentTimes = agent.AgentTimes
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

// differences returns the changes that lead from one state of an agent to another. Its version and
// times are no change by themselves: managers touch them without anything having happened.
func differences(agent, goal record.Agent) (changes []ledger.AgentChange) {
	log := func(changeType string) { changes = append(changes, ledger.AgentChange{Type: changeType, Agent: agent}) }
	if agent.ManagerID != goal.ManagerID {
		agent.ManagerID = goal.ManagerID
		log(ledger.AgentReparented)
	}
	isNewStatus := agent.Status != goal.Status
	isNewSession := agent.ProviderSessionID != goal.ProviderSessionID
	switch {
	case goal.Status == record.AgentRunning && (isNewStatus || isNewSession):
		agent.Status = goal.Status
		agent.ExitReason = ""
		agent.Provider = goal.Provider
		agent.ProviderSessionID = goal.ProviderSessionID
		log(ledger.AgentAttached)
	case goal.Status == record.AgentExited && isNewStatus:
		agent.Status = goal.Status
		agent.ExitReason = goal.ExitReason
		log(ledger.AgentExited)
	}
	agent.Version = goal.Version
	agent.AgentTimes = goal.AgentTimes
	if agent != goal {
		agent = goal
		log(ledger.AgentUpdated)
	}
	return changes
}

// Replayable returns the log with each present agent's last line brought up to its current version and
// times, so that replaying it restores every field of the table. It reads Agents and AgentLog.
func Replayable(r *ledger.Roster) []ledger.AgentChange {
	log := slices.Clone(r.AgentLog)
	lastChanges := map[string]*ledger.AgentChange{}
	for i := range log {
		lastChanges[log[i].AgentID] = &log[i]
	}
	for id, change := range lastChanges {
		if agent := r.AgentByID(id); agent != nil && agent.Present {
			stamp(change, &agent.Agent)
		}
	}
	return log
}
