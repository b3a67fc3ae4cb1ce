package transform

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"astore/extract/record"
	"astore/transform/clusters"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// RowReader holds the rows of the facts.
type RowReader interface {
	// TallyRows returns a tally for each observation that has rows.
	TallyRows() (map[record.Key]ledger.RowTally, error)
	// ReadRowsOf replaces the rows of the facts with those of some observations.
	ReadRowsOf(observations []record.Key, into *ledger.Facts) error
}

// DefaultBatchRows keeps a batch at some tens of megabytes.
const DefaultBatchRows = 1 << 18

// batchReader reads the rows of the facts a batch at a time.
type batchReader struct {
	rows    RowReader
	tallies map[record.Key]ledger.RowTally
	// batchRows is about how many rows are in memory at once, unless one cluster has more.
	batchRows int64
	// batch is the inventory with the rows that were last read.
	batch ledger.Facts
}

func newBatchReader(rows RowReader, inventory *ledger.Inventory, batchRows int64) (*batchReader, error) {
	tallies, err := rows.TallyRows()
	return &batchReader{rows: rows, tallies: tallies, batchRows: batchRows, batch: ledger.Facts{Inventory: *inventory}}, err
}

// readClusters calls use with the sessions and rows of whole clusters. The sessions are in order of precedence.
func (r *batchReader) readClusters(ctx context.Context, list []clusters.Cluster, use func([]*sessions.Node, *ledger.Facts) error) error {
	rowsOf := func(cluster clusters.Cluster) int64 { return r.countRows(clusters.Observations(cluster)...) }
	for batch := range inBatches(r.inStoredOrder(list), r.batchRows, rowsOf) {
		if err := cmp.Or(ctx.Err(), r.rows.ReadRowsOf(clusters.Observations(batch...), &r.batch)); err != nil {
			return err
		}
		var nodes []*sessions.Node
		for _, cluster := range batch {
			nodes = append(nodes, cluster.Nodes...)
		}
		slices.SortFunc(nodes, func(a, b *sessions.Node) int { return cmp.Compare(a.No, b.No) })
		if err := use(nodes, &r.batch); err != nil {
			return err
		}
	}
	return nil
}

// inStoredOrder sorts clusters so that the rows of a batch lie close together.
func (r *batchReader) inStoredOrder(list []clusters.Cluster) []clusters.Cluster {
	offsetOf := func(cluster *clusters.Cluster) int64 {
		if newest := cluster.Nodes[len(cluster.Nodes)-1]; newest.WasRead() {
			return r.tallies[newest.Best.Key].Offset
		}
		return 0
	}
	return sliceutil.SortedBy(list, func(a, b *clusters.Cluster) int { return cmp.Compare(offsetOf(a), offsetOf(b)) })
}

func (r *batchReader) countRows(observations ...record.Key) (rows int64) {
	for _, key := range observations {
		rows += r.tallies[key].Rows
	}
	return rows
}

// inBatches cuts a list into runs of at most limit rows. An element that has more is a run of its own.
func inBatches[T any](list []T, limit int64, rowsOf func(T) int64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		start := 0
		var rows int64
		for i, element := range list {
			size := rowsOf(element)
			if rows+size > limit && i > start {
				if !yield(list[start:i]) {
					return
				}
				start = i
				rows = 0
			}
			rows += size
		}
		if start < len(list) {
			yield(list[start:])
		}
	}
}
