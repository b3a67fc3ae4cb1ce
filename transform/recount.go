package transform

import (
	"context"

	"astore/transform/clusters"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/sessions"
)

// Recount counts some clusters of a store again without changing it: at another grain, or as if the
// store had only a part of its inventory.
type Recount struct {
	// Clusters are all that there are.
	Clusters   []clusters.Cluster
	derivation *derivation
}

// NewRecount takes the summaries of a store's memo, and its inventory or a part of that.
func NewRecount(inventory *ledger.Inventory, summaries []ledger.Summary, options Options) *Recount {
	d := newDerivation(inventory, sessions.IndexSummaries(summaries), options)
	return &Recount{Clusters: clusters.Find(d.graph, d.timeline), derivation: d}
}

// Count calls use with the facts of a batch of clusters, and a ledger that has their owned rows. Of the
// small tables that has only the dimensions and the sessions that were counted so far, each at its number.
// Both are valid until the next call.
func (r *Recount) Count(ctx context.Context, rows RowReader, list []clusters.Cluster, use func(*ledger.Facts, *ledger.Ledger) error) error {
	d := r.derivation
	reader, err := newBatchReader(rows, d.inventory, DefaultBatchRows)
	if err != nil {
		return err
	}
	return reader.readClusters(ctx, list, func(nodes []*sessions.Node, facts *ledger.Facts) error {
		counted := ownership.Count(ownership.Assign(nodes, facts), d.attributor, d.options.Grain)
		for i, n := range nodes {
			d.memo.Sessions[n.No] = counted.Sessions[i]
		}
		return use(facts, &ledger.Ledger{
			Sessions:   d.memo.Sessions,
			Dimensions: d.attributor.Dimensions(),
			Usage:      counted.Usage,
			Intervals:  counted.Intervals,
		})
	})
}
