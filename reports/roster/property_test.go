package roster

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/agentlog"
	"astore/transform/agents"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// history is a store in memory, whose agents a property test changes between runs.
type history struct {
	facts  ledger.Facts
	ledger *ledger.Ledger
	runs   record.Time
}

var (
	agentIDs   = []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	agentNames = []string{"lead", "Lead", "qa", "docs", ""}
)

// drawEntry makes agents of both sorts: those with lasting ids, and panes that reloads replace.
func drawEntry(t *rapid.T, id string) record.AgentEntry {
	entry := record.AgentEntry{Agent: record.Agent{
		ID: id, Tool: "tool", Kind: record.KindManaged, Name: rapid.SampledFrom(agentNames).Draw(t, "name"),
		ManagerID:         rapid.SampledFrom(append([]string{"", "nobody"}, agentIDs...)).Draw(t, "manager"),
		Status:            rapid.SampledFrom([]string{record.AgentRunning, record.AgentExited, record.AgentUnknown}).Draw(t, "status"),
		ProviderSessionID: rapid.SampledFrom([]string{"", "s1", "s2"}).Draw(t, "session"),
		Version:           rapid.Int64Range(0, 4).Draw(t, "version"),
		AgentTimes:        record.AgentTimes{Updated: record.Time(rapid.Int64Range(0, 3).Draw(t, "updated"))},
	}}
	if entry.Agent.Status == record.AgentExited {
		entry.Agent.ExitReason = rapid.SampledFrom([]string{"", "crashed", "user_killed"}).Draw(t, "reason")
	}
	if id > "d" {
		entry.Keys = []record.LastingKey{{Field: "identity", Value: rapid.SampledFrom([]string{"x", "y"}).Draw(t, "identity")}}
	}
	return entry
}

func (h *history) run() {
	h.runs++
	h.facts.AgentHistory = agentlog.Follow(&h.facts.Inventory, h.runs)
	h.ledger = transform.Derive(&h.facts, transform.Options{Host: "box"})
}

// rewrite lets the manager change its file: most agents stay, some are only touched.
func (h *history) rewrite(t *rapid.T) {
	state := record.AgentState{Root: "root", Unreadable: rapid.IntRange(0, 7).Draw(t, "damage") == 7}
	for _, id := range agentIDs {
		known := slices.IndexFunc(h.facts.KnownAgents, func(k ledger.KnownAgent) bool { return k.Agent.ID == id && k.Source.IsListed })
		switch fate := rapid.IntRange(0, 4).Draw(t, "fate"); {
		case state.Unreadable || fate == 4:
		case known < 0 || fate == 3:
			state.Entries = append(state.Entries, drawEntry(t, id))
		default:
			entry := h.facts.KnownAgents[known].Source.Entry
			entry.Agent.Version += int64(fate / 2)
			entry.Agent.Updated += record.Time(fate / 2)
			state.Entries = append(state.Entries, entry)
		}
	}
	h.facts.AgentStates = []record.AgentState{state}
	h.run()
}

// curate tries an edit, which may be refused, and gives its action.
func (h *history) curate(t *rapid.T) string {
	roster := &h.ledger.Roster
	agent := roster.AgentByID(rapid.SampledFrom(agentIDs).Draw(t, "agent"))
	other := roster.AgentByID(rapid.SampledFrom(agentIDs).Draw(t, "other"))
	if agent == nil {
		return ""
	}
	var edits []record.AgentEdit
	action := rapid.SampledFrom([]string{record.EditRename, record.EditSetManager, record.EditPin, record.EditRemove}).Draw(t, "action")
	switch action {
	case record.EditRename:
		edits, _ = agents.Rename(roster, agent, rapid.SampledFrom(agentNames[:4]).Draw(t, "new name"))
	case record.EditSetManager:
		edits, _ = agents.SetManager(roster, agent, other)
	case record.EditPin:
		edits, _ = agents.Pin(agent, !agent.Pinned)
	default:
		edits, _ = agents.Remove(roster, agent, other, rapid.Bool().Draw(t, "force"))
	}
	for _, edit := range edits {
		edit.Line = int32(len(h.facts.AgentEdits) + 1)
		h.facts.AgentEdits = append(h.facts.AgentEdits, edit)
	}
	h.run()
	return action
}

func drawHistory(t *rapid.T) *history {
	h := &history{}
	h.rewrite(t)
	for range rapid.IntRange(0, 8).Draw(t, "steps") {
		if rapid.Bool().Draw(t, "is edit") {
			h.curate(t)
		} else {
			h.rewrite(t)
		}
	}
	return h
}

func (h *history) managers() map[string]string {
	managers := map[string]string{}
	for _, agent := range h.ledger.PresentAgents() {
		managers[agent.ID] = agent.ManagerID
	}
	return managers
}

// inLoops lists the agents that are their own manager's manager, at any remove.
func inLoops(managers map[string]string) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(managers)) {
		for above, steps := managers[id], 0; above != "" && steps < len(managers); above, steps = managers[above], steps+1 {
			if above == id {
				ids = append(ids, id)
				break
			}
		}
	}
	return ids
}

