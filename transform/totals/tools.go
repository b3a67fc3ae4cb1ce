package totals

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// ToolSum is the calls of one tool, or of all of an MCP server's, within a group.
type ToolSum struct {
	Key GroupKey
	// Name is Tool for a built-in tool, which has no Server, and else mcp__SERVER__TOOL, whichever way
	// the client wrote it. Name and Tool are empty in the sum of a whole server.
	Name, Server, Tool string
	ledger.ToolAmounts
}

// ToolSums is the answer to a question about tools. Lists are sorted by key, then most called first.
type ToolSums struct {
	Tools, Servers []ToolSum
	Total          ToolSum
}

// Tools adds up calls with their failures, durations, result sizes and changed lines.
func Tools(source ledger.Source, query Query) ToolSums {
	groups := newGrouper(source, query)
	nameOf := memoize(func(kind record.KindID) toolName { return splitToolName(groups.catalog.Kinds[kind]) })
	byTool := toolTallies{}
	for bucket := range source.SumToolCalls(groups.selection, bucketing(query.zone(), nil)) {
		if group := groups.find(bucket.Attribution); group != noGroup {
			byTool.add(toolInGroup{group: group, toolName: nameOf(bucket.Name)}, &bucket.ToolAmounts)
		}
	}
	byServer := toolTallies{}
	var total ToolSum
	for tool, amounts := range byTool {
		byServer.add(toolInGroup{group: tool.group, toolName: toolName{server: tool.server}}, amounts)
		total.Add(amounts)
	}
	return ToolSums{Tools: byTool.sorted(groups), Servers: byServer.sorted(groups), Total: total}
}

type toolInGroup struct {
	group int
	toolName
}

type toolTallies map[toolInGroup]*ledger.ToolAmounts

func (t toolTallies) add(key toolInGroup, amounts *ledger.ToolAmounts) {
	tally := t[key]
	if tally == nil {
		tally = &ledger.ToolAmounts{}
		t[key] = tally
	}
	tally.Add(amounts)
}

func (t toolTallies) sorted(groups *grouper) (sums []ToolSum) {
	for key, amounts := range t {
		sums = append(sums, ToolSum{
			Key:         groups.keys[key.group],
			Name:        key.full(),
			Server:      key.server,
			Tool:        key.tool,
			ToolAmounts: *amounts,
		})
	}
	slices.SortFunc(sums, compareTools)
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

// The conventional name of an MCP tool is mcp__SERVER__TOOL.
const (
	mcpPrefix    = "mcp__"
	mcpSeparator = "__"
)

type toolName struct{ server, tool string }

func (n toolName) full() string {
	if n.server == "" || n.tool == "" {
		return n.tool
	}
	return mcpPrefix + n.server + mcpSeparator + n.tool
}

// splitToolName returns a call's server, and its tool without the server's name. Calls that were
// stored in schema 1 have their server only in the tool's name.
func splitToolName(kind record.Kind) toolName {
	rest, isConventional := strings.CutPrefix(kind.Type, mcpPrefix)
	if kind.Subtype != "" {
		return toolName{server: kind.Subtype, tool: strings.TrimPrefix(rest, kind.Subtype+mcpSeparator)}
	}
	server, tool, hasServer := strings.Cut(rest, mcpSeparator)
	if isConventional && hasServer && server != "" {
		return toolName{server: server, tool: tool}
	}
	return toolName{tool: kind.Type}
}
