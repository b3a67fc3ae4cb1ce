package parquet

import (
	"cmp"
	"context"

	"astore/load/store"
	"astore/load/storedir"
	"astore/transform/ledger"
)

// Contents are what an export would hold.
type Contents struct {
	Host string
	// Ledger is derived from the export alone.
	Ledger *ledger.Ledger
	// Rows counts the rows of each table that has any.
	Rows map[string]int64
	// Unmatched are the selection's patterns that choose nothing.
	Unmatched []string
}

// Preview returns what Export would write. It neither reads nor changes the request's folder.
func Preview(ctx context.Context, lock *storedir.Lock, info store.Info, request Request) (*Contents, error) {
	from, err := store.Open(lock.Dir)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	host := cmp.Or(request.Host, info.Host)
	staged, err := stageFacts(lock, from, request, host)
	if err != nil {
		return nil, err
	}
	if _, err := staged.addTotals(ctx, request, earlierTotals{}); err != nil {
		return nil, err
	}
	facts := staged.facts
	if !staged.isPartial {
		if facts, err = from.ReadRows(&facts.Inventory); err != nil {
			return nil, err
		}
	}
	contents := &Contents{Host: host, Ledger: staged.derive(facts), Rows: map[string]int64{}, Unmatched: staged.unmatched}
	for _, p := range staged.parts() {
		contents.Rows[p.Table] += p.Rows
	}
	return contents, nil
}
