package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// minIDPrefix is the shortest beginning of an id that finds it.
const minIDPrefix = 4

// Find returns the agent that has an id; else the one with that name, ignoring case, or that its
// manager calls so; else the one whose id begins so. If several have the name, it returns the
// likeliest and also the others.
func Find(r *ledger.Roster, query string) (agent *ledger.Agent, others []*ledger.Agent, err error) {
	if agent := r.AgentByID(query); agent != nil {
		return agent, nil, nil
	}
	found := r.AgentsWhere(func(a *ledger.Agent) bool { return strings.EqualFold(a.Name, query) || a.ToolID == query })
	if len(found) == 0 && len(query) >= minIDPrefix {
		found = r.AgentsWhere(func(a *ledger.Agent) bool { return strings.HasPrefix(a.ID, query) })
		if len(found) > 1 {
			return nil, nil, fmt.Errorf("%d agents have an id that begins with %q", len(found), query)
		}
	}
	if len(found) == 0 || query == "" {
		return nil, nil, fmt.Errorf("no agent has the id or name %q", query)
	}
	// The names of processes can differ in case alone.
	isExact := func(a *ledger.Agent) bool { return a.Kind == record.KindProcess && a.Name == query }
	slices.SortStableFunc(found, func(a, b *ledger.Agent) int {
		return cmp.Or(
			sliceutil.TrueFirst(a.Present, b.Present),
			sliceutil.TrueFirst(isExact(a), isExact(b)),
			sliceutil.TrueFirst(a.IsLive(), b.IsLive()),
			sliceutil.TrueFirst(a.Status == record.AgentRunning, b.Status == record.AgentRunning),
			cmp.Compare(b.GoneAt, a.GoneAt),
			cmp.Compare(b.Updated, a.Updated),
		)
	})
	return found[0], found[1:], nil
}
