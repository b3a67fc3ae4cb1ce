package ownership

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// countUsage gives each response to its owner, with the largest amounts that any copy recorded.
func (c *counter) countUsage() {
	table := c.owners.Usage
	records := c.facts.Usage
	recoveredParents := map[*sessions.Node]*sessions.Node{}
	for _, link := range c.owners.RecoveredLinks {
		recoveredParents[link.To] = link.From
	}

	// outIndex has, at each owner, the index of its row in the ledger's usage.
	outIndex := make([]int32, len(records))
	c.out.Usage = make([]ledger.Usage, 0, table.keyCount)
	for i, n := range c.owners.nodes {
		rows := table.RowsOfSession(n)
		if len(rows) == 0 {
			continue
		}
		c.out.Sessions[i].HasUsage = true
		if first := &records[rows[0]]; c.facts.Contexts[first.Context].Model == "" {
			c.inheritModel(n, recoveredParents[n])
		}
		for _, row := range rows {
			if !table.IsOwner(row) {
				continue
			}
			usage := &records[row]
			outIndex[row] = int32(len(c.out.Usage))
			c.out.Usage = append(c.out.Usage, ledger.Usage{
				Attribution:  c.attributor.Attribute(n, table.hostOf(row), usage.Context, usage.Time),
				Key:          table.Key(n, row),
				UsageAmounts: usage.UsageAmounts,
				LedgerOnly:   !table.IsHeld(row),
			})
		}
	}

	for _, row := range table.All() {
		if !table.IsOwner(row) {
			usage := &c.out.Usage[outIndex[table.Owner(row)]]
			usage.UsageAmounts = record.LargerUsage(usage.UsageAmounts, records[row].UsageAmounts)
		}
	}
	c.countInheritedTokens(outIndex)
}

// countInheritedTokens adds up, for each session, the responses that it has a copy of but does not own.
func (c *counter) countInheritedTokens(outIndex []int32) {
	table := c.owners.Usage
	seen := make(heirs, len(c.out.Usage))
	for i, n := range c.owners.nodes {
		for _, row := range table.RowsOfSession(n) {
			index := outIndex[table.Owner(row)]
			usage := &c.out.Usage[index]
			if usage.Session == n.No {
				continue
			}
			if isNew := seen.add(index, n); isNew {
				c.out.Sessions[i].InheritedTokens += usage.Sum()
			}
		}
	}
}

// inheritModel serves a fork that records usage before it names a model: it still runs on the model
// that its parent last used before the fork.
func (c *counter) inheritModel(n, recoveredParent *sessions.Node) {
	parent := recoveredParent
	if len(n.Parents) > 0 {
		parent = n.Parents[0]
	}
	if parent == nil || n.Lineage.Relation != record.Fork {
		return
	}
	var latest *record.Usage
	for _, row := range c.owners.Usage.RowsOfSession(parent) {
		usage := &c.facts.Usage[row]
		if usage.Time <= n.Born && (latest == nil || usage.Time >= latest.Time) {
			latest = usage
		}
	}
	if latest != nil {
		model := cmp.Or(c.facts.Contexts[latest.Context].Model, c.attributor.defaultModel(parent))
		c.attributor.setDefaultModel(n, model)
	}
}
