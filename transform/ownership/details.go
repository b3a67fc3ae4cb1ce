package ownership

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// countDetails gives each detail to its owner. A re-stamped copy never counts, even while its source
// is unknown: a reading or a limit hit says nothing without its true time.
func (c *counter) countDetails() {
	table := c.owners.Details
	totals := map[*sessions.Node]*record.Detail{}
	for observation, row := range table.All() {
		detail := &c.facts.Details[row]
		n := observation.Node
		switch {
		case detail.Type == record.CompactionSizes:
			c.describeCompaction(detail)
		case !table.IsOwner(row):
		case detail.Type == record.ClientTotal:
			if totals[n] == nil || detail.Tokens > totals[n].Tokens {
				totals[n] = detail
			}
		case !c.owners.isRestamped(&detail.Position):
			c.out.Details = append(c.out.Details, ledger.Detail{
				Attribution:   c.attributor.Attribute(n, table.hostOf(row), detail.Context, detail.Time),
				Type:          detail.Type,
				Name:          detail.Name,
				WindowMinutes: detail.WindowMinutes,
				UsedPercent:   detail.UsedPercent,
				ResetsAt:      detail.ResetsAt,
			})
		}
	}
	c.compareClientTotals(totals)
}

// describeCompaction adds what any copy of a compaction's row says of its trigger and sizes.
func (c *counter) describeCompaction(detail *record.Detail) {
	for _, row := range c.owners.eventsAt(&detail.Position) {
		if at, isCompaction := c.compactionAt[c.owners.Events.Owner(row)]; isCompaction {
			compaction := &c.out.Compactions[at]
			compaction.Trigger = cmp.Or(compaction.Trigger, detail.Name)
			compaction.TokensBefore = max(compaction.TokensBefore, detail.Tokens)
			compaction.TokensAfter = max(compaction.TokensAfter, detail.TokensAfter)
		}
	}
}
