package duck

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// NumberColumn is the column that an appender fills with each row's index.
const NumberColumn = "no"

// Appender adds structs to a table, matching columns by name.
type Appender struct {
	appender mapping.Appender
	chunk    mapping.DataChunk
	// fields has the field of each of the table's columns, and nil for NumberColumn.
	fields []*field
	// appended counts the rows so far.
	appended int32
}

// NewAppender prepares to append to a table, named as schema.table or without a schema. Every
// column needs a field, but a field needs no column.
func (c *Conn) NewAppender(table string, row reflect.Type) (*Appender, error) {
	var a Appender
	var types []mapping.LogicalType
	defer func() {
		for i := range types {
			mapping.DestroyLogicalType(&types[i])
		}
	}()
	err := c.query("SELECT * FROM "+table+" LIMIT 0", func(result *mapping.Result) error {
		for i := range mapping.ColumnCount(result) {
			name := mapping.ColumnName(result, i)
			f := findField(row, name, mapping.ColumnType(result, i))
			if f == nil && name != NumberColumn {
				return fmt.Errorf("column %s of %s does not fit %s", name, table, row)
			}
			a.fields = append(a.fields, f)
			types = append(types, mapping.ColumnLogicalType(result, i))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	schema, name := splitTableName(table)
	if mapping.AppenderCreate(c.connection, schema, name, &a.appender) == mapping.StateError {
		defer mapping.AppenderDestroy(&a.appender)
		return nil, a.lastError()
	}
	a.chunk = mapping.CreateDataChunk(types)
	return &a, nil
}

func splitTableName(table string) (schema, name string) {
	schema, name, hasSchema := strings.Cut(table, ".")
	if !hasSchema {
		return "main", table
	}
	return schema, name
}

// Append adds a slice of the appender's structs.
func (a *Appender) Append(rows any) error {
	slice := reflect.ValueOf(rows)
	chunkSize := int(mapping.VectorSize())
	for start := 0; start < slice.Len(); start += chunkSize {
		end := min(start+chunkSize, slice.Len())
		if err := a.appendChunk(slice.Slice(start, end)); err != nil {
			return err
		}
	}
	return nil
}

func (a *Appender) appendChunk(rows reflect.Value) error {
	mapping.DataChunkReset(a.chunk)
	for i, f := range a.fields {
		vector := mapping.DataChunkGetVector(a.chunk, mapping.IdxT(i))
		if f == nil {
			writeNumbers(vector, a.appended, rows.Len())
			continue
		}
		if err := writeVector(vector, f, cellsOf(rows, f)); err != nil {
			return fmt.Errorf("column %s: %w", f.name, err)
		}
	}
	a.appended += int32(rows.Len())
	mapping.DataChunkSetSize(a.chunk, mapping.IdxT(rows.Len()))
	if mapping.AppendDataChunk(a.appender, a.chunk) == mapping.StateError {
		return a.lastError()
	}
	return nil
}

// Close writes what is pending, and frees the appender.
func (a *Appender) Close() error {
	defer mapping.DestroyDataChunk(&a.chunk)
	defer mapping.AppenderDestroy(&a.appender)
	if mapping.AppenderClose(a.appender) == mapping.StateError {
		return a.lastError()
	}
	return nil
}

func (a *Appender) lastError() error { return errors.New(mapping.AppenderError(a.appender)) }

// Append adds a slice of structs to a table.
func (c *Conn) Append(table string, rows any) error { return c.AppendFrom(table, rows, 0) }

// AppendFrom adds the structs from an index on, to a table that has those before it.
func (c *Conn) AppendFrom(table string, rows any, first int) error {
	slice := reflect.ValueOf(rows)
	if slice.Len() == first {
		return nil
	}
	appender, err := c.NewAppender(table, reflect.TypeOf(rows).Elem())
	if err != nil {
		return err
	}
	appender.appended = int32(first)
	return errors.Join(appender.Append(slice.Slice(first, slice.Len()).Interface()), appender.Close())
}
