package inventory

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"astore/extract/record"
	"astore/transform/ledger"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEveryTableOfFactsIsListedWithItsColumns(t *testing.T) {
	var tagged, listed []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[ledger.Inventory]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("table"), ","); name != "" {
			tagged = append(tagged, name)
		}
	}
	for _, table := range tablesOf(OfStore, OfHost, OfFile, OfAgent, OfEveryHost) {
		listed = append(listed, table.Name)
	}
	expect(t, "tables of the inventory", slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(tagged)))
	expect(t, "tables of rows", len(RowTables()), reflect.TypeFor[record.Rows]().NumField())
	for _, table := range Tables {
		expect(t, table.Name+" is exported", table.ExportName != "", table.Scope != OfStore)
		if table.OwnerColumn() == "" {
			continue
		}
		if table.Retention == Kept && table.Scope != OfObservation {
			expect(t, table.Name+" has a key that fits", len(table.Key) > 0 && len(table.Key) < len(rowIdentity{}), true)
		}
		for _, column := range append([]string{table.OwnerColumn()}, table.Key...) {
			if fieldIndex(table.RowType(), "db", column) == nil {
				t.Errorf("%s has no column %s", table.Name, column)
			}
		}
	}
}

func apply(inv *ledger.Inventory, changes Changes) Effects {
	changes.Dictionary = NewDictionary(inv)
	changes.Inspect = func(_ []record.Context, _ *record.SidecarRecords, before record.Machine, _ record.Time) record.Machine {
		return before
	}
	return Apply(inv, changes)
}

const sidecarFile record.Key = 1

func line(key record.Key) record.SourceLine { return record.SourceLine{File: sidecarFile, Key: key} }

func TestAReadingSupersedesWhatItsFileSaid(t *testing.T) {
	const file = sidecarFile
	present := record.File{Key: file, Present: true}
	edited := record.SidecarRecords{
		Titles:       []record.Title{{SourceLine: line(2), Title: "edited"}},
		LineageNames: []record.LineageName{{SourceLine: line(2), Name: "edited"}},
	}
	for name, c := range map[string]struct {
		changes                 Changes
		titles, names, problems string
	}{
		"read again": {
			changes: Changes{Results: []record.FileResult{{File: present, Records: edited}}},
			titles:  "edited", names: "first edited",
		},
		"unreadable": {
			changes: Changes{Results: []record.FileResult{{File: present, Failed: true, Problems: []record.Problem{{File: file, Code: "new"}}}}},
			titles:  "first second", names: "first second", problems: "new",
		},
		"gone": {
			changes: Changes{Gone: []record.File{{Key: file}}},
			names:   "first second", problems: "old",
		},
		"read on": {
			changes: Changes{Results: []record.FileResult{{File: present, Continued: true}}},
			names:   "first second", problems: "old",
		},
	} {
		inv := &ledger.Inventory{Problems: []record.Problem{{File: file, Code: "old"}, {Code: "of the last scan"}}}
		for i, text := range []string{"first", "second"} {
			inv.Titles = append(inv.Titles, record.Title{SourceLine: line(record.Key(i + 1)), Title: text})
			inv.LineageNames = append(inv.LineageNames, record.LineageName{SourceLine: line(record.Key(i + 1)), Name: text})
		}
		apply(inv, c.changes)
		expect(t, name+": titles", join(inv.Titles, func(r record.Title) string { return r.Title }), c.titles)
		expect(t, name+": names", join(inv.LineageNames, func(r record.LineageName) string { return r.Name }), c.names)
		expect(t, name+": problems", join(inv.Problems, func(p record.Problem) string { return p.Code }), c.problems)
	}
}

func join[T any](rows []T, text func(T) string) string {
	var words []string
	for _, row := range rows {
		words = append(words, text(row))
	}
	return strings.Join(words, " ")
}

func TestANewPassRereadsCarriesOrLeavesEachObservation(t *testing.T) {
	const reread, unchanged, deleted, added = 1, 2, 3, 4
	inv := &ledger.Inventory{Observations: []record.Observation{{Key: reread, Pass: 1}, {Key: unchanged, Pass: 1}, {Key: deleted, Pass: 1}}}
	effects := apply(inv, Changes{Results: []record.FileResult{{
		File:         record.File{Key: 9, Pass: 2, Present: true},
		Observations: []record.Observation{{Key: reread, Pass: 2}, {Key: added, Pass: 2}},
		Unchanged:    []record.Key{unchanged},
	}}})
	expect(t, "reread", effects.Reread, []RereadObservation{{Key: reread, Pass: 2}})
	expect(t, "carried", effects.Carried, []CarriedObservation{{Key: unchanged, FromPass: 1, ToPass: 2}})
	expect(t, "passes", join(inv.Observations, func(o record.Observation) string { return fmt.Sprint(o.Pass) }), "2 2 1 2")
}

