package totals

import (
	"cmp"
	"slices"
	"strings"

	"astore/transform/ledger"
)

// ToolSum is the calls of one tool, or of all of an MCP server's, within a group.
type ToolSum struct {
	Key GroupKey
	// Name is the tool as its client names it, such as mcp__tracker__search; Server and Tool are its
	// parts. Server is empty for a built-in tool, and Name and Tool in the sum of a whole server.
	Name, Server, Tool string
	Calls, Failures    int
}

func (s *ToolSum) add(other *ToolSum) {
	s.Calls += other.Calls
	s.Failures += other.Failures
}

// ToolSums is the answer to a question about tools. Lists are sorted by key, then most called first.
type ToolSums struct {
	Tools, Servers []ToolSum
	Total          ToolSum
}

// Tools counts calls and failures. It needs the ledger's Sessions, Places, ToolCalls and Kinds.
func Tools(l *ledger.Ledger, query Query) ToolSums {
	groups := newGrouper(l, query)
	type name struct {
		group int
		text  string
	}
	tools, servers := map[name]*ToolSum{}, map[name]*ToolSum{}
	for i := range l.ToolCalls {
		call := &l.ToolCalls[i]
		group, _ := groups.find(call.Attribution)
		if group < 0 {
			continue
		}
		tool := name{group, l.Kinds[call.Name].Type}
		sum := tools[tool]
		if sum == nil {
			sum = &ToolSum{Key: groups.keys[group], Name: tool.text}
			sum.Server, sum.Tool = splitToolName(tool.text)
			tools[tool] = sum
		}
		if sum.Calls++; call.Failed {
			sum.Failures++
		}
	}
	var totals ToolSums
	for tool, sum := range tools {
		server := name{tool.group, sum.Server}
		if servers[server] == nil {
			servers[server] = &ToolSum{Key: sum.Key, Server: sum.Server}
		}
		servers[server].add(sum)
		totals.Total.add(sum)
		totals.Tools = append(totals.Tools, *sum)
	}
	for _, sum := range servers {
		totals.Servers = append(totals.Servers, *sum)
	}
	slices.SortFunc(totals.Tools, compareTools)
	slices.SortFunc(totals.Servers, compareTools)
	return totals
}

func compareTools(a, b ToolSum) int {
	return cmp.Or(compareKeys(a.Key, b.Key), cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Name, b.Name))
}

// splitToolName reads the conventional name of an MCP tool, mcp__SERVER__TOOL.
func splitToolName(name string) (server, tool string) {
	if rest, isMCP := strings.CutPrefix(name, "mcp__"); isMCP {
		if server, tool, found := strings.Cut(rest, "__"); found && server != "" {
			return server, tool
		}
	}
	return "", name
}
