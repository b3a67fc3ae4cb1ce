package pipeline

import (
	"errors"

	"astore/load"
	"astore/transform"
)

// snapshot is the store at one revision: open for reading, or just derived and still in memory.
type snapshot struct {
	info   load.Info
	store  *load.Store
	ledger *transform.Ledger
}

// openSnapshot opens the store. Without one the snapshot is empty, with schema version 0.
func openSnapshot(dir load.Dir) (*snapshot, error) {
	store, err := dir.Open()
	if errors.Is(err, load.ErrNoStore) {
		return &snapshot{}, nil
	} else if err != nil {
		return nil, err
	}
	return &snapshot{info: store.Info, store: store}, nil
}

// isReadable is false when the store is missing or has to be migrated.
func (s *snapshot) isReadable() bool {
	return s.ledger != nil || s.store != nil && !s.store.IsOutdated()
}

// parts picks the tables that a question needs, as pointers to the ledger's slices.
type parts func(*transform.Ledger) []any

// read gives the ledger, with at least the given parts; nil means all of it.
func (s *snapshot) read(needed parts) (*transform.Ledger, error) {
	if s.ledger != nil {
		return s.ledger, nil
	}
	ledger := &transform.Ledger{}
	if needed != nil {
		return ledger, s.store.ReadLedger(ledger, needed(ledger)...)
	}
	if err := s.store.ReadLedger(ledger); err != nil {
		return nil, err
	}
	s.ledger = ledger
	return ledger, nil
}

func (s *snapshot) counts() (load.Counts, error) {
	if s.ledger != nil {
		return load.CountsOf(s.ledger), nil
	}
	return s.store.Counts()
}

func (s *snapshot) close() {
	if s.store != nil {
		s.store.Close()
		s.store = nil
	}
}
