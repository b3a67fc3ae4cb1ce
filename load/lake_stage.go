package load

import (
	"fmt"
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// exportTable is a table of an export, as a query.
type exportTable struct {
	name, query string
	// time gives a row's month, and order the order within it.
	time, order string
}

// stageExport gives the queries for all that one host read itself. host is as files record it.
func (s *Store) stageExport(host, name string) ([]exportTable, error) {
	facts, err := s.ReadFacts()
	if err != nil {
		return nil, err
	}
	keepHost(facts, host)
	var tables []exportTable
	for _, t := range exportedTables(&facts.Inventory) {
		staged := "own_" + t.exportedName()
		if err := scratchTable(s.conn, staged, "AS FROM "+t.name+" LIMIT 0", t.rows.Interface()); err != nil {
			return nil, err
		}
		tables = append(tables, exportTable{t.exportedName(), "SELECT " + t.exportedColumns() + " FROM " + staged, "NULL::TIMESTAMP", "ALL"})
	}
	for _, t := range travellingRows {
		names, joins := duck.Columns(reflect.TypeFor[record.Context]()), "JOIN internal.contexts c ON c.no = context_id"
		if t.hasKind() {
			names, joins = names+", type, subtype, role", joins+" JOIN internal.kinds k ON k.no = kind_id"
		}
		query := fmt.Sprintf("SELECT %s, %s FROM %s %s WHERE observation_key IN (SELECT key FROM own_observations)",
			t.plainColumns(), names, t.stored, joins)
		tables = append(tables, exportTable{t.exported, query, "time", "ALL"})
	}
	totals, err := s.stageTotals(transform.Derive(facts, transform.Options{Host: name}))
	return append(tables, totals...), err
}

// stageTotals gives the tables for other engines. Their keys are the same on every host, so that
// counting once needs no provider's rules.
func (s *Store) stageTotals(ledger *transform.Ledger) ([]exportTable, error) {
	for _, t := range tablesOf(ledger) {
		if slices.ContainsFunc([]any{&ledger.Sessions, &ledger.Dimensions, &ledger.Usage, &ledger.Intervals}, t.is) {
			if err := scratchTable(s.conn, "lake_"+t.exportedName(), "AS FROM "+t.name+" LIMIT 0", t.rows.Interface()); err != nil {
				return nil, err
			}
		}
	}
	const credited = `, s.id AS session_id, s.provider, p.project, p.folder, p.branch, p.model FROM %s r
		JOIN lake_sessions s ON s.no = r.session_no JOIN lake_places p ON p.no = r.place_no`
	// A row that ends no gap here may end one on another host, and this host has it too.
	const gapless = ` UNION ALL BY NAME SELECT key, epoch_ms(min(time)) AS end_ms FROM internal.events ANTI JOIN lake_owned_intervals USING (key)
		WHERE time IS NOT NULL AND observation_key IN (SELECT key FROM own_observations) GROUP BY key`
	return []exportTable{
		{
			"usage", "SELECT r.key, r.time, input, output, cache_read, cache_write, cache_write_1h, client_cost, whole_session" +
				fmt.Sprintf(credited, "lake_owned_usage"), "time", "time, key",
		},
		{
			"intervals", "SELECT r.key, epoch_ms(r.start_time) AS start_ms, epoch_ms(r.time) AS end_ms" +
				fmt.Sprintf(credited, "lake_owned_intervals") + gapless, "epoch_ms(end_ms)", "end_ms, key",
		},
	}, nil
}

// keepHost reduces facts to what may leave the machine for one host. The rows of transcripts are
// left alone: without their observations they count for nothing.
func keepHost(facts *transform.Facts, host string) {
	tombstones := travellingTombstones(facts.Tombstones)
	dropGeneratedTitles(&facts.Inventory)
	isOwn := map[record.Key]bool{}
	// A file without a path is forgotten, and only noted so that it is not read again.
	facts.Files = slices.DeleteFunc(facts.Files, func(f record.File) bool { return f.Host != host || f.Path == "" })
	for i := range facts.Files {
		facts.Files[i].Cursor, isOwn[facts.Files[i].Key] = "", true
	}
	for _, t := range travellingTables(&facts.Inventory) {
		if column := t.column(fileColumn); column != nil {
			t.filter(func(row reflect.Value) bool { return isOwn[keyAt(row, column)] })
		} else {
			column = t.column(hostColumn)
			t.filter(func(row reflect.Value) bool { return row.FieldByIndex(column).String() == host })
		}
	}
	facts.Tombstones, facts.AgentHistory = tombstones, facts.OfHost(host)
	dropForeignCheckouts(facts)
}

// travellingTombstones gives each once, whoever made it, so that they reach every machine.
func travellingTombstones(all []record.Tombstone) (tombstones []record.Tombstone) {
	isListed := map[record.Key]bool{}
	for _, tombstone := range all {
		if key := tombstone.Identity(); !tombstone.Excluded && !isListed[key] {
			tombstone.SourceLine, isListed[key] = record.SourceLine{Key: key}, true
			tombstones = append(tombstones, tombstone)
		}
	}
	return tombstones
}

// dropForeignCheckouts drops what this machine saw of folders that only imported rows name.
func dropForeignCheckouts(facts *transform.Facts) {
	isOwn := make(map[record.Key]bool, len(facts.Observations))
	for i := range facts.Observations {
		isOwn[facts.Observations[i].Key] = true
	}
	// ownsFolder has true for a folder of own rows, and false for one of imported rows only.
	ownsFolder := map[string]bool{}
	var last record.EventHeader
	for _, moment := range facts.Events {
		if moment.Observation != last.Observation || moment.Context != last.Context {
			folder := facts.Contexts[moment.Context].Cwd
			ownsFolder[folder], last = ownsFolder[folder] || isOwn[moment.Observation], moment
		}
	}
	for i := range facts.Relocations {
		ownsFolder[facts.Relocations[i].FromCwd] = true
	}
	facts.Checkouts = slices.DeleteFunc(facts.Checkouts, func(checkout record.Checkout) bool {
		owns, isNamed := ownsFolder[checkout.Folder]
		return isNamed && !owns
	})
}
