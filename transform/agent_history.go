package transform

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"astore/extract/record"
)

// AgentHistory is what earlier runs saw of agents. Unlike the rest of the ledger it cannot be
// derived from the files that exist, since agent managers keep only the present.
type AgentHistory struct {
	// KnownAgents are sorted by id.
	KnownAgents  []KnownAgent  `table:"internal.known_agents"`
	AgentChanges []AgentChange `table:"agent_changes"`
}

// KnownAgent is an agent that some run has seen.
type KnownAgent struct {
	// Agent is the agent as the log last had it.
	Agent  record.Agent `db:"agent"`
	Source AgentSource  `db:"source"`
	// Sessions are all that it or its predecessors claimed.
	Sessions   []record.SessionClaim `db:"sessions"`
	FirstSeen  record.Time           `db:"first_seen_at"`
	GoneAt     record.Time           `db:"gone_at"`
	GoneReason string                `db:"gone_reason"`
	Successor  string                `db:"successor_id"`
}

// AgentSource is an agent as its manager last had it, and where.
type AgentSource struct {
	Entry record.AgentEntry `json:"entry"`
	Host  string            `json:"host,omitempty"`
	Root  string            `json:"root"`
	Path  string            `json:"path"`
	// IsListed is false once the manager no longer has the agent.
	IsListed bool `json:"listed"`
	// IsHeld means that its file is unreadable just now, so Entry is from an earlier run.
	IsHeld bool `json:"held,omitempty"`
	// LostManager is the id of a manager that is named but is no agent.
	LostManager string `json:"lostManager,omitempty"`
	// IsReassigned means that its manager was set by curation.
	IsReassigned bool `json:"reassigned,omitempty"`
}

func (k *KnownAgent) id() string { return k.Source.Entry.Agent.ID }

func (k *KnownAgent) isPresent() bool { return k.GoneReason == "" }

// lastingKey is the strongest key that is the agent's alone.
func (k *KnownAgent) lastingKey() string {
	if keys := k.Source.Entry.Keys; len(keys) > 0 && !keys[0].IsShared {
		return keys[0].Field + ":" + keys[0].Value
	}
	return ""
}

// follower is the working state of FollowAgents.
type follower struct {
	now           record.Time
	before, after map[string]*KnownAgent
	// listed are the agents that the managers have, sorted by id.
	listed    []*KnownAgent
	graveyard func() *graveyard
}

// FollowAgents compares what the managers and the sidecar say now with the history, and gives the
// new history. It leaves the inventory as it is.
func FollowAgents(inventory *Inventory, now record.Time) AgentHistory {
	f := follower{now: now, before: map[string]*KnownAgent{}, after: map[string]*KnownAgent{}}
	var last AgentChange
	if count := len(inventory.AgentChanges); count > 0 {
		last = inventory.AgentChanges[count-1]
		// Each run has a time of its own in the log, even if the clock is set back.
		f.now = max(now, last.Time+1)
	}
	f.graveyard = sync.OnceValue(func() *graveyard { return newGraveyard(inventory.Tombstones, nil) })
	for i := range inventory.KnownAgents {
		f.before[inventory.KnownAgents[i].id()] = &inventory.KnownAgents[i]
	}
	f.list(readStates(inventory))
	f.retire()
	f.linkSuccessors()
	f.observe(inventory.Processes)
	f.curate(inventory.AgentEdits)
	f.settleManagers()

	history := AgentHistory{AgentChanges: slices.Clone(inventory.AgentChanges)}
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
func (f *follower) list(states []hostedState) {
	var unreadable []hostedState
	for _, state := range states {
		if state.Unreadable {
			unreadable = append(unreadable, state)
		}
		for _, entry := range state.Entries {
			if f.after[entry.Agent.ID] == nil {
				f.admit(AgentSource{Entry: entry, Host: state.host, Root: state.Root, Path: state.Path})
			}
		}
	}
	for id, known := range f.before {
		covers := func(state hostedState) bool { return state.covers(known) }
		if f.after[id] == nil && known.Source.IsListed && slices.ContainsFunc(unreadable, covers) {
			source := known.Source
			source.IsHeld = true
			f.admit(source)
		}
	}
	slices.SortFunc(f.listed, func(a, b *KnownAgent) int { return cmp.Compare(a.id(), b.id()) })
}

func (f *follower) admit(source AgentSource) {
	// A title is shown only while its file and the settings allow, so the history has none.
	source.Entry.Title, source.IsListed, source.LostManager, source.IsReassigned = "", true, "", false
	known := &KnownAgent{Agent: source.Entry.Agent, Source: source, FirstSeen: f.now}
	if before := f.before[known.id()]; before != nil {
		known.FirstSeen = before.FirstSeen
		if before.Agent.Predecessor != "" {
			known.Agent.Predecessor, known.Agent.Evidence = before.Agent.Predecessor, before.Agent.Evidence
		}
		known.inherit(before)
	}
	known.claim(source.Entry.Sessions)
	f.after[known.id()], f.listed = known, append(f.listed, known)
}

// inherit takes over what an agent's file may no longer say.
func (k *KnownAgent) inherit(earlier *KnownAgent) {
	k.claim(earlier.Sessions)
	if entry := &k.Source.Entry; entry.NameUnknown {
		entry.Agent.Name = earlier.Source.Entry.Agent.Name
		k.Agent.Name = entry.Agent.Name
	}
}

func (k *KnownAgent) claim(sessions []record.SessionClaim) {
	for _, session := range sessions {
		if !slices.Contains(k.Sessions, session) {
			k.Sessions = append(k.Sessions, session)
		}
	}
}

var goneReasons = map[string]string{record.KindProcess: GonePruned, record.KindPane: GoneClosed, record.KindSidekick: GoneClosed}

// retire keeps the agents that no manager lists any more.
func (f *follower) retire() {
	for id, before := range f.before {
		if f.after[id] != nil {
			continue
		}
		gone := *before
		gone.Source.IsListed, gone.Source.IsHeld = false, false
		if before.isPresent() {
			gone.GoneAt, gone.GoneReason = f.now, cmp.Or(goneReasons[gone.Agent.Kind], GoneDeleted)
			if gone.GoneReason == GonePruned {
				gone.Agent.Status = record.AgentExited // Only the rows of dead processes are dropped.
			}
		}
		f.after[id] = &gone
	}
}

// observe gives each process its status. That of another machine's stays unknown.
func (f *follower) observe(processes []record.Process) {
	isAlive := probeResults(processes)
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

func probeResults(processes []record.Process) map[record.Key]bool {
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
		case !known.isPresent():
			if manager != nil && manager.Successor != "" {
				agent.ManagerID = f.latest(manager).id()
			}
		case manager != nil && manager.GoneReason == GoneRemoved:
			agent.ManagerID = ""
		case manager != nil && manager.isPresent():
		// A pane's own reader has checked its parent, which may be a row that is no agent.
		case agent.Kind == record.KindManaged || known.Source.IsReassigned:
			known.Source.LostManager, agent.ManagerID = agent.ManagerID, ""
		}
	}
}
