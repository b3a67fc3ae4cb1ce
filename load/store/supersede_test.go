package store

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"astore/extract/record"
	"astore/load/schema"
	"astore/load/storedir"
	"astore/transform/inventory"
	"astore/transform/ledger"
)

// The observations of the tests. All but fork and stranger are of one session.
const (
	live record.Key = iota + 1
	deleted
	fork
	stranger
)

var holders = []record.Observation{
	{Key: live, Provider: "a", Session: record.Session{Identity: "one"}},
	{Key: deleted, Provider: "a", Session: record.Session{Identity: "one"}},
	{Key: fork, Provider: "a", Session: record.Session{Identity: "two"}},
	{Key: stranger, Provider: "b", Session: record.Session{Identity: "one"}},
}

// row is an event with at most one usage record.
type row struct {
	in             record.Key
	pass, version  int32
	event, content record.Key
	response       record.Key
	tokens         int64
	isWholeSession bool
}

type storedUsage struct {
	In       record.Key `db:"observation_key"`
	Response record.Key `db:"key"`
	Tokens   int64      `db:"input"`
}

func addRows(t *testing.T, u *Update, rows []row) {
	var batch record.Rows
	for _, r := range rows {
		position := record.Position{Observation: r.in, Pass: r.pass, Row: int32(r.content)}
		header := record.EventHeader{Position: position, Key: r.event, Time: 1000}
		batch.Events = append(batch.Events, record.Event{EventHeader: header, Hash: r.content, ParserVersion: r.version})
		if r.response != 0 {
			amounts := record.UsageAmounts{Tokens: record.Tokens{Input: r.tokens}, WholeSession: r.isWholeSession}
			batch.Usage = append(batch.Usage, record.Usage{Position: position, Key: r.response, Time: 1000, UsageAmounts: amounts})
		}
	}
	check(t, u.AddRows(&batch))
}

func TestWhichRowsGiveWay(t *testing.T) {
	cases := []struct {
		name          string
		stored, added []row
		want          []storedUsage
		wantEvents    int64
	}{
		{
			name: "a row that is read again is replaced, and one that left the file stays",
			stored: []row{
				{in: live, pass: 1, version: 2, event: 1, content: 1, response: 7, tokens: 5},
				{in: live, pass: 1, version: 2, event: 2, content: 2, response: 8, tokens: 6},
			},
			added: []row{{in: live, pass: 2, version: 2, event: 1, content: 1, response: 7, tokens: 9}},
			want:  []storedUsage{{live, 7, 9}, {live, 8, 6}}, wantEvents: 2,
		},
		{
			name:   "a file put back to an earlier state keeps the larger record",
			stored: []row{{in: live, pass: 1, version: 2, event: 1, content: 1, response: 7, tokens: 700}},
			added:  []row{{in: live, pass: 2, version: 2, event: 1, content: 1, response: 7, tokens: 1}},
			want:   []storedUsage{{live, 7, 1}, {live, 7, 700}}, wantEvents: 1,
		},
		{
			name: "a newer parser that finds no usage in a row withdraws it",
			stored: []row{
				{in: live, pass: 1, event: 1, content: 1, response: 7, tokens: 5},
				{in: live, pass: 1, event: 2, content: 2, response: 8, tokens: 6},
			},
			added: []row{{in: live, pass: 2, version: 2, event: 1, content: 1}},
			want:  []storedUsage{{live, 8, 6}}, wantEvents: 2,
		},
		{
			name: "a row whose keys changed is known by its bytes, also in a deleted copy",
			stored: []row{
				{in: live, pass: 1, event: 1, content: 1, response: 7, tokens: 5},
				{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 5},
			},
			added: []row{{in: live, pass: 2, version: 2, event: 3, content: 1, response: 9, tokens: 4}},
			want:  []storedUsage{{live, 9, 4}, {deleted, 9, 4}}, wantEvents: 2,
		},
		{
			name:   "an older export that arrives later is corrected too",
			stored: []row{{in: live, pass: 1, version: 2, event: 1, content: 1, response: 9, tokens: 4}},
			added:  []row{{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 5}},
			want:   []storedUsage{{live, 9, 4}, {deleted, 9, 4}}, wantEvents: 2,
		},
		{
			name:   "a fork corrects its deleted parent, which keeps a record to own",
			stored: []row{{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 5}},
			added:  []row{{in: fork, pass: 1, version: 2, event: 1, content: 4, response: 9, tokens: 5}},
			want:   []storedUsage{{deleted, 9, 5}, {fork, 9, 5}}, wantEvents: 2,
		},
		{
			name:   "a fork's copy without usage takes nothing away",
			stored: []row{{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 5}},
			added:  []row{{in: fork, pass: 1, version: 2, event: 1, content: 1}},
			want:   []storedUsage{{deleted, 7, 5}}, wantEvents: 2,
		},
		{
			name:   "a fork's own total does not replace its parent's",
			stored: []row{{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 5, isWholeSession: true}},
			added:  []row{{in: fork, pass: 1, version: 2, event: 1, content: 1, response: 9, tokens: 3, isWholeSession: true}},
			want:   []storedUsage{{deleted, 7, 5}, {fork, 9, 3}}, wantEvents: 2,
		},
		{
			name:   "a deleted file keeps a larger record of the same key",
			stored: []row{{in: deleted, pass: 1, event: 1, content: 1, response: 7, tokens: 50}},
			added:  []row{{in: live, pass: 1, version: 2, event: 1, content: 1, response: 7, tokens: 5}},
			want:   []storedUsage{{live, 7, 5}, {deleted, 7, 50}}, wantEvents: 2,
		},
		{
			name:   "the versions of two providers are not compared",
			stored: []row{{in: stranger, pass: 1, version: 1, event: 1, content: 1, response: 7, tokens: 5}},
			added:  []row{{in: live, pass: 1, version: 2, event: 1, content: 1}},
			want:   []storedUsage{{stranger, 7, 5}}, wantEvents: 2,
		},
	}
	lock := must(storedir.Dir(t.TempDir()).Lock(t.Context(), false))(t)
	defer lock.Unlock()
	u := must(Begin(lock, nil))(t)
	defer u.Close()
	for _, c := range cases {
		check(t, u.conn.Exec("DELETE FROM internal.events; DELETE FROM internal.usage"))
		addRows(t, u, c.stored)
		check(t, u.finishRows())
		check(t, u.noteFirstNewRows())
		addRows(t, u, c.added)
		effects := inventory.Effects{Observations: holders}
		if first := c.added[0]; first.pass > 1 {
			effects.Reread = []inventory.RereadObservation{{Key: first.in, Pass: first.pass}}
		}
		check(t, u.Record(effects))

		var got []storedUsage
		check(t, u.conn.Select(&got, "SELECT observation_key, key, input FROM internal.usage ORDER BY ALL"))
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
		if events := must(u.conn.Count("SELECT count(*) FROM internal.events"))(t); events != c.wantEvents {
			t.Errorf("%s: %d events, want %d", c.name, events, c.wantEvents)
		}
	}
}

