package inventory

import (
	"fmt"
	"strings"

	"astore/extract/record"
)

// This file has the rules by which stored rows give way to others. The rows are too many to load for
// that, so the rules are SQL, which load runs on the store.
//
// Reading a file again: a row gives way to the one with its key in the new pass, unless it is larger.
// A file that is put back to an earlier state thus takes nothing from a response or a running total.
//
// A corrected rule: when a newer version of a parser has read an event, what older versions attached to
// that event is replaced, also in files that are gone and in imports. Otherwise a record whose key
// changed would count under both keys. Records that keep their key are left alone, since the largest
// copy of a key counts anyway. The replacement is written where the old record was, so the session
// that first held the event still owns it.

// AttachedTables are the tables whose records belong to an event.
var AttachedTables = []Table{Usage, Tools, Details}

// Partition is one of Count equal parts of the keys. Working by parts bounds the memory of a join.
type Partition struct{ Index, Count int64 }

func (p Partition) holds(key string) string {
	return fmt.Sprintf("abs(%s %% %d) = %d", key, p.Count, p.Index)
}

// isSameRecord is SQL that compares the key columns of two rows of a table.
func (t Table) isSameRecord(a, b string) string {
	terms := make([]string, len(t.Key))
	for i, column := range t.Key {
		terms[i] = fmt.Sprintf("%[1]s.%[3]s = %[2]s.%[3]s", a, b, column)
	}
	return strings.Join(terms, " AND ")
}

// ListLeftoversSQL fills the table leftovers with the positions of the records that a new pass has not
// brought again. It needs the table reread(reread_key, new_pass).
func ListLeftoversSQL() string {
	var selects []string
	for _, t := range AttachedTables {
		selects = append(selects, "SELECT observation_key, pass, row_number FROM "+t.Name+
			" JOIN reread ON reread_key = observation_key AND pass < new_pass")
	}
	return "CREATE OR REPLACE TEMP TABLE leftovers AS " + strings.Join(selects, " UNION ")
}

// DropRereadSQL deletes the rows that a new pass has brought again, but for those at the positions in
// the table leftovers. It needs the table reread too.
func (t Table) DropRereadSQL(part Partition) string {
	amount := "0"
	if t.Amount != "" {
		amount = t.Amount
	}
	rows := fmt.Sprintf(`SELECT t.rowid AS id, observation_key, %s, %s AS amount
		FROM %s t ANTI JOIN leftovers USING (observation_key, pass, row_number)
		JOIN reread ON reread_key = observation_key WHERE %s`,
		strings.Join(t.Key, ", "), amount, t.Name, part.holds("key"))
	return fmt.Sprintf(`DELETE FROM %[1]s WHERE rowid IN (
		SELECT old.id FROM (%[2]s AND pass < new_pass) old SEMI JOIN (%[2]s AND pass = new_pass) new
		ON old.observation_key = new.observation_key AND %[3]s AND old.amount <= new.amount);`,
		t.Name, rows, t.isSameRecord("old", "new"))
}

// IsOutdatedSQL holds for the events that a newer parser may have read too.
const IsOutdatedSQL = `parser_version < (SELECT max(parser_version) FROM internal.events)`

// EventSearch says among which events a newer reading is looked for.
type EventSearch struct {
	// FirstNewer is the row id from which newer events are searched.
	FirstNewer int64
	// HasFewerOutdated means that there are fewer outdated events than events to search.
	HasFewerOutdated bool
}

