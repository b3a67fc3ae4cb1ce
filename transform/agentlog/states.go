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
	// Host is empty for this machine.
	Host string
}

// States returns the files that count. Where two have an agent, the earlier in the list wins: that is
// this machine's, and within a folder the last by name, as the managers themselves load them.
func States(inventory *ledger.Inventory) []State {
	if len(inventory.AgentStates) == 0 {
		return nil
	}
	files := inventory.FilesByKey()
	type hostRoot struct{ host, root string }
	hasWholeFile := map[hostRoot]bool{}
	var states []State
	for i := range inventory.AgentStates {
		state := State{AgentState: &inventory.AgentStates[i]}
		if file := files[state.File]; file != nil {
			state.Host = file.Host
		}
		states = append(states, state)
		if state.Part == "" {
			hasWholeFile[hostRoot{host: state.Host, root: state.Root}] = true
		}
	}
	// A file that has all agents of a folder replaces the files that have one each.
	states = slices.DeleteFunc(states, func(s State) bool {
		return s.Part != "" && hasWholeFile[hostRoot{host: s.Host, root: s.Root}]
	})
	slices.SortFunc(states, func(a, b State) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Root, b.Root), cmp.Compare(b.Path, a.Path))
	})
	return states
}

// Covers reports whether the file is where an agent was, or would be expected.
func (s State) Covers(known *ledger.KnownAgent) bool {
	source := &known.Source
	if s.Host != source.Host || s.Root != source.Root {
		return false
	}
	return s.Part == "" || s.Part == known.ID() || s.Path == source.Path
}
