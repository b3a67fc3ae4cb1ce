package compat

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"unicode"

	_ "github.com/mattn/go-sqlite3" // The database/sql driver.

	"astore/extract/record"
	"astore/load"
	"astore/load/internal/rowjson"
)

// SQLiteName is the database that agent-session-store built, and that pi-session-move still writes.
const SQLiteName = "session-store.sqlite"

// event is one row of one file. Events are too many to be in the ledger, so only the view
// compat.events defines them.
type event struct {
	ID              string      `json:"id" db:"id"`
	SessionID       string      `json:"sessionId" db:"session_id"`
	ObservationID   string      `json:"observationId" db:"observation_id"`
	SourceID        string      `json:"sourceId" db:"source_id"`
	Provider        string      `json:"provider" db:"provider"`
	ProviderEventID string      `json:"providerEventId" db:"provider_event_id"`
	EventType       string      `json:"eventType" db:"event_type"`
	Timestamp       string      `json:"timestamp" db:"timestamp"`
	Ordinal         int32       `json:"ordinal" db:"ordinal"`
	RowNumber       int32       `json:"rowNumber" db:"row_number"`
	Role            string      `json:"role" db:"role"`
	ToolName        string      `json:"toolName" db:"tool_name"`
	ByteOffset      int64       `json:"byteOffset" db:"byte_offset"`
	ByteCount       int32       `json:"byteCount" db:"byte_count"`
	ContentSHA256   string      `json:"contentSha256" db:"content_sha256"`
	Metadata        rowjson.Raw `json:"metadata" db:"metadata_json"`
}

// The file is thrown away unless it is finished, so it needs no journal until then. pi-session-move
// replaces a session's row with one under an id of its own; the trigger hands the old id's place in
// its thread to the new one, so that the resume target stays.
const (
	beginSQLite  = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; BEGIN"
	replacedID   = "(SELECT id FROM sessions WHERE canonical_key = NEW.canonical_key)"
	finishSQLite = `
CREATE UNIQUE INDEX idx_sessions_canonical_key ON sessions(canonical_key);
CREATE INDEX idx_events_session_ordinal ON events(session_id, ordinal);
CREATE INDEX idx_events_session_timestamp ON events(session_id, timestamp);
CREATE INDEX idx_events_provider_timestamp ON events(provider, timestamp);
CREATE TRIGGER keep_replaced_session BEFORE INSERT ON sessions
WHEN EXISTS (SELECT 1 FROM sessions WHERE canonical_key = NEW.canonical_key AND id <> NEW.id) BEGIN
	UPDATE session_observations SET session_id = NEW.id WHERE session_id = ` + replacedID + `;
	UPDATE thread_members SET session_id = NEW.id WHERE session_id = ` + replacedID + `;
	UPDATE thread_resume_targets SET
		recommended_session_id = replace(recommended_session_id, ` + replacedID + `, NEW.id),
		active_leaf_session_ids_json = replace(active_leaf_session_ids_json, ` + replacedID + `, NEW.id),
		recoverable_session_ids_json = replace(recoverable_session_ids_json, ` + replacedID + `, NEW.id)
	WHERE thread_id IN (SELECT thread_id FROM thread_members WHERE session_id = NEW.id);
END;
COMMIT;
PRAGMA journal_mode = WAL`
)

// ExportSQLite writes the tables as a new SQLite database. The edition has the store's whole ledger.
func ExportSQLite(lock *load.Lock, store *load.Store, edition *load.Edition, path string) error {
	// SQLite would replay an earlier database's log into the new one.
	return lock.CreateFile(path, []string{path + "-wal", path + "-journal"}, func(temporary string) error {
		database, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: temporary}).EscapedPath())
		if err != nil {
			return err
		}
		database.SetMaxOpenConns(1)
		return errors.Join(fillSQLite(database, store, layoutOf(edition)), database.Close())
	})
}

func fillSQLite(database *sql.DB, store *load.Store, l *layout) error {
	if _, err := database.Exec(beginSQLite); err != nil {
		return err
	}
	all := reflect.ValueOf(struct {
		tables
		PruneOperations rowjson.Lazy `json:"pruneOperations"`
	}{l.tables(), byID(none[pruneOperation])})
	for _, field := range rowjson.FieldsOf(all.Type()) {
		name, rows := snakeCase(field.Name), all.FieldByIndex(field.Index).Interface().(rowjson.Lazy)()
		if _, err := database.Exec(createStatement(name, reflect.TypeOf(rows).Elem().Elem())); err != nil {
			return err
		}
		if err := insertRows(database, name, rows); err != nil {
			return err
		}
	}
	err := load.EachCompatEvents(store, func(page []event) error { return insertRows(database, "events", sortedByID(page)) })
	if err == nil {
		_, err = database.Exec(finishSQLite)
	}
	return err
}

func snakeCase(name string) string {
	var snake strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

var (
	timeType = reflect.TypeFor[record.Time]()
	rawType  = reflect.TypeFor[rowjson.Raw]()
)

func isJSON(column reflect.Type) bool {
	return column.Kind() == reflect.Interface || column.Kind() == reflect.Slice || column == rawType
}

func createStatement(table string, row reflect.Type) string {
	columns := []string{"id TEXT PRIMARY KEY"}
	for _, field := range rowjson.FieldsOf(row)[1:] {
		definition := " INTEGER"
		switch column := row.FieldByIndex(field.Index).Type; {
		case column.Kind() == reflect.Slice:
			definition = "_json TEXT NOT NULL DEFAULT '[]'"
		case isJSON(column):
			definition = "_json TEXT NOT NULL DEFAULT '{}'"
		case column.Kind() == reflect.String || column == timeType:
			definition = " TEXT"
		}
		columns = append(columns, snakeCase(field.Name)+definition)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", table, strings.Join(columns, ", "))
}

// insertRows takes a slice of pointers to rows.
func insertRows(database *sql.DB, table string, slice any) error {
	rows := reflect.ValueOf(slice)
	fields := rowjson.FieldsOf(rows.Type().Elem().Elem())
	insert, err := database.Prepare("INSERT INTO " + table + " VALUES (?" + strings.Repeat(", ?", len(fields)-1) + ")")
	if err != nil {
		return err
	}
	cells := make([]any, len(fields))
	for i := 0; i < rows.Len() && err == nil; i++ {
		for at := 0; at < len(fields) && err == nil; at++ {
			cells[at], err = cellOf(rows.Index(i).Elem().FieldByIndex(fields[at].Index))
		}
		if err == nil {
			_, err = insert.Exec(cells...)
		}
	}
	return errors.Join(err, insert.Close())
}

func cellOf(value reflect.Value) (any, error) {
	switch {
	case isJSON(value.Type()):
		return rowjson.Style{OneLine: true, OmitAbsent: true}.Text(value.Interface())
	case value.IsZero() && (value.Kind() == reflect.String || value.Type() == timeType):
		return nil, nil
	case value.Type() == timeType:
		return record.Time(value.Int()).String(), nil
	}
	return value.Interface(), nil
}
