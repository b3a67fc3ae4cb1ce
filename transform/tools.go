package transform

import (
	"astore/extract/record"
	"astore/transform/ledger"
)

// settledTools says which record owns each call, and at those whether the call failed.
type settledTools struct {
	ownership
	rows   layout
	failed []bool
}

// settleTools gives each call to its earliest holder. It failed if any file says so. It only reads
// the derivation.
func (d *derivation) settleTools() settledTools {
	records := d.facts.Tools
	position := func(row int32) *record.Position { return &records[row].Position }
	rows := d.layOut(len(records), position)
	o := d.settle(rows, len(records), position, func(_ *node, row int32) claim {
		if records[row].IsResult() {
			return claim{records[row].Key, worstRank}
		}
		return claim{records[row].Key, rankOf(records[row].Time, 0)}
	})
	failed := make([]bool, len(records))
	d.eachRow(rows, func(_ *holder, row int32) { failed[o.owner[row]] = failed[o.owner[row]] || records[row].Failed })
	return settledTools{o, rows, failed}
}

func (d *derivation) creditToolCalls(o settledTools) {
	d.ledger.ToolCalls = make([]ledger.ToolCall, 0, o.owners())
	d.eachRow(o.rows, func(h *holder, row int32) {
		if call := &d.facts.Tools[row]; o.owner[row] == row && !call.IsResult() {
			d.ledger.Sessions[h.node.no].ToolCalls++
			d.ledger.ToolCalls = append(d.ledger.ToolCalls, ledger.ToolCall{
				Attribution: d.places.credit(h.node, o.host[row], call.Context, call.Time), Name: call.Name, Failed: o.failed[row],
			})
		}
	})
}
