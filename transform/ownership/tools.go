package ownership

import (
	"cmp"
	"math"

	"astore/extract/record"
	"astore/transform/ledger"
)

// countToolCalls gives each call to its owner, with all that any file says of its results.
func (c *counter) countToolCalls() {
	table := c.owners.Tools
	records := c.facts.Tools
	// outIndex has, at each owning call, the index of its row in the ledger's tool calls.
	outIndex := make([]int32, len(records))
	c.out.ToolCalls = make([]ledger.ToolCall, 0, table.keyCount)
	for i, n := range c.owners.nodes {
		for _, row := range table.RowsOfSession(n) {
			// A result owns its key only when no file has the call.
			call := &records[row]
			if !table.IsOwner(row) || call.IsResult() {
				continue
			}
			c.out.Sessions[i].ToolCalls++
			outIndex[row] = int32(len(c.out.ToolCalls))
			c.out.ToolCalls = append(c.out.ToolCalls, ledger.ToolCall{
				Attribution: c.attributor.Attribute(n, table.hostOf(row), call.Context, call.Time),
				Name:        call.Name,
			})
		}
	}

	elapsed := make([]int32, len(c.out.ToolCalls))
	for observation, row := range table.All() {
		result := &records[row]
		owner := table.Owner(row)
		if !result.IsResult() || records[owner].IsResult() {
			continue
		}
		index := outIndex[owner]
		call := &c.out.ToolCalls[index]
		addResult(&call.ToolResult, result.ToolResult)
		// Another session's copy may have the time of the copying.
		if call.Session == observation.Node.No && call.Time != 0 && result.Time > call.Time {
			elapsed[index] = max(elapsed[index], int32(min(result.Time-call.Time, math.MaxInt32)))
		}
	}
	for i := range c.out.ToolCalls {
		call := &c.out.ToolCalls[i]
		call.DurationMs = cmp.Or(call.DurationMs, elapsed[i])
	}
}

// addResult joins the results of one call, each of which may know only a part.
func addResult(all *record.ToolResult, one record.ToolResult) {
	all.Failed = all.Failed || one.Failed
	all.DurationMs = max(all.DurationMs, one.DurationMs)
	all.ResultBytes = max(all.ResultBytes, one.ResultBytes)
	all.LinesAdded = max(all.LinesAdded, one.LinesAdded)
	all.LinesRemoved = max(all.LinesRemoved, one.LinesRemoved)
}
