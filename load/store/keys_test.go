package store

import (
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

func TestEveryHolderOfASoughtKeyIsShown(t *testing.T) {
	t.Parallel()
	const small, large, copier, sharedKey = 1, 2, 3, -7
	var rows record.Rows
	addEvent := func(observation, key record.Key) {
		position := record.Position{Observation: observation, Pass: 1, Row: int32(len(rows.Events))}
		rows.Events = append(rows.Events, record.Event{EventHeader: record.EventHeader{Position: position, Key: key}})
	}
	addEvent(small, sharedKey)
	addEvent(large, sharedKey)
	for key := range record.Key(maxSoughtRows) {
		addEvent(large, key)
	}
	addEvent(copier, sharedKey)

	u := beginEmpty(t)
	check(t, u.AddRows(&rows))
	check(t, u.Record(inventory.Effects{}))
	must(u.TallyRows())(t)
	for _, sought := range []record.Key{small, large} {
		var holders []record.Key
		check(t, u.ScanKeys([]record.Key{sought}, func(keys []ledger.HeldKey) {
			for _, held := range keys {
				if held.Key == sharedKey {
					holders = append(holders, held.Observation)
				}
			}
		}))
		slices.Sort(holders)
		if !slices.Equal(holders, []record.Key{small, large, copier}) {
			t.Errorf("for the keys of observation %d, the holders are %v", sought, holders)
		}
	}
}