// MatchEventsSQL fills the table matched: each outdated event, with the best event that a newer parser
// made of the same row. That is one with its key or, within its session, with its bytes. It needs the
// table holders(key, provider, identity).
func MatchEventsSQL(part Partition, search EventSearch) string {
	// DuckDB builds a join on the smaller side only if it knows the size, so that side is a table.
	oldKind, newKind := "VIEW", "TABLE"
	if search.HasFewerOutdated {
		oldKind, newKind = newKind, oldKind
	}
	const events = `SELECT e.rowid AS id, e.*, provider, hash(identity) AS session
		FROM internal.events e JOIN holders h ON h.key = observation_key`
	const pairs = `SELECT old.id, old.observation_key, old.pass, old.row_number, old.time, old.context_id,
			new.observation_key AS new_observation, new.pass AS new_pass, new.row_number AS new_row,
			new.key AS new_key, new.context_id AS new_context, new.flags AS new_flags, new.parser_version AS new_version,
			old.session = new.session AS is_same_session, old.observation_key = new.observation_key AS is_same_file
		FROM old_events old JOIN new_events new ON old.provider = new.provider AND old.parser_version < new.parser_version`
	return fmt.Sprintf(`
		CREATE TEMP %[1]s old_events AS %[3]s WHERE %[4]s AND %[5]s;
		CREATE TEMP %[2]s new_events AS %[3]s WHERE e.rowid >= %[6]d AND parser_version > 0;
		CREATE OR REPLACE TEMP TABLE matched AS
		WITH by_key AS MATERIALIZED (%[7]s AND old.key = new.key),
			by_bytes AS (%[7]s AND old.content_hash = new.content_hash AND old.session = new.session
				WHERE old.content_hash <> 0 AND old.id NOT IN (SELECT id FROM by_key WHERE is_same_session))
		FROM (FROM by_key UNION ALL FROM by_bytes)
		QUALIFY row_number() OVER (PARTITION BY id
			ORDER BY is_same_file DESC, is_same_session DESC, new_version DESC, new_row <> row_number, new_observation, new_row) = 1;
		DROP %[1]s old_events;
		DROP %[2]s new_events;`,
		oldKind, newKind, events, IsOutdatedSQL, part.holds("e.key"), search.FirstNewer, pairs)
}

// ReplaceRecordsSQL replaces the records of the matched events. Another session's file can hold a copy
// of an event without its records, so there only a record replaces a record.
func (t Table) ReplaceRecordsSQL() string {
	isOfRow := "true"
	if t.OfWholeSession != "" {
		isOfRow = "NOT " + t.OfWholeSession
	}
	const atOld = "r.observation_key = m.observation_key AND r.pass = m.pass AND r.row_number = m.row_number"
	const atNew = "r.observation_key = new_observation AND r.pass = new_pass AND r.row_number = new_row"
	return fmt.Sprintf(`
		CREATE OR REPLACE TEMP TABLE newer AS
		SELECT m.id AS event_id, r.* REPLACE (m.observation_key AS observation_key, m.pass AS pass,
			m.row_number AS row_number, m.time AS time, if(r.context_id = new_context, m.context_id, r.context_id) AS context_id)
		FROM matched m JOIN %[1]s r ON %[2]s WHERE NOT is_same_file AND (is_same_session OR %[4]s);

		DELETE FROM %[1]s WHERE rowid IN (
			SELECT r.rowid FROM matched m JOIN %[1]s r ON %[3]s
			ANTI JOIN (FROM %[1]s WHERE observation_key IN (SELECT new_observation FROM matched)) kept
				ON kept.observation_key = new_observation AND kept.pass = new_pass AND %[5]s
			WHERE is_same_session OR %[4]s AND m.id IN (SELECT event_id FROM newer));

		INSERT INTO %[1]s BY NAME SELECT DISTINCT n.* EXCLUDE (event_id) FROM newer n
		ANTI JOIN %[1]s r ON r.observation_key = n.observation_key AND %[6]s
		ORDER BY observation_key, pass, row_number, key;`,
		t.Name, atNew, atOld, isOfRow, t.isSameRecord("kept", "r"), t.isSameRecord("n", "r"))
}

// ReplaceEventsSQL ends the work on the matched events. Those of a file that was read again go. Other
// files of the session take the newer key and flags, but for the flag that forgetting sets.
func ReplaceEventsSQL() string {
	return fmt.Sprintf(`
		DELETE FROM internal.events WHERE rowid IN (SELECT id FROM matched WHERE is_same_file);
		UPDATE internal.events e SET key = new_key, parser_version = new_version,
			flags = (new_flags & %d) | (flags & %d)
		FROM matched m WHERE e.rowid = m.id AND is_same_session AND NOT is_same_file;`, ^record.AfterRemoved, record.AfterRemoved)
}
