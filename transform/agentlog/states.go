package agentlog

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// State is an agent manager's file, with the machine that it is from.
type State struct {
	*record.AgentState
	Host string
}

// States lists the files that count. Where two have an agent, the earlier in the list wins:
// this machine's, and within a folder the last by name, as the managers themselves load them.
func States(inventory *ledger.Inventory) []State {
	if len(inventory.AgentStates) == 0 {
		return nil
	}
	hosts := map[record.Key]string{}
	for i := range inventory.Files {
		if file := &inventory.Files[i]; file.Host != "" {
			hosts[file.Key] = file.Host
		}
	}
	type place struct{ host, root string }
	var states []State
	hasWhole := map[place]bool{}
	for i := range inventory.AgentStates {
		state := State{&inventory.AgentStates[i], hosts[inventory.AgentStates[i].File]}
		if states = append(states, state); state.Part == "" {
			hasWhole[place{state.Host, state.Root}] = true
		}
	}
	states = slices.DeleteFunc(states, func(s State) bool { return s.Part != "" && hasWhole[place{s.Host, s.Root}] })
	slices.SortFunc(states, func(a, b State) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Root, b.Root), cmp.Compare(b.Path, a.Path))
	})
	return states
}

// Covers reports whether the file is where an agent was, or would be expected.
func (s State) Covers(known *ledger.KnownAgent) bool {
	source := &known.Source
	return s.Host == source.Host && s.Root == source.Root && (s.Part == "" || s.Part == known.ID() || s.Path == source.Path)
}
