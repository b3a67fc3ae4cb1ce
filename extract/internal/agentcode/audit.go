package agentcode

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/internal/agentfile"
	"astore/extract/record"
)

// provisionalSource is the one way of learning a session id that proves no transcript.
const provisionalSource = "proxy-header"

type auditor struct {
	// names is nil when they could not be read.
	names    map[string]string
	owned    []row
	isOwned  map[string]bool
	isPinned map[string]bool
	findings []record.AgentFinding
}

// audit returns the agents of a workspace, which are its owned rows, and what is amiss in it.
func audit(f file, names map[string]string) (entries []record.AgentEntry, findings []record.AgentFinding) {
	a := auditor{names: names, isOwned: map[string]bool{}, isPinned: map[string]bool{}}
	var unowned []string
	for _, w := range f.windows {
		unowned = append(unowned, a.claimRows(w)...)
	}
	panes := len(a.owned)
	for _, sidekick := range f.sidekicks {
		if !a.isOwned[sidekick.id] {
			a.own(sidekick, "")
		}
	}
	for _, id := range a.unownedAmong(unowned) {
		a.find(record.AgentOrphan, "row "+id+" belongs to no project, so Agent Code will drop it", record.AgentSubject{ID: id})
	}
	for _, w := range f.windows {
		a.checkPointers(w)
	}
	for i, r := range a.owned {
		if r.kind == "terminal" || r.kind == "extension-view" {
			continue
		}
		entry := a.entry(&r)
		if i >= panes {
			entry.Agent.Kind = record.KindSidekick
		}
		entries = append(entries, entry)
	}
	return entries, a.findings
}

func (a *auditor) find(code, message string, about record.AgentSubject) {
	a.findings = append(a.findings, agentfile.Finding(code, message, about))
}

func (a *auditor) own(r row, project string) {
	switch {
	case r.id == "":
		a.find(record.AgentMalformedEntry, "a row has an empty id, so it is no agent", record.AgentSubject{})
	case a.isOwned[r.id]:
		a.find(record.AgentDuplicateID, "row "+r.id+" is there twice; the first counts", record.AgentSubject{ID: r.id})
	default:
		r.project = project
		a.isOwned[r.id], a.owned = true, append(a.owned, r)
	}
}

// claimRows notes the rows that a window owns, and gives the ids of its others.
func (a *auditor) claimRows(w *window) (unowned []string) {
	oldOwners := w.oldOwners()
	for _, r := range w.rows {
		if r.project != "" && slices.Contains(w.projects, r.project) {
			a.own(r, r.project)
		} else if tab, isHeld := oldOwners[r.id]; isHeld {
			a.own(r, tab)
		} else {
			unowned = append(unowned, r.id)
		}
	}
	for _, held := range w.buried {
		if held.row != nil && !a.isOwned[held.id] {
			held.row.id = held.id
			a.own(*held.row, oldOwners[held.id])
		}
	}
	return unowned
}

// oldOwners returns the project of each row that a leaf, a detached record or a buried one holds.
func (w *window) oldOwners() map[string]string {
	// A tab became the project of the same id.
	existing := slices.Concat(w.projects, w.tabs)
	active := ""
	for _, id := range slices.Concat([]string{w.activeProject, w.activeTab}, existing) {
		if active == "" && slices.Contains(existing, id) {
			active = id
		}
	}
	owners := map[string]string{}
	hold := func(id, project string) {
		if _, isHeld := owners[id]; !isHeld {
			owners[id] = project
		}
	}
	for _, held := range w.leaves {
		hold(held.id, held.tab)
	}
	for _, held := range w.detached {
		if slices.Contains(existing, held.tab) {
			hold(held.id, held.tab)
		}
	}
	for _, held := range w.buried {
		if slices.Contains(existing, held.tab) {
			hold(held.id, held.tab)
		}
		hold(held.id, active)
	}
	return owners
}

func (a *auditor) unownedAmong(ids []string) []string {
	unowned := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" || a.isOwned[id] })
	slices.Sort(unowned)
	return slices.Compact(unowned)
}

func (a *auditor) checkPointers(w *window) {
	check := func(where string, targets []string) {
		for _, target := range a.unownedAmong(targets) {
			a.find(record.AgentDanglingPointer, fmt.Sprintf("a %s still names the agent %s, which is in no window", where, target),
				record.AgentSubject{Where: where, Target: target})
		}
	}
	var leaves []string
	for _, held := range w.leaves {
		leaves = append(leaves, held.id)
	}
	check("lane", w.lanes)
	check("pin", w.pins)
	check("draft", w.drafts)
	check("leaf", leaves)
	for _, id := range w.pins {
		a.isPinned[id] = true
	}
}

func (a *auditor) entry(r *row) record.AgentEntry {
	agent := record.Agent{
		ID: r.id, Kind: record.KindPane, Status: record.AgentUnknown, Pinned: a.isPinned[r.id],
		Provider: cmp.Or(r.kind, "claude"), ProviderSessionID: r.session, Folder: r.cwd,
		Provisional: r.session != "" && r.sessionSource == provisionalSource,
		Details:     record.AgentDetails{ProjectID: r.project, Runtime: r.runtime},
		AgentTimes:  record.AgentTimes{Created: r.joined, Updated: r.lastActive},
	}
	if r.nameID != "" {
		agent.Name = a.names[r.nameID]
	}
	// A name's key begins as the row's own id, so another one is the id that the agent first had.
	if r.nameID != "" && r.nameID != r.id && !a.isOwned[r.nameID] {
		agent.Predecessor, agent.Evidence = r.nameID, "agentNameId"
	}
	if parent := cmp.Or(r.orchestrationParent, r.linkedParent); a.isOwned[parent] {
		agent.ManagerID = parent
	} else if parent != "" {
		a.find(record.AgentDanglingManager, fmt.Sprintf("%s reports to %s, which is in no window", cmp.Or(agent.Name, r.id), parent),
			record.AgentSubject{ID: r.id, Manager: parent})
	}
	keys := []record.LastingKey{{Rank: 0, Field: "tldrIdentity", Value: r.identity}, {Rank: 1, Field: "agentNameId", Value: r.nameID}}
	if r.session != "" && !agent.Provisional {
		keys = append(keys, record.LastingKey{Rank: 2, Field: "providerSessionId", Value: agent.Provider + " " + r.session, IsShared: true})
	}
	return record.AgentEntry{
		Agent: agent, Title: r.title, NameUnknown: a.names == nil, Sessions: agentfile.Claims(&agent),
		Keys: slices.DeleteFunc(keys, func(key record.LastingKey) bool { return key.Value == "" }),
	}
}
