package duck

import (
	"reflect"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// This file describes the memory on both sides of a copy: one field of the structs of a Go slice,
// and a DuckDB vector, which is an array of values and a bit mask of NULLs.

// microsPerMilli converts between DuckDB's TIMESTAMP and record.Time.
const microsPerMilli = 1000

// cells are one field of consecutive structs.
type cells struct {
	firstRow unsafe.Pointer
	offset   uintptr
	rowSize  uintptr
	count    int
}

func cellsOf(rows reflect.Value, f *field) cells {
	return cells{firstRow: rows.UnsafePointer(), offset: f.offset, rowSize: rows.Type().Elem().Size(), count: rows.Len()}
}

func (c cells) address(row int) unsafe.Pointer {
	return unsafe.Add(c.firstRow, uintptr(row)*c.rowSize+c.offset)
}

func cell[T any](c cells, row int) *T { return (*T)(c.address(row)) }

// values returns a vector's array. The memory is DuckDB's.
func values[T any](vector mapping.Vector, count int) []T {
	return unsafe.Slice((*T)(mapping.VectorGetData(vector)), count)
}

// validity has a bit per row, which is set unless the value is NULL. Nil means that no value is.
type validity []uint64

const bitsPerWord = 64

func validityOf(vector mapping.Vector, count int) validity {
	mask := mapping.VectorGetValidity(vector)
	if mask == nil {
		return nil
	}
	return unsafe.Slice((*uint64)(mask), (count+bitsPerWord-1)/bitsPerWord)
}

func writableValidityOf(vector mapping.Vector, count int) validity {
	mapping.VectorEnsureValidityWritable(vector)
	return validityOf(vector, count)
}

func (v validity) isNull(row int) bool {
	return v != nil && v[row/bitsPerWord]&(1<<(row%bitsPerWord)) == 0
}

func (v validity) setNull(row int) { v[row/bitsPerWord] &^= 1 << (row % bitsPerWord) }

// duckString mirrors duckdb_string_t. Text of up to maxInlineLength bytes is stored in place, over
// prefix and pointer. Longer text is behind pointer.
type duckString struct {
	length uint32
	prefix [4]byte
	// pointer is no Go pointer, because it may hold text that the garbage collector must not follow.
	pointer uintptr
}

const maxInlineLength = 12

func (s *duckString) bytes() []byte {
	if s.length <= maxInlineLength {
		return unsafe.Slice(&s.prefix[0], s.length)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.pointer)), s.length)
}
