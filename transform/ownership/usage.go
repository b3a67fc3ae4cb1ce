package ownership

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// notCounted is the index in the ledger's usage of a record that has no row there.
const notCounted = -1

// countUsage gives each response to its owner, with the most that any copy recorded of it.
func (c *counter) countUsage() {
	table := c.owners.Usage
	records := c.facts.Usage
	isReplaced := c.replacedStandIns()
	fuller := c.mergeCopies()

	// outIndex has, at each owner, the index of its row in the ledger's usage.
	outIndex := make([]int32, len(records))
	c.out.Usage = make([]ledger.Usage, 0, table.keyCount)
	for i, n := range c.owners.nodes {
		rows := table.RowsOfSession(n)
		if len(rows) == 0 {
			continue
		}
		session := &c.out.Sessions[i]
		session.HasUsage = true
		if first := &records[rows[0]]; c.facts.Contexts[first.Context].Model == "" {
			c.inheritModel(n)
		}
		for _, row := range rows {
			outIndex[row] = notCounted
			if !table.IsOwner(row) || records[row].WholeSession && isReplaced[records[row].Key] {
				continue
			}
			usage := c.usageRow(n, row, fuller[row])
			outIndex[row] = int32(len(c.out.Usage))
			c.out.Usage = append(c.out.Usage, usage)
			session.HasPartialUsage = session.HasPartialUsage || usage.Partial
			session.LargestContext = max(session.LargestContext, contextSize(&usage.UsageAmounts))
		}
	}
	c.followResponses(outIndex)
}

// replacedStandIns returns the keys of the sums that parents keep for sub-agents whose own usage is known.
func (c *counter) replacedStandIns() map[record.Key]bool {
	isReplaced := map[record.Key]bool{}
	for _, observation := range c.owners.Usage.files.list {
		if observation.Summary.HasUsage {
			isReplaced[record.StandInKey(observation.Path)] = true
		}
	}
	return isReplaced
}

// usageRow returns the ledger's row of an owning record. fuller is nil if no copy knows more.
func (c *counter) usageRow(n *sessions.Node, row int32, fuller *response) ledger.Usage {
	table := c.owners.Usage
	own := &c.facts.Usage[row]
	usage := ledger.Usage{Key: table.Key(n, row), UsageAmounts: own.UsageAmounts, LedgerOnly: !table.IsHeld(row)}
	if fuller == nil {
		usage.Attribution = c.attributor.Attribute(n, table.hostOf(row), own.Context, own.Time)
		return usage
	}
	context := c.facts.Contexts[own.Context]
	context.Attributes = fuller.attributes
	no, _ := c.attributor.numberInSession(n, table.hostOf(row), context, own.Time)
	usage.Attribution = ledger.Attribution{Session: n.No, Dimensions: no, Time: own.Time}
	usage.UsageAmounts = fuller.amounts
	return usage
}

// followResponses goes through each session's responses, copied ones included. It adds up those that
// the session inherits, and finds the cache misses among its own.
func (c *counter) followResponses(outIndex []int32) {
	table := c.owners.Usage
	seen := make(heirs, len(c.out.Usage))
	var responses []*ledger.Usage
	for i, n := range c.owners.nodes {
		responses = responses[:0]
		for _, row := range table.RowsOfSession(n) {
			index := outIndex[table.Owner(row)]
			if index == notCounted || !seen.add(index, n) {
				continue
			}
			usage := &c.out.Usage[index]
			responses = append(responses, usage)
			if usage.Session != n.No {
				c.out.Sessions[i].InheritedTokens += usage.Sum()
			}
		}
		c.markCacheMisses(n, responses)
	}
}

// inheritModel serves a fork that records usage before it names a model: it still runs on the model
// that its parent last used before the fork.
func (c *counter) inheritModel(n *sessions.Node) {
	parent := c.owners.parentOf(n)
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