// addSession adds a session in a file at a pass, keyed as extract keys it.
func addSession(inv *ledger.Inventory, host, path, id string, pass int32) record.Key {
	file := record.File{Key: record.FileKey(host, path), Host: host, Path: path, Pass: pass, Present: true, Cursor: "cursor"}
	inv.Files = upsert(inv.Files, []record.File{file}, func(f *record.File) record.Key { return f.Key })
	observation := record.Observation{File: file.Key, Pass: pass}
	observation.ProviderID = id
	observation.Title = "generated"
	observation.Key = observationKey(file.Key, &observation)
	inv.Observations = append(inv.Observations, observation)
	return observation.Key
}

func TestAnExportHasOnlyItsHostsFactsAndNoText(t *testing.T) {
	var facts ledger.Facts
	own := addSession(&facts.Inventory, "", "/own", "own", 1)
	foreign := addSession(&facts.Inventory, "other", "/foreign", "foreign", 1)
	addSession(&facts.Inventory, "", "", "forgotten", 1)
	summaries := []ledger.Summary{{Observation: own, Cwds: []string{"/mine"}}, {Observation: foreign, Cwds: []string{"/theirs"}}}
	facts.Checkouts = []record.Checkout{{Folder: "/mine"}, {Folder: "/theirs"}, {Host: "other", Folder: "/there"}}
	asked := record.Tombstone{SourceLine: record.SourceLine{Path: "/sidecar"}, Kind: record.TimeTombstone, Before: 5}
	facts.Tombstones = []record.Tombstone{asked, asked, {Kind: record.NameTombstone, Excluded: true}}

	KeepExportable(&facts.Inventory, summaries, "")
	expect(t, "files", join(facts.Files, func(f record.File) string { return f.Path + f.Cursor }), "/own")
	expect(t, "sessions", join(facts.Observations, func(o record.Observation) string { return o.ProviderID + o.Title }), "own")
	expect(t, "checkouts", join(facts.Checkouts, func(c record.Checkout) string { return c.Folder }), "/mine")
	expect(t, "tombstones", join(facts.Tombstones, func(t record.Tombstone) string { return string(t.Kind) + t.Path }), "before")
}

func TestMergingKeepsWhatOnlyTheEarlierSideHasAsAbsent(t *testing.T) {
	for isLater, want := range map[bool]string{true: "stored:2 both:3 exported:3", false: "exported:2 both:3 stored:3"} {
		stored := &ledger.Inventory{}
		both := addSession(stored, "other", "/db", "both", 3)
		addSession(stored, "other", "/db", "stored", 3)
		export := &Export{Host: "other", StoredHost: "other", IsLater: isLater}
		exportedKey := addSession(&export.Inventory, "", "/db", "both", 3)
		addSession(&export.Inventory, "", "/db", "exported", 3)

		matches := Merge(stored, export)
		expect(t, "files", len(stored.Files), 1)
		expect(t, "passes", join(stored.Observations, func(o record.Observation) string { return fmt.Sprint(o.ProviderID, ":", o.Pass) }), want)
		expect(t, "match", matches[0], ObservationMatch{Key: both, ExportedKey: exportedKey, PassLimit: 2})
	}
}

func TestALostSidecarIsRestoredUnderAnotherName(t *testing.T) {
	stored := &ledger.Inventory{}
	export := &Export{Host: "this", IsMissingSidecar: func(path string) bool { return path == "/store/lost" }}
	addSession(&export.Inventory, "", "/store/lost", "a", 1)
	addSession(&export.Inventory, "", "/store/there", "b", 1)
	Merge(stored, export)
	expect(t, "paths", join(stored.Files, func(f record.File) string { return f.Path }), "/store/lost.restored /store/there")
	expect(t, "key", stored.Files[0].Key, record.FileKey("", "/store/lost.restored"))
}

func TestMergingTellsRowsApartByEveryColumnOfTheirKey(t *testing.T) {
	stored := &ledger.Inventory{}
	stored.Checkouts = []record.Checkout{{Host: "other", Folder: "/src", Root: "earlier", ReplacedAt: 5}}
	export := &Export{Host: "other", StoredHost: "other", IsLater: true}
	export.Inventory.Checkouts = []record.Checkout{{Folder: "/src", Root: "present"}}
	Merge(stored, export)
	expect(t, "checkouts", join(stored.Checkouts, func(c record.Checkout) string { return c.Root }), "earlier present")
}
