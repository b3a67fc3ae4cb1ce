package agentlog

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
)

// follower is the working state of FollowAgents.
type follower struct {
	now           record.Time
	before, after map[string]*ledger.KnownAgent
	// listed are the agents that the managers have, sorted by id.
	listed     []*ledger.KnownAgent
	tombstones func() *tombstone.Index
}

// Follow compares what the managers and the sidecar say now with the history, and gives the
// new history. It leaves the inventory as it is.
func Follow(inventory *ledger.Inventory, now record.Time) ledger.AgentHistory {
	f := follower{now: now, before: map[string]*ledger.KnownAgent{}, after: map[string]*ledger.KnownAgent{}}
	var last ledger.AgentChange
	if count := len(inventory.AgentChanges); count > 0 {
		last = inventory.AgentChanges[count-1]
		// Each run has a time of its own in the log, even if the clock is set back.
		f.now = max(now, last.Time+1)
	}
	f.tombstones = sync.OnceValue(func() *tombstone.Index { return tombstone.NewIndex(inventory.Tombstones, nil) })
	for i := range inventory.KnownAgents {
		f.before[inventory.KnownAgents[i].ID()] = &inventory.KnownAgents[i]
	}
	f.list(States(inventory))
	f.retire()
	f.linkSuccessors()
	f.observe(inventory.Processes)
	f.curate(inventory.AgentEdits)
	f.settleManagers()

	history := ledger.AgentHistory{AgentChanges: slices.Clone(inventory.AgentChanges)}
	for _, id := range slices.Sorted(maps.Keys(f.after)) {
		for _, change := range f.changes(f.before[id], f.after[id]) {
			last.Seq++
			change.Seq, change.Time = last.Seq, f.now
			history.AgentChanges = append(history.AgentChanges, change)
		}
		history.KnownAgents = append(history.KnownAgents, *f.after[id])
	}
	return history
}

// list takes the agents from the files, and from the history where a file is unreadable.
func (f *follower) list(states []State) {
	var unreadable []State
	for _, state := range states {
		if state.Unreadable {
			unreadable = append(unreadable, state)
		}
		for _, entry := range state.Entries {
			if f.after[entry.Agent.ID] == nil {
				f.admit(ledger.AgentSource{Entry: entry, Host: state.Host, Root: state.Root, Path: state.Path})
			}
		}
	}
	for id, known := range f.before {
		covers := func(state State) bool { return state.Covers(known) }
		if f.after[id] == nil && known.Source.IsListed && slices.ContainsFunc(unreadable, covers) {
			source := known.Source
			source.IsHeld = true
			f.admit(source)
		}
	}
	slices.SortFunc(f.listed, func(a, b *ledger.KnownAgent) int { return cmp.Compare(a.ID(), b.ID()) })
}

func (f *follower) admit(source ledger.AgentSource) {
	// A title is shown only while its file and the settings allow, so the history has none.
	source.Entry.Title, source.IsListed, source.LostManager, source.IsReassigned = "", true, "", false
	known := &ledger.KnownAgent{Agent: source.Entry.Agent, Source: source, FirstSeen: f.now}
	if before := f.before[known.ID()]; before != nil {
		known.FirstSeen = before.FirstSeen
		if before.Agent.Predecessor != "" {
			known.Agent.Predecessor, known.Agent.Evidence = before.Agent.Predecessor, before.Agent.Evidence
		}
		inherit(known, before)
	}
	claim(known, source.Entry.Sessions)
	f.after[known.ID()], f.listed = known, append(f.listed, known)
}

// inherit takes over what an agent's file may no longer say.
func inherit(k *ledger.KnownAgent, earlier *ledger.KnownAgent) {
	claim(k, earlier.Sessions)
	if entry := &k.Source.Entry; entry.NameUnknown {
		entry.Agent.Name = earlier.Source.Entry.Agent.Name
		k.Agent.Name = entry.Agent.Name
	}
}

func claim(k *ledger.KnownAgent, sessions []record.SessionClaim) {
	for _, session := range sessions {
		if !slices.Contains(k.Sessions, session) {
			k.Sessions = append(k.Sessions, session)
		}
	}
}

var goneReasons = map[string]string{record.KindProcess: ledger.GonePruned, record.KindPane: ledger.GoneClosed, record.KindSidekick: ledger.GoneClosed}

// retire keeps the agents that no manager lists any more.
func (f *follower) retire() {
	for id, before := range f.before {
		if f.after[id] != nil {
			continue
		}
		gone := *before
		gone.Source.IsListed, gone.Source.IsHeld = false, false
		if before.IsPresent() {
			gone.GoneAt, gone.GoneReason = f.now, cmp.Or(goneReasons[gone.Agent.Kind], ledger.GoneDeleted)
			if gone.GoneReason == ledger.GonePruned {
				gone.Agent.Status = record.AgentExited // Only the rows of dead processes are dropped.
			}
		}
		f.after[id] = &gone
	}
}

// observe returns each process its status. That of another machine's stays unknown.
func (f *follower) observe(processes []record.Process) {
	isAlive := ProbeResults(processes)
	for _, known := range f.listed {
		alive, isProbed := isAlive[known.Agent.ProcessKey()]
		if known.Agent.Kind != record.KindProcess || known.Source.Host != "" || !isProbed {
			continue
		}
		if known.Agent.Status = record.AgentExited; alive {
			known.Agent.Status = record.AgentRunning
		}
	}
}

func ProbeResults(processes []record.Process) map[record.Key]bool {
	isAlive := make(map[record.Key]bool, len(processes))
	for _, process := range processes {
		isAlive[process.Key] = process.Alive
	}
	return isAlive
}

// settleManagers makes a root of each agent whose manager is gone, or never was. The reports that
// a reloaded manager once had go with its history to its successor.
func (f *follower) settleManagers() {
	for _, known := range f.after {
		agent := &known.Agent
		manager := f.after[agent.ManagerID]
		switch {
		case agent.ManagerID == "":
		case !known.IsPresent():
			if manager != nil && manager.Successor != "" {
				agent.ManagerID = f.latest(manager).ID()
			}
		case manager != nil && manager.GoneReason == ledger.GoneRemoved:
			agent.ManagerID = ""
		case manager != nil && manager.IsPresent():
		// A pane's own reader has checked its parent, which may be a row that is no agent.
		case agent.Kind == record.KindManaged || known.Source.IsReassigned:
			known.Source.LostManager, agent.ManagerID = agent.ManagerID, ""
		}
	}
}
