package ledger

import (
	"cmp"
	"slices"
)

// OfHost returns the history of one machine's agents. host is as files record it.
func (h AgentHistory) OfHost(host string) AgentHistory {
	return AgentHistory{}.with(h, host, func(known *KnownAgent) bool { return known.Source.Host == host })
}

// Adopt returns the history with that of a host's agents which it does not know yet. Those that it
// knows are followed from their managers' files, as ever.
func (h AgentHistory) Adopt(other AgentHistory, host string) AgentHistory {
	isKnown := map[string]bool{}
	for i := range h.KnownAgents {
		isKnown[h.KnownAgents[i].ID()] = true
	}
	return h.with(other, host, func(known *KnownAgent) bool { return !isKnown[known.ID()] })
}

// with adds the wanted agents of another history, as a host's, and their changes at the log's end.
func (h AgentHistory) with(other AgentHistory, host string, wanted func(*KnownAgent) bool) AgentHistory {
	h.KnownAgents = slices.Clone(h.KnownAgents)
	h.AgentChanges = slices.Clone(h.AgentChanges)
	isAdded := map[string]bool{}
	for _, known := range other.KnownAgents {
		if wanted(&known) {
			known.Source.Host = host
			isAdded[known.ID()] = true
			h.KnownAgents = append(h.KnownAgents, known)
		}
	}
	slices.SortFunc(h.KnownAgents, func(a, b KnownAgent) int { return cmp.Compare(a.ID(), b.ID()) })
	for _, change := range other.AgentChanges {
		if isAdded[change.AgentID] {
			h.AgentChanges = append(h.AgentChanges, change)
		}
	}
	h.Renumber()
	return h
}

// Renumber closes the gaps in the log, whose next number is its length plus 1.
func (h AgentHistory) Renumber() {
	for i := range h.AgentChanges {
		h.AgentChanges[i].Seq = int64(i + 1)
	}
}