func TestAFileThatIsNoSessionLosesItsRows(t *testing.T) {
	const journal, transcript = record.Key(10), record.Key(11)
	inv := &ledger.Inventory{Observations: []record.Observation{{Key: live, File: transcript}, {Key: fork, File: journal}}}
	effects := inventory.Apply(inv, inventory.Changes{
		Results:    []record.FileResult{{File: record.File{Key: journal}, NoSession: true}},
		Dictionary: new(record.Dictionary),
		Inspect: func([]record.Context, *record.SidecarRecords, record.Machine, record.Time) record.Machine {
			return record.Machine{}
		},
	})
	commitUnder(t, schema.Current, storedir.Dir(t.TempDir()), "any", func(u *Update) {
		addRows(t, u, []row{{in: live, event: 1, response: 7, tokens: 5}, {in: fork, event: 2, response: 8, tokens: 6}})
		check(t, u.Record(effects))
		tokens := must(u.conn.Count("SELECT sum(input)::BIGINT FROM internal.usage"))(t)
		if tokens != 5 || len(inv.Observations) != 1 {
			t.Errorf("%d tokens in %d observations are left, want 5 in 1", tokens, len(inv.Observations))
		}
	})
}

func TestPartitionsCoverEveryKeyOnce(t *testing.T) {
	commitUnder(t, schema.Current, storedir.Dir(t.TempDir()), "any", func(u *Update) {
		const rows = partitionRows + 1000
		check(t, u.conn.Exec(fmt.Sprintf(`INSERT INTO internal.events (observation_key, pass, key)
			SELECT %d, pass, (hash(n) >> 1)::BIGINT - (1::BIGINT << 62) FROM range(%d) a(n), range(1, 3) b(pass)`, live, rows)))
		check(t, u.Record(inventory.Effects{Reread: []inventory.RereadObservation{{Key: live, Pass: 2}}}))
		if left := must(u.conn.Count("SELECT sum(pass)::BIGINT FROM internal.events"))(t); left != 2*rows {
			t.Errorf("the passes add up to %d, want %d rows of pass 2", left, rows)
		}
	})
}
