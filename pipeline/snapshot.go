package pipeline

import (
	"cmp"
	"errors"
	"time"

	"astore/load/query"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/ledger"
)

// Snapshot is the store at one revision: open for reading, or just derived and still in memory.
type Snapshot struct {
	// Info is zero if there is no store.
	Info   store.Info
	dir    storedir.Dir
	store  *store.Store
	ledger *ledger.Ledger
	// catalog is set if the store was just derived.
	catalog *ledger.Catalog
}

// Open opens the store as it is. Without one, the snapshot is empty.
func Open(dir storedir.Dir) (*Snapshot, error) {
	opened, err := store.Open(dir)
	if errors.Is(err, store.ErrNoStore) {
		return &Snapshot{dir: dir}, nil
	}
	if err != nil {
		return nil, err
	}
	return &Snapshot{Info: opened.Info, dir: dir, store: opened}, nil
}

// Exists reports whether there is a store.
func (s *Snapshot) Exists() bool { return s.ledger != nil || s.store != nil }

// IsReadable is false when the store is missing or has to be migrated.
func (s *Snapshot) IsReadable() bool {
	return s.ledger != nil || s.store != nil && !s.store.IsOutdated()
}

// Store returns the open store. It is closed with the snapshot.
func (s *Snapshot) Store() (_ *store.Store, err error) {
	if s.store == nil {
		s.store, err = store.Open(s.dir)
	}
	return s.store, err
}

// Ledger returns the whole ledger, with every row. A question reads less through Ask or Read.
func (s *Snapshot) Ledger() (*ledger.Ledger, error) {
	if s.ledger != nil {
		return s.ledger, nil
	}
	opened, err := s.Store()
	if err != nil {
		return nil, err
	}
	whole := new(ledger.Ledger)
	if err := opened.ReadLedger(whole); err != nil {
		return nil, err
	}
	s.ledger = whole
	return whole, nil
}

// storedIntervalsSuit reports whether the store's intervals, which join short gaps, are exact for an idle limit.
func storedIntervalsSuit(idle time.Duration) bool { return idle >= transform.DefaultGrain }

// TimedLedger is Ledger with intervals that are exact for an idle limit. It derives them again if need be.
func (s *Snapshot) TimedLedger(idle time.Duration) (*ledger.Ledger, error) {
	if storedIntervalsSuit(idle) {
		return s.Ledger()
	}
	opened, err := s.Store()
	if err != nil {
		return nil, err
	}
	facts, err := opened.ReadFacts()
	if err != nil {
		return nil, err
	}
	return transform.Derive(facts, transform.Options{Host: opened.Info.Host, Grain: idle}), nil
}

// Ask calls ask with the snapshot's rows, and returns its answer unless any row could not be read.
// The intervals are exact for the idle limit, which is 0 for a question that is not about time.
func Ask[T any](s *Snapshot, idle time.Duration, ask func(ledger.Source) (T, error)) (T, error) {
	var none T
	idle = cmp.Or(idle, transform.DefaultGrain)
	if s.ledger != nil || !storedIntervalsSuit(idle) {
		whole, err := s.TimedLedger(idle)
		if err != nil {
			return none, err
		}
		return ask(whole)
	}
	opened, err := s.Store()
	if err != nil {
		return none, err
	}
	if s.catalog != nil {
		return query.AskWith(opened, s.catalog, ask)
	}
	return query.Ask(opened, ask)
}

// Read returns some tables of the ledger, each whole: every field of T that has a table tag.
func Read[T any](s *Snapshot) (*T, error) {
	opened, err := s.Store()
	if err != nil {
		return nil, err
	}
	tables := new(T)
	return tables, opened.ReadTables(tables)
}

// Counts returns the size of the ledger.
func (s *Snapshot) Counts() (store.Counts, error) {
	if s.ledger != nil {
		return store.CountsOf(s.ledger), nil
	}
	return s.store.Counts()
}

// Close releases the store. It may be called again.
func (s *Snapshot) Close() {
	if s.store != nil {
		s.store.Close()
		s.store = nil
	}
}
