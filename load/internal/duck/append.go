package duck

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// NumberColumn is the column that an appender fills with each row's index.
const NumberColumn = "no"

// Appender adds structs to a table, matching columns by name.
type Appender struct {
	appender mapping.Appender
	chunk    mapping.DataChunk
	// fields has nil for NumberColumn.
	fields []*field
	next   int32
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
			f := findField(fieldsOf(row), name)
			if name != NumberColumn && (f == nil || f.column != mapping.ColumnType(result, i)) {
				return fmt.Errorf("column %s of %s does not fit %s", name, table, row)
			}
			a.fields, types = append(a.fields, f), append(types, mapping.ColumnLogicalType(result, i))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	schema, name, isQualified := strings.Cut(table, ".")
	if !isQualified {
		schema, name = "main", table
	}
	if mapping.AppenderCreate(c.connection, schema, name, &a.appender) == mapping.StateError {
		defer mapping.AppenderDestroy(&a.appender)
		return nil, a.failure()
	}
	a.chunk = mapping.CreateDataChunk(types)
	return &a, nil
}

// Append adds a slice of the appender's structs.
func (a *Appender) Append(rows any) error {
	slice, size := reflect.ValueOf(rows), int(mapping.VectorSize())
	for start := 0; start < slice.Len(); start += size {
		part := slice.Slice(start, min(start+size, slice.Len()))
		mapping.DataChunkReset(a.chunk)
		for i, f := range a.fields {
			vector := mapping.DataChunkGetVector(a.chunk, mapping.IdxT(i))
			if f == nil {
				numbers := values[int32](vector, part.Len())
				for row := range numbers {
					numbers[row] = a.next + int32(row)
				}
			} else if err := fill(vector, f, cells{unsafe.Add(part.UnsafePointer(), f.offset), part.Type().Elem().Size(), part.Len()}); err != nil {
				return fmt.Errorf("column %s: %w", f.name, err)
			}
		}
		a.next += int32(part.Len())
		mapping.DataChunkSetSize(a.chunk, mapping.IdxT(part.Len()))
		if mapping.AppendDataChunk(a.appender, a.chunk) == mapping.StateError {
			return a.failure()
		}
	}
	return nil
}

// Close writes what is pending, and frees the appender.
func (a *Appender) Close() (err error) {
	if mapping.AppenderClose(a.appender) == mapping.StateError {
		err = a.failure()
	}
	mapping.AppenderDestroy(&a.appender)
	mapping.DestroyDataChunk(&a.chunk)
	return err
}

func (a *Appender) failure() error { return errors.New(mapping.AppenderError(a.appender)) }

// Append adds a slice of structs to a table.
func (c *Conn) Append(table string, rows any) error {
	if reflect.ValueOf(rows).Len() == 0 {
		return nil
	}
	appender, err := c.NewAppender(table, reflect.TypeOf(rows).Elem())
	if err != nil {
		return err
	}
	return errors.Join(appender.Append(rows), appender.Close())
}
