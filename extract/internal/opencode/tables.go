package opencode

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// The tables that are read. Version 2 copies the first three into the last two under the same ids,
// and leaves them behind. A database that it begins has only the last two.
const (
	sessionTable    = "session"
	messageTable    = "message"
	partTable       = "part"
	sessionTableV2  = "session_v2"
	messageTableV2  = "session_message"
	updatedAtColumn = "time_updated"
)

var readTables = []string{sessionTable, messageTable, partTable, sessionTableV2, messageTableV2}

// schema has the columns of each table that is read. A missing table has none.
type schema map[string]sqlitefile.ColumnSet

func readSchema(db *sql.DB) (schema, error) {
	tables := schema{}
	for _, table := range readTables {
		columns, err := sqlitefile.Columns(db, table)
		if err != nil {
			return nil, err
		}
		tables[table] = columns
	}
	return tables, nil
}

func (s schema) has(table string) bool { return len(s[table]) > 0 }

// listSessions returns the sessions by id, without messages. The newer table's row replaces the older's.
func (s schema) listSessions(db *sql.DB, titles bool) (map[string]session, error) {
	sessions := map[string]session{}
	for _, table := range []string{sessionTable, sessionTableV2} {
		if !s.has(table) {
			continue
		}
		columns := maps.Clone(s[table])
		columns["title"] = columns["title"] && titles
		list := []string{
			columns.Text("id", "parent_id", "fork_session_id", "directory", "title", "version", "time_created"),
			columns.Integers("tokens_input", "tokens_output", "tokens_reasoning", "tokens_cache_read", "tokens_cache_write"),
			columns.Reals("cost"),
		}
		err := sqlitefile.EachRow(db, func(rows *sql.Rows) error {
			found, err := scanSession(rows)
			found.isV2 = table == sessionTableV2
			sessions[found.id] = found
			return err
		}, "SELECT "+strings.Join(list, ", ")+" FROM "+table+" WHERE id <> ''")
		if err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func scanSession(rows *sql.Rows) (session, error) {
	var s session
	var created string
	var tokens record.Tokens
	var reasoning int64
	err := rows.Scan(&s.id, &s.parent, &s.forkedFrom, &s.cwd, &s.title, &s.version, &created,
		&tokens.Input, &tokens.Output, &reasoning, &tokens.CacheRead, &tokens.CacheWrite, &s.clientCost)
	var scanner jscan.Scanner
	scanner.Reset([]byte(`"` + created + `"`))
	s.created = scanner.Time()
	s.clientTokens = tokens.Sum() + reasoning
	return s, err
}

// canFingerprint reports whether the messages say when they last changed.
func (s schema) canFingerprint() bool {
	return !slices.ContainsFunc([]string{messageTable, messageTableV2}, func(table string) bool {
		return s.has(table) && !s[table][updatedAtColumn]
	})
}

// fingerprint returns a hash that changes when a session does, without loading any of its text.
// Parts are only counted, since a message is written again after its last part.
func (s schema) fingerprint(db *sql.DB, of *session) (record.Key, error) {
	const changes = "printf('%d %!.20g %!.20g', count(*), total(" + updatedAtColumn + "), total(octet_length(data)))"
	summaries := []struct{ table, value string }{{messageTable, changes}, {messageTableV2, changes}, {partTable, "count(*)"}}
	fingerprint := record.HashOf(fmt.Append(nil, *of))
	for _, summary := range summaries {
		if !s.has(summary.table) {
			continue
		}
		var value string
		err := db.QueryRow("SELECT "+summary.value+" FROM "+summary.table+" WHERE session_id = ?", of.id).Scan(&value)
		if err != nil {
			return 0, err
		}
		fingerprint = fingerprint.WithString(value)
	}
	return fingerprint, nil
}
