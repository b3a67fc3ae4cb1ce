package duck

import (
	"fmt"
	"reflect"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Select appends a query's rows to the slice of structs that rows points to. Columns are matched
// with fields by name, and must be of the fields' types.
func (c *Conn) Select(rows any, query string) error {
	slice := reflect.ValueOf(rows).Elem()
	return c.query(query, func(result *mapping.Result) error {
		fields, err := resultFields(result, slice.Type().Elem())
		if err != nil {
			return err
		}
		reserve(slice, result)
		for {
			chunk := mapping.FetchChunk(*result)
			if chunk.Ptr == nil {
				return nil
			}
			err := readChunk(chunk, fields, slice)
			mapping.DestroyDataChunk(&chunk)
			if err != nil {
				return err
			}
		}
	})
}

// reserve gives a new slice room for a result of several chunks. Growing it chunk by chunk would take
// longer than all the rest of reading it.
func reserve(slice reflect.Value, result *mapping.Result) {
	chunks := int(mapping.ResultChunkCount(*result)) //nolint:staticcheck // Nothing else tells the size of a result.
	if slice.Cap() == 0 && chunks > 1 {
		slice.Grow(chunks * int(mapping.VectorSize()))
	}
}

// resultFields returns the field of each of a result's columns.
func resultFields(result *mapping.Result, row reflect.Type) ([]*field, error) {
	fields := make([]*field, mapping.ColumnCount(result))
	for i := range mapping.ColumnCount(result) {
		name := mapping.ColumnName(result, i)
		fields[i] = findField(row, name, mapping.ColumnType(result, i))
		if fields[i] == nil {
			return nil, fmt.Errorf("column %s does not fit %s", name, row)
		}
	}
	return fields, nil
}

// readChunk appends a chunk's rows to a slice.
func readChunk(chunk mapping.DataChunk, fields []*field, slice reflect.Value) error {
	count := int(mapping.DataChunkGetSize(chunk))
	if count == 0 {
		return nil
	}
	start := slice.Len()
	slice.Grow(count)
	slice.SetLen(start + count)
	added := slice.Slice(start, start+count)
	// A slice that is used again still has its old rows here, and a NULL writes nothing over them.
	added.Clear()
	for i, f := range fields {
		vector := mapping.DataChunkGetVector(chunk, mapping.IdxT(i))
		if err := readVector(vector, f, cellsOf(added, f)); err != nil {
			return fmt.Errorf("column %s: %w", f.name, err)
		}
	}
	return nil
}

// Count runs a query that returns one BIGINT. NULL counts as 0.
func (c *Conn) Count(query string) (int64, error) {
	var rows []struct {
		Count int64 `db:"count"`
	}
	if err := c.Select(&rows, `SELECT (`+query+`)::BIGINT AS "count"`); err != nil {
		return 0, err
	}
	return rows[0].Count, nil
}
