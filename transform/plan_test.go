package transform_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/factstest"
	"astore/transform/ledger"
)

// memoryStore keeps between runs what a store does. Rows of its facts are only ever added or given another pass.
type memoryStore struct {
	facts *ledger.Facts
	memo  ledger.Memo
	owned ledger.OwnedRows
	// read has the observations whose rows the last run read.
	read map[record.Key]bool
}

func (s *memoryStore) ReadMemo() (*ledger.Memo, error) { return &s.memo, nil }

func (s *memoryStore) eachRow(visit func(record.Position, record.Key)) {
	for _, row := range s.facts.Events {
		visit(row.Position, row.Key)
	}
	for _, row := range s.facts.Usage {
		visit(row.Position, row.Key)
	}
	for _, row := range s.facts.Tools {
		visit(row.Position, row.Key)
	}
	for _, row := range s.facts.Details {
		visit(row.Position, row.Key)
	}
}

func (s *memoryStore) TallyRows() (map[record.Key]ledger.RowTally, error) {
	tallies := map[record.Key]ledger.RowTally{}
	s.eachRow(func(at record.Position, _ record.Key) {
		tally := tallies[at.Observation]
		tally.Rows++
		tally.Fingerprint = tally.Fingerprint.WithInt(int64(at.Pass))
		tallies[at.Observation] = tally
	})
	return tallies, nil
}

func without[T any](rows []T, isUnwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(rows), isUnwanted)
}

func (s *memoryStore) ReadRowsOf(keys []record.Key, into *ledger.Facts) error {
	for _, key := range keys {
		s.read[key] = true
	}
	into.Events = without(s.facts.Events, func(r record.EventHeader) bool { return !slices.Contains(keys, r.Observation) })
	into.Usage = without(s.facts.Usage, func(r record.Usage) bool { return !slices.Contains(keys, r.Observation) })
	into.Tools = without(s.facts.Tools, func(r record.ToolUse) bool { return !slices.Contains(keys, r.Observation) })
	into.Details = without(s.facts.Details, func(r record.Detail) bool { return !slices.Contains(keys, r.Observation) })
	return nil
}

func (s *memoryStore) ReadEventKeysOf(keys []record.Key) (events []record.EventHeader, _ error) {
	for _, event := range s.facts.Events {
		if slices.Contains(keys, event.Observation) {
			events = append(events, record.EventHeader{Position: event.Position, Key: event.Key})
		}
	}
	return events, nil
}

func (s *memoryStore) ScanKeys(_ []record.Key, visit func([]ledger.HeldKey)) error {
	s.eachRow(func(at record.Position, key record.Key) {
		visit([]ledger.HeldKey{{Observation: at.Observation, Key: key}})
	})
	return nil
}

func (s *memoryStore) DropOwnedRows(serials []ledger.SessionNo) error {
	s.owned = ledger.OwnedRows{
		Usage:     without(s.owned.Usage, func(r ledger.Usage) bool { return slices.Contains(serials, r.Session) }),
		ToolCalls: without(s.owned.ToolCalls, func(r ledger.ToolCall) bool { return slices.Contains(serials, r.Session) }),
		Intervals: without(s.owned.Intervals, func(r ledger.Interval) bool { return slices.Contains(serials, r.Session) }),
		Details:   without(s.owned.Details, func(r ledger.Detail) bool { return slices.Contains(serials, r.Session) }),
		Inherited: without(s.owned.Inherited, func(r ledger.InheritedRows) bool { return slices.Contains(serials, r.Owner) }),
	}
	return nil
}

func (s *memoryStore) AddOwnedRows(rows *ledger.OwnedRows) error {
	s.owned = joinRows(&s.owned, rows)
	return nil
}

func joinRows(a, b *ledger.OwnedRows) ledger.OwnedRows {
	return ledger.OwnedRows{
		Usage:     slices.Concat(a.Usage, b.Usage),
		ToolCalls: slices.Concat(a.ToolCalls, b.ToolCalls),
		Intervals: slices.Concat(a.Intervals, b.Intervals),
		Details:   slices.Concat(a.Details, b.Details),
		Inherited: slices.Concat(a.Inherited, b.Inherited),
	}
}

