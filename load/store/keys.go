package store

import (
	"astore/extract/record"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// maxSoughtRows is how many keys DuckDB searches for at once. With more, handing over all keys is faster.
const maxSoughtRows = 1 << 17

// ScanKeys shows at least every row that has the key of a row of some observations.
func (s *Store) ScanKeys(observations []record.Key, visit func([]ledger.HeldKey)) error {
	var rows int64
	for _, index := range s.indexes {
		for _, key := range observations {
			for _, part := range index.partsOf(key) {
				rows += part.Rows
			}
		}
	}
	if rows > maxSoughtRows {
		return s.scanAllKeys(visit)
	}
	if err := s.listSoughtKeys(observations); err != nil {
		return err
	}
	for _, t := range inventory.RowTables() {
		var keys []ledger.HeldKey
		if err := s.conn.Select(&keys, "SELECT observation_key, key FROM "+t.Name+" WHERE key IN (FROM sought)"); err != nil {
			return err
		}
		visit(keys)
	}
	return nil
}

// listSoughtKeys puts the keys of the rows of some observations into the table "sought".
func (s *Store) listSoughtKeys(observations []record.Key) error {
	var sought, keys []ledger.HeldKey
	for _, index := range s.indexes {
		if err := readRowsOf(s.conn, index, "key", observations, &keys); err != nil {
			return err
		}
		sought = append(sought, keys...)
	}
	return s.ScratchTable("sought", "(key BIGINT)", sought)
}

func (s *Store) scanAllKeys(visit func([]ledger.HeldKey)) error {
	keys := make([]ledger.HeldKey, 0, pageRows)
	for _, index := range s.indexes {
		var end int64
		for _, part := range index.parts {
			end = max(end, part.Last+1)
		}
		for first := int64(0); first < end; first += pageRows {
			keys = keys[:0]
			page := span{First: first, Last: first + pageRows - 1}
			if err := s.conn.Select(&keys, index.query("observation_key, key", page)); err != nil {
				return err
			}
			visit(keys)
		}
	}
	return nil
}
