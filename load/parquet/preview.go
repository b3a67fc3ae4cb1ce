package parquet

import (
	"cmp"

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
func Preview(lock *storedir.Lock, info store.Info, request Request) (*Contents, error) {
	from, err := store.Open(lock.Dir)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	host := cmp.Or(request.Host, info.Host)
	staged, err := stage(lock, from, request, host)
	if err != nil {
		return nil, err
	}
	parts, err := planParts(from, staged.tables)
	if err != nil {
		return nil, err
	}
	contents := &Contents{Host: host, Ledger: staged.ledger, Rows: map[string]int64{}, Unmatched: staged.unmatched}
	for _, p := range parts {
		contents.Rows[p.Table] += p.Rows
	}
	return contents, nil
}
