package duck

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Select appends a query's rows to the slice of structs that rows points to. Columns are matched
// with fields by name, and must be of the fields' types.
func (c *Conn) Select(rows any, query string) error {
	slice := reflect.ValueOf(rows).Elem()
	rowType := slice.Type().Elem()
	return c.query(query, func(result *mapping.Result) error {
		fields := make([]*field, mapping.ColumnCount(result))
		for i := range fields {
			name := mapping.ColumnName(result, mapping.IdxT(i))
			fields[i] = findField(fieldsOf(rowType), name)
			if fields[i] == nil || fields[i].column != mapping.ColumnType(result, mapping.IdxT(i)) {
				return fmt.Errorf("column %s does not fit %s", name, rowType)
			}
		}
		for {
			chunk := mapping.FetchChunk(*result)
			if chunk.Ptr == nil {
				return nil
			}
			err := drainChunk(chunk, fields, slice)
			if mapping.DestroyDataChunk(&chunk); err != nil {
				return err
			}
		}
	})
}

func drainChunk(chunk mapping.DataChunk, fields []*field, slice reflect.Value) error {
	before, count := slice.Len(), int(mapping.DataChunkGetSize(chunk))
	if count == 0 {
		return nil
	}
	slice.Grow(count)
	slice.SetLen(before + count)
	added := slice.Slice(before, before+count)
	added.Clear()
	for i, f := range fields {
		to := cells{unsafe.Add(added.UnsafePointer(), f.offset), slice.Type().Elem().Size(), count}
		if err := drain(mapping.DataChunkGetVector(chunk, mapping.IdxT(i)), f, to); err != nil {
			return fmt.Errorf("column %s: %w", f.name, err)
		}
	}
	return nil
}

// Count runs a query that gives one BIGINT. NULL counts as 0.
func (c *Conn) Count(query string) (int64, error) {
	var rows []struct {
		Count int64 `db:"count"`
	}
	if err := c.Select(&rows, `SELECT (`+query+`)::BIGINT AS "count"`); err != nil {
		return 0, err
	}
	return rows[0].Count, nil
}
