// Package duck appends slices of structs to DuckDB tables, and selects rows into them. It copies
// whole column chunks through the driver's C API, since going row by row through database/sql is
// some twenty times slower. A field's db tag names its column; see field for the types.
package duck

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

var errNoConnection = errors.New("DuckDB refuses a connection")

// Conn is a connection to an in-memory database, to which files are attached. It is not safe for
// concurrent use.
type Conn struct {
	database   mapping.Database
	connection mapping.Connection
}

// Open starts a database that never downloads or loads an extension.
func Open(settings map[string]string) (*Conn, error) {
	var config mapping.Config
	defer mapping.DestroyConfig(&config)
	if mapping.CreateConfig(&config) == mapping.StateError {
		return nil, errors.New("DuckDB cannot be configured")
	}
	allSettings := map[string]string{
		"autoinstall_known_extensions": "false",
		"autoload_known_extensions":    "false",
	}
	maps.Copy(allSettings, settings)
	for name, value := range allSettings {
		if mapping.SetConfig(config, name, value) == mapping.StateError {
			return nil, fmt.Errorf("DuckDB refuses the setting %s", name)
		}
	}

	var conn Conn
	var message string
	if mapping.OpenExt("", &conn.database, config, &message) == mapping.StateError {
		return nil, errors.New(message)
	}
	if mapping.Connect(conn.database, &conn.connection) == mapping.StateError {
		conn.Close()
		return nil, errNoConnection
	}
	return &conn, nil
}

// Close ends the database. It may be called again.
func (c *Conn) Close() {
	mapping.Disconnect(&c.connection)
	mapping.Close(&c.database)
}

// WithAnother calls use with a second connection to the same database, which may be used at the
// same time as this one. It has its own default database and temporary tables.
func (c *Conn) WithAnother(use func(*Conn) error) error {
	var other Conn
	if mapping.Connect(c.database, &other.connection) == mapping.StateError {
		return errNoConnection
	}
	defer mapping.Disconnect(&other.connection)
	return use(&other)
}

// Exec runs one or more statements.
func (c *Conn) Exec(statements string) error {
	return c.query(statements, func(*mapping.Result) error { return nil })
}

// query runs statements and calls use with the last one's result, which is freed afterwards.
func (c *Conn) query(statements string, use func(*mapping.Result) error) error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.Query(c.connection, statements, &result) == mapping.StateError {
		return errors.New(mapping.ResultError(&result))
	}
	return use(&result)
}

// Quote returns text as an SQL string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
