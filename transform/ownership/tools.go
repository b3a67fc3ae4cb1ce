package ownership

import "astore/transform/ledger"

// countToolCalls gives each call to its owner. A call failed if any file says so.
func (c *counter) countToolCalls() {
	table := c.owners.Tools
	records := c.facts.Tools
	hasFailed := make([]bool, len(records))
	for _, row := range table.All() {
		if records[row].Failed {
			hasFailed[table.Owner(row)] = true
		}
	}

	c.out.ToolCalls = make([]ledger.ToolCall, 0, table.keyCount)
	for i, n := range c.owners.nodes {
		for _, row := range table.RowsOfSession(n) {
			// A result owns its key only when no file has the call.
			call := &records[row]
			if !table.IsOwner(row) || call.IsResult() {
				continue
			}
			c.out.Sessions[i].ToolCalls++
			c.out.ToolCalls = append(c.out.ToolCalls, ledger.ToolCall{
				Attribution: c.attributor.Attribute(n, table.hostOf(row), call.Context, call.Time),
				Name:        call.Name,
				Failed:      hasFailed[row],
			})
		}
	}
}
