package transform

import (
	"context"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/sessions"
	"astore/transform/threads"
)

// Counted is a plan that was carried out. It no longer uses the store.
type Counted struct {
	// Memo must be saved with the ledger.
	Memo       *ledger.Memo
	derivation *derivation
	// movedEvents are those of the files that a move may have made redundant, and of their possible copies.
	movedEvents []record.EventHeader
}

// Count replaces the store's owned rows of the dirty clusters. A plan can be counted only once.
func (p *Plan) Count(ctx context.Context) (*Counted, error) {
	if err := p.store.DropOwnedRows(p.restore(p.earlier, p.isClean)); err != nil {
		return nil, err
	}
	err := p.readClusters(ctx, p.dirty, func(nodes []*sessions.Node, facts *ledger.Facts) error {
		return p.store.AddOwnedRows(p.count(nodes, facts))
	})
	if err != nil {
		return nil, err
	}
	p.batch = ledger.Facts{}
	p.earlier = nil
	p.finishCounting()
	events, err := p.store.ReadEventKeysOf(threads.ObservationsToCompare(p.graph))
	return &Counted{Memo: p.memo, derivation: p.derivation, movedEvents: events}, err
}

// SmallTables returns the ledger without its owned rows, which only the store has.
func (c *Counted) SmallTables() *ledger.Ledger { return c.derivation.smallTables(c.movedEvents) }
