package transform

import (
	"cmp"
	"context"
	"slices"

	"astore/extract/record"
	"astore/transform/clusters"
	"astore/transform/internal/sliceutil"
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
	rowsOf := func(cluster clusters.Cluster) int64 { return p.countRows(observationsOf(cluster)...) }
	for batch := range inBatches(p.dirtyInStoredOrder(), p.batchRows, rowsOf) {
		if err := cmp.Or(ctx.Err(), p.countBatch(batch)); err != nil {
			return nil, err
		}
	}
	p.batch = ledger.Facts{}
	p.earlier = nil
	p.finishCounting()
	events, err := p.store.ReadEventKeysOf(threads.ObservationsToCompare(p.graph))
	return &Counted{Memo: p.memo, derivation: p.derivation, movedEvents: events}, err
}

// dirtyInStoredOrder sorts the clusters so that the rows of a batch lie close together.
func (p *Plan) dirtyInStoredOrder() []clusters.Cluster {
	offsetOf := func(cluster *clusters.Cluster) int64 {
		if newest := cluster.Nodes[len(cluster.Nodes)-1]; newest.WasRead() {
			return p.tallies[newest.Best.Key].Offset
		}
		return 0
	}
	return sliceutil.SortedBy(p.dirty, func(a, b *clusters.Cluster) int { return cmp.Compare(offsetOf(a), offsetOf(b)) })
}

func (p *Plan) countBatch(batch []clusters.Cluster) error {
	if err := p.store.ReadRowsOf(observationsOf(batch...), &p.batch); err != nil {
		return err
	}
	var nodes []*sessions.Node
	for _, cluster := range batch {
		nodes = append(nodes, cluster.Nodes...)
	}
	slices.SortFunc(nodes, func(a, b *sessions.Node) int { return cmp.Compare(a.No, b.No) })
	return p.store.AddOwnedRows(p.count(nodes, &p.batch))
}

// SmallTables returns the ledger without its owned rows, which only the store has.
func (c *Counted) SmallTables() *ledger.Ledger { return c.derivation.smallTables(c.movedEvents) }