// checkSeeded tries the same cases each time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func agree[T any](t *rapid.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.AllowUnexported(Record{})); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func TestAgentTreeAndListCannotDisagree(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		h, choice := drawHistory(t), Filter{All: rapid.Bool().Draw(t, "all")}
		if rapid.Bool().Draw(t, "only running") {
			choice.Statuses = []string{record.AgentRunning}
		}
		listed, managers := map[string]Row{}, map[string]string{}
		for _, row := range NewList(h.ledger, &h.ledger.Roster, totals.Query{}, choice).Agents {
			listed[row.ID], managers[row.ID] = row, string(row.ManagerID)
		}
		choice.Tree = true
		answer, drawn, looped := NewList(h.ledger, &h.ledger.Roster, totals.Query{}, choice), map[string]Row{}, []string(nil)
		var visit func(branches []Branch, parent string)
		visit = func(branches []Branch, parent string) {
			for _, branch := range branches {
				if _, isTwice := drawn[branch.ID]; isTwice {
					t.Fatalf("%s is drawn twice", branch.ID)
				}
				drawn[branch.ID], looped = branch.Row, append(looped, branch.Loop...)
				if _, isShown := listed[string(branch.ManagerID)]; parent != "" || isShown && len(branch.Loop) == 0 {
					agree(t, "the parent of "+branch.ID, parent, string(branch.ManagerID))
				}
				visit(branch.Children, branch.ID)
			}
		}
		visit(*answer.Tree, "")
		agree(t, "the tree's agents", drawn, listed)
		agree(t, "the lines of the tree", len(answer.treeTable().Rows), len(listed))
		agree(t, "the loops that are marked", slices.Sorted(slices.Values(looped)), inLoops(managers))

		var reported []string
		for _, finding := range answer.Findings {
			if finding.Code == record.AgentManagerCycle || finding.Code == record.AgentSelfManager {
				reported = append(reported, finding.IDs...)
			}
		}
		agree(t, "the loops that are reported", slices.Sorted(slices.Values(reported)), inLoops(h.managers()))
	})
}

type jsonObject = map[string]any

// replay reads the log as another program would, from what the manual says of each type.
func replay(t *rapid.T, log []byte) map[string]jsonObject {
	table := map[string]jsonObject{}
	for line := range bytes.Lines(log) {
		var event struct {
			Type, ID                                                    string
			Agents                                                      []jsonObject
			Agent, Patch, Times                                         jsonObject
			Version, ManagerID, Provider, ProviderSessionID, ExitReason any
		}
		if err := json.Unmarshal(line, &event); err != nil {
			t.Fatal(err)
		}
		agent := table[event.ID]
		switch event.Type {
		case "reconcile":
			for _, agent := range event.Agents {
				table[fmt.Sprint(agent["id"])] = agent
			}
		case "agent.created":
			table[event.ID] = event.Agent
		case "agent.deleted":
			delete(table, event.ID)
		case "agent.updated":
			maps.Copy(agent, event.Patch)
		case "agent.reparented":
			agent["managerId"] = event.ManagerID
		case "agent.attached":
			maps.Copy(agent, jsonObject{
				"status":            "running",
				"exitReason":        nil,
				"provider":          event.Provider,
				"providerSessionId": event.ProviderSessionID,
			})
		case "agent.exited":
			agent["status"], agent["exitReason"] = "exited", event.ExitReason
		}
		if agent != nil {
			if agent["version"].(float64) > event.Version.(float64) {
				t.Fatalf("the version falls in %s", line)
			}
			agent["version"] = event.Version
			maps.Copy(agent, event.Times)
		}
	}
	return table
}

func TestReplayingAgentChangesGivesTheTable(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		h, want := drawHistory(t), map[string]jsonObject{}
		for _, row := range NewList(h.ledger, &h.ledger.Roster, totals.Query{}, Filter{}).Agents {
			var agent jsonObject
			if text, err := json.Marshal(row.Record); err != nil || json.Unmarshal(text, &agent) != nil {
				t.Fatalf("%s is no JSON object", row.ID)
			}
			want[row.ID] = agent
		}
		for _, start := range []*LogStart{nil, {}} {
			var log bytes.Buffer
			if err := WriteChanges(&log, &h.ledger.Roster, start); err != nil {
				t.Fatal(err)
			}
			agree(t, "opens with reconcile", bytes.HasPrefix(log.Bytes(), []byte(`{"type":"reconcile"`)), start == nil)
			agree(t, "the replayed table", replay(t, log.Bytes()), want)
		}
		logged := len(h.facts.AgentChanges)
		h.run()
		agree(t, "the log after a run without news", len(h.facts.AgentChanges), logged)
	})
}

func TestCurationMakesNoLoopAndARenameMovesNobody(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		h := drawHistory(t)
		for range 6 {
			before := h.managers()
			if action := h.curate(t); action == record.EditRename || action == record.EditPin {
				agree(t, "the hierarchy after "+action, h.managers(), before)
			}
			for _, id := range inLoops(h.managers()) {
				agree(t, id+" was in a loop before", slices.Contains(inLoops(before), id), true)
			}
		}
	})
}
