package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
)

// hostedState is an agent manager's file, with the machine that it is from.
type hostedState struct {
	*record.AgentState
	host string
}

// readStates lists the files that count. Where two have an agent, the earlier in the list wins:
// this machine's, and within a folder the last by name, as the managers themselves load them.
func readStates(inventory *Inventory) []hostedState {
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
	var states []hostedState
	hasWhole := map[place]bool{}
	for i := range inventory.AgentStates {
		state := hostedState{&inventory.AgentStates[i], hosts[inventory.AgentStates[i].File]}
		if states = append(states, state); state.Part == "" {
			hasWhole[place{state.host, state.Root}] = true
		}
	}
	states = slices.DeleteFunc(states, func(s hostedState) bool { return s.Part != "" && hasWhole[place{s.host, s.Root}] })
	slices.SortFunc(states, func(a, b hostedState) int {
		return cmp.Or(cmp.Compare(a.host, b.host), cmp.Compare(a.Root, b.Root), cmp.Compare(b.Path, a.Path))
	})
	return states
}

// covers reports whether the file is where an agent was, or would be expected.
func (s hostedState) covers(known *KnownAgent) bool {
	source := &known.Source
	return s.host == source.Host && s.Root == source.Root && (s.Part == "" || s.Part == known.id() || s.Path == source.Path)
}
