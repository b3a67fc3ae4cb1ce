package compat

import (
	"database/sql"
	_ "embed" // For sqlite_finish.sql.
	"errors"
	"fmt"
	"net/url"
	"strings"

	_ "github.com/mattn/go-sqlite3" // The database/sql driver.

	"astore/load/internal/duck"
	"astore/load/output"
	"astore/load/store"
	"astore/load/storedir"
)

// SQLiteName is the database that agent-session-store built, and that pi-session-move still writes.
const SQLiteName = "session-store.sqlite"

// beginSQLite switches the journal off, since the file is thrown away unless it is finished.
const beginSQLite = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; BEGIN"

//go:embed sqlite_finish.sql
var finishSQLite string

// ExportSQLite writes a new SQLite database with the tables of agent-session-store. Their columns
// and the events come from the store's views. All other rows are those of the store export, which
// have the active time that the views lack. inputs must hold the store's whole ledger.
func ExportSQLite(lock *storedir.Lock, from *store.Store, inputs *output.Inputs, path string) error {
	// SQLite would replay an earlier database's log into the new one.
	mustNotExist := []string{path + "-wal", path + "-journal"}
	return lock.CreateFile(path, mustNotExist, func(temporary string) error {
		escaped := (&url.URL{Path: temporary}).EscapedPath()
		database, err := sql.Open("sqlite3", "file:"+escaped)
		if err != nil {
			return err
		}
		// The transaction and the settings belong to one connection.
		database.SetMaxOpenConns(1)
		err = fillSQLite(database, from.Conn(), builder{index: indexOf(inputs)})
		return errors.Join(err, database.Close())
	})
}

func fillSQLite(database *sql.DB, conn *duck.Conn, b builder) error {
	views, err := readViews(conn)
	if err != nil {
		return err
	}
	if _, err := database.Exec(beginSQLite); err != nil {
		return err
	}
	viewsByJSONName := map[string]view{}
	for _, v := range views {
		viewsByJSONName[camelCase(v.Name)] = v
		if _, err := database.Exec(v.createStatement()); err != nil {
			return err
		}
	}
	for _, t := range b.storeTables(everyFile) {
		if err := insertTable(database, viewsByJSONName[t.name], t); err != nil {
			return fmt.Errorf("table %s: %w", t.name, err)
		}
	}
	if err := copyEvents(database, conn); err != nil {
		return fmt.Errorf("table events: %w", err)
	}
	_, err = database.Exec(finishSQLite)
	return err
}

// view is a view of the store's schema compat.
type view struct {
	Name string `db:"name"`
	// Columns are in the order in which pi-session-move inserts its values.
	Columns []column `db:"columns"`
}

type column struct {
	Name   string `json:"name"`
	IsText bool   `json:"isText"`
}

func readViews(conn *duck.Conn) ([]view, error) {
	var views []view
	err := conn.Select(&views, `
		SELECT table_name AS name,
			to_json(list({name: column_name, isText: data_type = 'VARCHAR'} ORDER BY column_index)) AS columns
		FROM duckdb_columns() WHERE schema_name = 'compat' GROUP BY table_name ORDER BY table_name`)
	return views, err
}

// jsonSuffix ends the name of a column that holds JSON text.
const jsonSuffix = "_json"

// emptyJSON returns the default of a JSON column, as an SQL literal.
func (c *column) emptyJSON() string {
	if c.Name == "reasons_json" || strings.HasSuffix(c.Name, "_ids_json") {
		return "'[]'"
	}
	return "'{}'"
}

func (c *column) definition() string {
	switch {
	case c.Name == "id":
		return "id TEXT PRIMARY KEY"
	case strings.HasSuffix(c.Name, jsonSuffix):
		return c.Name + " TEXT NOT NULL DEFAULT " + c.emptyJSON()
	case c.IsText:
		return c.Name + " TEXT"
	}
	return c.Name + " INTEGER"
}

// valueFromJSON returns the SQL that takes the column's value from a row of the store export, which
// is the statement's one parameter.
func (c *column) valueFromJSON() string {
	name, isJSON := strings.CutSuffix(c.Name, jsonSuffix)
	if isJSON {
		return fmt.Sprintf("coalesce(?1 -> '%s', %s)", camelCase(name), c.emptyJSON())
	}
	return fmt.Sprintf("?1 ->> '%s'", camelCase(name))
}

func (v view) createStatement() string {
	definitions := mapSlice(v.Columns, (*column).definition)
	return fmt.Sprintf("CREATE TABLE %s (%s)", v.Name, strings.Join(definitions, ", "))
}

func insertTable(database *sql.DB, v view, t table) error {
	values := mapSlice(v.Columns, (*column).valueFromJSON)
	insert, err := database.Prepare(fmt.Sprintf("INSERT INTO %s VALUES (%s)", v.Name, strings.Join(values, ", ")))
	if err != nil {
		return err
	}
	defer insert.Close()
	encoder := newRowEncoder()
	for row := range t.rows {
		text, err := encoder.encode(row)
		if err != nil {
			return err
		}
		if _, err := insert.Exec(string(text)); err != nil {
			return err
		}
	}
	return nil
}

// camelCase turns the name of a table or column into its JSON key.
func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
