// Package agentlog takes the files of agent managers, the curated edits and the history so far, and
// returns the new history: every agent that a run has seen, and a log of what changed. Managers keep
// only the present, so this is the one part of the store that depends on when runs happened.
package agentlog

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// follower is the working state of Follow.
type follower struct {
	now record.Time
	// before and after are the agents of the old history and of the new one, by id.
	before, after map[string]*ledger.KnownAgent
	// listed are the agents that the managers have, sorted by id.
	listed     []*ledger.KnownAgent
	tombstones func() *tombstone.Index
}

// Follow compares what the managers and the sidecar say now with the history, and returns the new
// history. It leaves the inventory as it is.
func Follow(inventory *ledger.Inventory, now record.Time) ledger.AgentHistory {
	f := follower{
		now:        now,
		before:     map[string]*ledger.KnownAgent{},
		after:      map[string]*ledger.KnownAgent{},
		tombstones: sync.OnceValue(func() *tombstone.Index { return tombstone.NewIndex(inventory.Tombstones, nil) }),
	}
	var seq int64
	if last := sliceutil.Last(inventory.AgentChanges); last != nil {
		seq = last.Seq
		// Each run has a time of its own in the log, even if the clock is set back.
		f.now = max(now, last.Time+1)
	}
	for i := range inventory.KnownAgents {
		f.before[inventory.KnownAgents[i].ID()] = &inventory.KnownAgents[i]
	}

	f.addListed(States(inventory))
	f.addUnlisted()
	f.linkSuccessors()
	f.applyProbes(inventory.Processes)
	f.applyEdits(inventory.AgentEdits)
	f.resolveManagers()

	history := ledger.AgentHistory{AgentChanges: slices.Clone(inventory.AgentChanges)}
	for _, id := range slices.Sorted(maps.Keys(f.after)) {
		for _, change := range f.recordChanges(f.before[id], f.after[id]) {
			seq++
			change.Seq = seq
			change.Time = f.now
			history.AgentChanges = append(history.AgentChanges, change)
		}
		history.KnownAgents = append(history.KnownAgents, *f.after[id])
	}
	return history
}

// addListed takes the agents from the files, and from the history where a file is unreadable.
func (f *follower) addListed(states []State) {
	var unreadable []State
	for _, state := range states {
		if state.Unreadable {
			unreadable = append(unreadable, state)
		}
		for _, entry := range state.Entries {
			if f.after[entry.Agent.ID] == nil {
				f.add(ledger.AgentSource{Entry: entry, Host: state.Host, Root: state.Root, Path: state.Path})
			}
		}
	}
	for id, known := range f.before {
		covers := func(state State) bool { return state.Covers(known) }
		if f.after[id] == nil && known.Source.IsListed && slices.ContainsFunc(unreadable, covers) {
			source := known.Source
			source.IsHeld = true
			f.add(source)
		}
	}
	slices.SortFunc(f.listed, func(a, b *ledger.KnownAgent) int { return cmp.Compare(a.ID(), b.ID()) })
}

func (f *follower) add(source ledger.AgentSource) {
	source.IsListed = true
	// A title is shown only while its file and the settings allow, so the history has none.
	source.Entry.Title = ""
	// Later steps work these out anew.
	source.LostManager = ""
	source.IsReassigned = false

	known := &ledger.KnownAgent{Agent: source.Entry.Agent, Source: source, FirstSeen: f.now}
	if before := f.before[known.ID()]; before != nil {
		known.FirstSeen = before.FirstSeen
		if before.Agent.Predecessor != "" {
			known.Agent.Predecessor = before.Agent.Predecessor
			known.Agent.Evidence = before.Agent.Evidence
		}
		inherit(known, before)
	}
	addSessions(known, source.Entry.Sessions)
	f.after[known.ID()] = known
	f.listed = append(f.listed, known)
}

// inherit takes over what an agent's file may no longer say: its earlier sessions, and its name.
func inherit(known, earlier *ledger.KnownAgent) {
	addSessions(known, earlier.Sessions)
	if entry := &known.Source.Entry; entry.NameUnknown {
		entry.Agent.Name = earlier.Source.Entry.Agent.Name
		known.Agent.Name = entry.Agent.Name
	}
}

func addSessions(known *ledger.KnownAgent, claims []record.SessionClaim) {
	for _, claim := range claims {
		if !slices.Contains(known.Sessions, claim) {
			known.Sessions = append(known.Sessions, claim)
		}
	}
}

// goneReason says what it means when a manager no longer lists an agent of a kind.
func goneReason(kind string) string {
	switch kind {
	case record.KindProcess:
		return ledger.GonePruned
	case record.KindPane, record.KindSidekick:
		return ledger.GoneClosed
	}
	return ledger.GoneDeleted
}

// addUnlisted keeps the agents that no manager lists any more, as gone.
func (f *follower) addUnlisted() {
	for id, before := range f.before {
		if f.after[id] != nil {
			continue
		}
		gone := *before
		gone.Source.IsListed = false
		gone.Source.IsHeld = false
		if before.IsPresent() {
			gone.GoneAt = f.now
			gone.GoneReason = goneReason(gone.Agent.Kind)
			// Only the rows of dead processes are pruned.
			if gone.GoneReason == ledger.GonePruned {
				gone.Agent.Status = record.AgentExited
			}
		}
		f.after[id] = &gone
	}
}

// applyProbes gives each process its status. That of another machine's process stays unknown.
func (f *follower) applyProbes(processes []record.Process) {
	isAlive := ProbeResults(processes)
	for _, known := range f.listed {
		alive, isProbed := isAlive[known.Agent.ProcessKey()]
		if known.Agent.Kind != record.KindProcess || known.Source.Host != "" || !isProbed {
			continue
		}
		if alive {
			known.Agent.Status = record.AgentRunning
		} else {
			known.Agent.Status = record.AgentExited
		}
	}
}

// ProbeResults returns whether each process that was probed is alive, by its key.
func ProbeResults(processes []record.Process) map[record.Key]bool {
	isAlive := make(map[record.Key]bool, len(processes))
	for _, process := range processes {
		isAlive[process.Key] = process.Alive
	}
	return isAlive
}

// resolveManagers makes a root of each agent whose manager is gone or never existed.
func (f *follower) resolveManagers() {
	for _, known := range f.after {
		if known.Agent.ManagerID != "" {
			f.resolveManager(known)
		}
	}
}

func (f *follower) resolveManager(known *ledger.KnownAgent) {
	agent := &known.Agent
	manager := f.after[agent.ManagerID]
	if !known.IsPresent() {
		// The former reports of a reloaded manager go to its successor, with the rest of its history.
		if manager != nil {
			agent.ManagerID = f.latest(manager).ID()
		}
		return
	}
	if manager != nil && manager.IsPresent() {
		return
	}
	if manager != nil && manager.GoneReason == ledger.GoneRemoved {
		agent.ManagerID = ""
		return
	}
	// A pane's own reader has checked its parent, which may be a row that is no agent.
	if agent.Kind == record.KindManaged || known.Source.IsReassigned {
		known.Source.LostManager = agent.ManagerID
		agent.ManagerID = ""
	}
}
