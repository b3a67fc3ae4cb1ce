package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // The database/sql driver.

	"astore/load/internal/duck"
	"astore/load/storedir"
)

// QueryResult is the answer to a user's query. Values are as the DuckDB driver gives them.
type QueryResult struct {
	Columns []string
	// Types are DuckDB's names of the columns' types.
	Types []string
	Rows  [][]any
}

// confinement keeps a query from every file. Read-only mode alone lets COPY write files, and without
// external access DuckDB still allows the attached file and its log. The store is open by then, and is
// read through that handle.
const confinement = `SET temp_directory = '';
	SET enable_external_access = false;
	SET disabled_filesystems = 'LocalFileSystem';
	SET lock_configuration = true`

// Query runs a user's SQL. It can change nothing, and reach no file but the store.
func Query(ctx context.Context, dir storedir.Dir, query string, zone *time.Location) (*QueryResult, error) {
	database, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&memory_limit=2GiB")
	if err != nil {
		return nil, err
	}
	defer database.Close()
	conn, err := database.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	exec := func(statements string) error {
		_, err := conn.ExecContext(ctx, statements)
		return err
	}
	path, err := dir.StoreFile()
	if err != nil {
		return nil, err
	}
	cleanUp, err := attachReadOnly(path, exec)
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	if zone != time.Local {
		_ = exec("SET TimeZone = " + duck.Quote(zone.String())) // DuckDB knows no fixed offsets; it then keeps the local zone.
	}
	if err := exec(confinement); err != nil {
		return nil, err
	}
	result, err := collect(ctx, conn, query)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n\nLINE ")
		return nil, errors.New(strings.Join(strings.Fields(reason), " "))
	}
	return result, nil
}

func collect(ctx context.Context, conn *sql.Conn, query string) (*QueryResult, error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	var result QueryResult
	for _, column := range types {
		result.Columns = append(result.Columns, column.Name())
		result.Types = append(result.Types, column.DatabaseTypeName())
	}
	targets := make([]any, len(types))
	for rows.Next() {
		row := make([]any, len(types))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		result.Rows = append(result.Rows, row)
	}
	return &result, rows.Err()
}
