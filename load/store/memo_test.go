package store

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/load/storedir"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

func beginEmpty(t *testing.T) *Update {
	t.Helper()
	lock := must(storedir.Dir(t.TempDir()).Lock(t.Context(), false))(t)
	t.Cleanup(func() { lock.Unlock() })
	update := must(Begin(lock, nil))(t)
	t.Cleanup(update.Close)
	return update
}

func TestATableThatIsWrittenInPartHoldsTheSlice(t *testing.T) {
	t.Parallel()
	u := beginEmpty(t)
	var inv ledger.Inventory
	for _, c := range []struct{ length, changed int }{
		{3*chunkRows + 5, 0}, {3*chunkRows + 5, chunkRows}, {4 * chunkRows, 4*chunkRows - 1}, {4*chunkRows + 1, 4 * chunkRows},
		{2 * chunkRows, 2*chunkRows - 1}, {chunkRows, -1}, {0, -1}, {1, 0},
	} {
		inv.Kinds = append(inv.Kinds, make([]record.Kind, c.length)...)[:c.length]
		if c.changed >= 0 {
			inv.Kinds[c.changed].Type += fmt.Sprint(c)
		}
		check(t, u.SaveInventory(&inv))
		var stored []record.Kind
		check(t, u.conn.Select(&stored, "SELECT type FROM internal.kinds"))
		misnumbered := must(u.conn.Count("SELECT count(*) FROM (SELECT no + 1 <> row_number() OVER () AS bad FROM internal.kinds) WHERE bad"))(t)
		if !slices.Equal(stored, inv.Kinds) || misnumbered > 0 {
			t.Fatalf("%+v: %d rows are stored, %d of them misnumbered", c, len(stored), misnumbered)
		}
	}
}

func TestAMemoThatWasEditedIsDropped(t *testing.T) {
	t.Parallel()
	u := beginEmpty(t)
	memo := &ledger.Memo{SessionMemos: []ledger.SessionMemo{{InputHash: 7}}, Sessions: []ledger.Session{{ID: "a"}}}
	check(t, u.AddOwnedRows(&ledger.OwnedRows{Usage: []ledger.Usage{{}}}))
	check(t, u.SaveMemo(memo))
	check(t, u.writeLedger(&ledger.Ledger{Sessions: memo.Sessions}, Info{}))
	if got := must(u.ReadMemo())(t); !reflect.DeepEqual(got, memo) {
		t.Fatalf("the memo came back as %+v", got)
	}
	check(t, u.conn.Exec("DELETE FROM sessions"))
	got := must(u.ReadMemo())(t)
	if rows := must(u.conn.Count("SELECT count(*) FROM internal.counted_usage"))(t); len(got.SessionMemos) > 0 || rows > 0 {
		t.Errorf("%d sessions and %d rows are left", len(got.SessionMemos), rows)
	}
}

func TestRowsAreFoundWhereverTheyLie(t *testing.T) {
	t.Parallel()
	u := beginEmpty(t)
	// Observations 1 to 5 take turns, in runs of many lengths, over more than a page.
	var rows record.Rows
	for run := 0; len(rows.Events) < pageRows+9000; run++ {
		for range 1 + run*run%3000 {
			position := record.Position{Observation: record.Key(1 + run%5), Pass: 1, Row: int32(len(rows.Events))}
			rows.Events = append(rows.Events, record.Event{EventHeader: record.EventHeader{Position: position}})
		}
	}
	check(t, u.AddRows(&rows))
	check(t, u.Record(inventory.Effects{}))
	check(t, u.noteFirstNewRows())
	before := must(u.TallyRows())(t)
	for _, wanted := range [][]record.Key{{3}, {5, 1}, {1, 2, 3, 4, 5}, {9}} {
		var facts ledger.Facts
		check(t, u.ReadRowsOf(wanted, &facts))
		want := slices.DeleteFunc(slices.Clone(rows.Events), func(e record.Event) bool { return !slices.Contains(wanted, e.Observation) })
		if !slices.EqualFunc(facts.Events, want, func(a record.EventHeader, b record.Event) bool { return a == b.EventHeader }) {
			t.Errorf("observations %v: got %d rows, want %d", wanted, len(facts.Events), len(want))
		}
	}

	// Observation 1 loses a row, 2 has one in another pass, and 3 has one replaced.
	check(t, u.conn.Exec(`DELETE FROM internal.events WHERE row_number IN (0, 3);
		UPDATE internal.events SET pass = 0 WHERE row_number = 1;
		INSERT INTO internal.events (observation_key, pass) VALUES (3, 1)`))
	for key, tally := range must(u.TallyRows())(t) {
		if isChanged := tally.HasNewRows || tally.Fingerprint != before[key].Fingerprint; isChanged != (key <= 3) {
			t.Errorf("observation %d: changed is %t", key, isChanged)
		}
	}
}
