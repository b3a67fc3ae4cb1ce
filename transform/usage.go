package transform

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/ledger"
)

func (d *derivation) usagePosition(row int32) *record.Position { return &d.facts.Usage[row].Position }

// creditUsage gives each response to its earliest holder, with the largest record of any copy.
func (d *derivation) creditUsage(rows layout) {
	records := d.facts.Usage
	keyIn := func(n *node, row int32) record.Key {
		if records[row].FamilyKey {
			return n.family.WithInt(int64(records[row].Key))
		}
		return records[row].Key
	}
	o := d.settle(rows, len(records), d.usagePosition, func(n *node, row int32) claim {
		return claim{keyIn(n, row), usageRank(&records[row])}
	})

	// counted is, at an owning row, its index in the ledger.
	counted := make([]int32, len(records))
	d.ledger.Usage = make([]ledger.Usage, 0, o.owners())
	var current *node
	d.eachRow(rows, func(h *holder, row int32) {
		d.ledger.Sessions[h.node.no].HasUsage = true
		if h.node != current {
			if current = h.node; d.facts.Contexts[records[row].Context].Model == "" {
				d.inheritModel(current, rows)
			}
		}
		if usage := &records[row]; o.owner[row] == row {
			counted[row] = int32(len(d.ledger.Usage))
			d.ledger.Usage = append(d.ledger.Usage, ledger.Usage{
				Attribution: d.places.credit(h.node, o.host[row], usage.Context, usage.Time),
				Key:         keyIn(h.node, row), UsageAmounts: usage.UsageAmounts, LedgerOnly: !o.isHeld[row],
			})
		}
	})
	d.eachRow(rows, func(_ *holder, row int32) {
		if owner := o.owner[row]; owner != row {
			usage := &d.ledger.Usage[counted[owner]]
			usage.UsageAmounts = record.LargerUsage(usage.UsageAmounts, records[row].UsageAmounts)
		}
	})
	seenIn := make([]ledger.SessionNo, len(d.ledger.Usage))
	d.eachRow(rows, func(h *holder, row int32) {
		index, no := counted[o.owner[row]], h.node.no
		if usage := &d.ledger.Usage[index]; usage.Session != no && seenIn[index] != no+1 {
			seenIn[index] = no + 1
			d.ledger.Sessions[no].InheritedTokens += usage.Sum()
		}
	})
}

// usageRank turns the order round for a whole session's total: a parent that reports one for its
// sub-agent began earlier, and yields to the sub-agent's own.
func usageRank(usage *record.Usage) int64 {
	if usage.WholeSession && usage.Time != 0 {
		return -int64(usage.Time)
	}
	return rankOf(usage.Time, 0)
}

// inheritModel serves a fork that bills before it names a model: it still has its parent's.
func (d *derivation) inheritModel(n *node, usage layout) {
	if n.lineage.Relation != record.Fork || len(n.parents) == 0 {
		return
	}
	var latest record.Time
	for _, h := range n.parents[0].holders {
		for _, row := range usage.of(h) {
			if used := &d.facts.Usage[row]; used.Time >= latest && used.Time <= n.born {
				latest, n.model = used.Time, cmp.Or(d.facts.Contexts[used.Context].Model, n.parents[0].model)
			}
		}
	}
	d.places.session = nil
}