// run derives what changed, and returns the whole ledger.
func (s *memoryStore) run(t *testing.T, facts *ledger.Facts, batchRows int64) *ledger.Ledger {
	t.Helper()
	s.facts = facts
	s.read = map[record.Key]bool{}
	options := transform.Options{Host: factstest.Host, Grain: transform.DefaultGrain}
	plan, err := transform.NewPlan(s, &facts.Inventory, transform.PlanOptions{Options: options, BatchRows: batchRows})
	if err != nil {
		t.Fatal(err)
	}
	counted, err := plan.Count(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	l := counted.SmallTables()
	s.memo = *counted.Memo
	l.SetOwnedRows(new(joinRows(&s.owned, new(ledger.OwnedRows))), &s.memo)
	return l
}

// history makes random changes of every kind that counting depends on.
type history struct {
	*factstest.Builder
	random   *rand.Rand
	sessions []*factstest.Session
	minute   int
}

func (h *history) session() *factstest.Session { return h.sessions[h.random.IntN(len(h.sessions))] }

func (h *history) folder() string {
	return []string{"/w/a", "/w/a/", "/w/a/sub", "/w/b", "/w/c/", "/w/c"}[h.random.IntN(6)]
}

func (h *history) step(name string) {
	// Equal and earlier times are wanted too, because they change the order of precedence.
	h.minute = max(h.minute+h.random.IntN(3)*(h.random.IntN(30)-10), 0)
	s := h.session()
	switch h.random.IntN(3) {
	case 0:
		h.sessions = append(h.sessions, h.newFile(s, name))
	case 1:
		h.addRows(s)
	default:
		h.changeInventory(s, name)
	}
}

func (h *history) newFile(s *factstest.Session, name string) *factstest.Session {
	switch h.random.IntN(10) {
	case 0:
		return s.Fork(name)
	case 1:
		return s.Copy(name)
	case 2:
		return s.Subagent(name).Respond(h.minute, 5)
	case 3:
		return s.Move(name, h.folder(), h.minute)
	case 4:
		return s.BackUp("/backups/" + name)
	case 5:
		return s.OnHost(name)
	}
	return h.Session(name, h.folder()).Say(h.minute)
}

func (h *history) addRows(s *factstest.Session) {
	lastUsage := func() *record.Usage { return &s.Usage[len(s.Usage)-1] }
	few := record.NewKey("few").WithInt(h.random.Int64N(4))
	switch h.random.IntN(10) {
	case 0:
		s.In(h.folder()).Call(h.minute, "read").Fail(h.minute + 1)
	case 1:
		s.Say(h.minute).LastEvent().Key = few
	case 2:
		s.Respond(h.minute, 1+h.random.Int64N(9))
		lastUsage().Key = few.WithString("usage")
	case 3:
		s.Respond(h.minute, 7)
		lastUsage().Key = few.WithString("family")
		lastUsage().FamilyKey = true
	case 4:
		s.Respond(h.minute, 11)
		lastUsage().Key = record.StandInKey(h.session().File.Path)
		lastUsage().WholeSession = true
	case 5:
		s.Context.Tier = fmt.Sprint("tier", h.random.IntN(2))
		s.Bill(h.minute, record.UsageAmounts{Tokens: record.Tokens{CacheWrite: 9000, CacheRead: h.random.Int64N(4) / 3}})
	case 6:
		s.Note(h.minute, record.DetailValues{Type: record.ClientTotal, Name: record.TotalWithInherited, Tokens: 50_000})
	case 7:
		s.Note(h.minute, record.DetailValues{Type: record.CompactionSizes, Tokens: 9}).LastEvent().Flags |= record.Compaction
	case 8:
		s.Note(h.minute, record.DetailValues{Type: record.LimitHit}).Details[len(s.Details)-1].Time++
	default:
		s.Say(h.minute).Respond(h.minute+1, 3)
	}
}

func (h *history) changeInventory(s *factstest.Session, name string) {
	switch h.random.IntN(10) {
	case 0:
		s.File.Present = !s.File.Present
	case 1:
		// The file was read again, and its rows are no longer in it.
		s.File.Pass++
		s.Observation.Pass += h.random.Int32N(2)
	case 2:
		claim := factstest.Claim(name, h.folder())
		claim.ValidFrom = factstest.At(h.minute).String()
		h.Curate(claim)
	case 3:
		h.Edge(s, h.session(), "continuation")
	case 4:
		s.Observation.Title = name
	case 5:
		s.Observation.Remote = fmt.Sprint("example.com/team/repo", h.random.IntN(2))
	case 6:
		s.Observation.Lineage = record.Lineage{Relation: record.Fork, Parent: h.session().Observation.Identity}
	case 7:
		s.Observation.Ancestor = fmt.Sprint("unread", h.random.IntN(2))
	case 8:
		h.Relocate(record.Relocation{
			Time: factstest.At(h.minute), Relation: record.Moved, Mode: "move",
			Source: s.File.Path, Destination: h.session().File.Path, FromCwd: h.folder(),
		})
	default:
		h.Relocations = h.Relocations[:len(h.Relocations)/2]
		h.RepoRecords = h.RepoRecords[:len(h.RepoRecords)/2]
	}
}

func TestAnySeriesOfRunsEqualsWholeDerivation(t *testing.T) {
	for seed := range uint64(40) {
		h := &history{Builder: factstest.New(), random: rand.New(rand.NewPCG(seed, 4))}
		h.sessions = append(h.sessions, h.Session("first", h.folder()).Say(0))
		var store memoryStore
		for step := range 60 {
			h.step(fmt.Sprint("s", step))
			if h.random.IntN(3) == 0 {
				continue
			}
			got := reflect.ValueOf(store.run(t, h.Facts(), 1<<h.random.IntN(8))).Elem()
			want := reflect.ValueOf(h.Ledger()).Elem()
			for _, field := range reflect.VisibleFields(want.Type()) {
				a := got.FieldByIndex(field.Index)
				b := want.FieldByIndex(field.Index)
				if !field.Anonymous && a.Len()+b.Len() > 0 && !reflect.DeepEqual(a.Interface(), b.Interface()) {
					t.Fatalf("seed %d, step %d: %s:\n got %+v\nwant %+v", seed, step, field.Name, a, b)
				}
			}
		}
	}
}

func TestARunReadsOnlyTheClustersThatChanged(t *testing.T) {
	b := factstest.New()
	source := b.Session("source", "/w/a").Respond(10, 1)
	copied := source.Copy("copy")
	other := b.Session("other", "/w/b").Respond(20, 1)
	var store memoryStore
	expectRead := func(what string, sessions ...*factstest.Session) {
		t.Helper()
		store.run(t, b.Facts(), transform.DefaultBatchRows)
		want := map[record.Key]bool{}
		for _, s := range sessions {
			want[s.Observation.Key] = true
		}
		factstest.Expect(t, what, store.read, want)
	}
	expectRead("the first run", source, copied, other)
	expectRead("no change")
	copied.Say(30)
	expectRead("a copy grew", source, copied)
	expectRead("an older session in a new folder", b.Session("older", "/w/c").Say(0))
	b.Curate(factstest.Claim("named", "/w/b"))
	expectRead("a folder got a project", other)
}
