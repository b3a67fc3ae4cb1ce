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

// Tools counts calls and failures. It reads the ledger's Sessions, Dimensions, ToolCalls and Kinds.
func Tools(l *ledger.Ledger, query Query) ToolSums {
	groups := newGrouper(l, query)
	type groupedName struct {
		group int
		name  string
	}
	byTool := map[groupedName]*ToolSum{}
	for i := range l.ToolCalls {
		call := &l.ToolCalls[i]
		group := groups.find(call.Attribution)
		if group == noGroup {
			continue
		}
		key := groupedName{group: group, name: l.Kinds[call.Name].Type}
		sum := byTool[key]
		if sum == nil {
			server, tool := splitToolName(key.name)
			sum = &ToolSum{Key: groups.keys[group], Name: key.name, Server: server, Tool: tool}
			byTool[key] = sum
		}
		sum.Calls++
		if call.Failed {
			sum.Failures++
		}
	}

	var sums ToolSums
	byServer := map[groupedName]*ToolSum{}
	for tool, sum := range byTool {
		key := groupedName{group: tool.group, name: sum.Server}
		if byServer[key] == nil {
			byServer[key] = &ToolSum{Key: sum.Key, Server: sum.Server}
		}
		byServer[key].add(sum)
		sums.Total.add(sum)
		sums.Tools = append(sums.Tools, *sum)
	}
	for _, sum := range byServer {
		sums.Servers = append(sums.Servers, *sum)
	}
	slices.SortFunc(sums.Tools, compareTools)
	slices.SortFunc(sums.Servers, compareTools)
	return sums
}

func compareTools(a, b ToolSum) int {
	return cmp.Or(
		compareKeys(a.Key, b.Key),
		cmp.Compare(b.Calls, a.Calls),
		cmp.Compare(a.Server, b.Server),
		cmp.Compare(a.Name, b.Name),
	)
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
