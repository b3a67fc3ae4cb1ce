package duck

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
	json "github.com/goccy/go-json"
)

// cells are one field of consecutive structs.
type cells struct {
	first  unsafe.Pointer
	stride uintptr
	count  int
}

func cell[T any](c cells, row int) *T { return (*T)(unsafe.Add(c.first, uintptr(row)*c.stride)) }

func values[T any](vector mapping.Vector, count int) []T {
	return unsafe.Slice((*T)(mapping.VectorGetData(vector)), count)
}

// validity has a bit per row, set unless the value is NULL. Nil means that none is.
type validity []uint64

func validityOf(vector mapping.Vector, count int) validity {
	if mask := mapping.VectorGetValidity(vector); mask != nil {
		return unsafe.Slice((*uint64)(mask), (count+63)/64)
	}
	return nil
}

func (v validity) has(row int) bool { return v == nil || v[row/64]&(1<<(row%64)) != 0 }

func (v validity) clear(row int) { v[row/64] &^= 1 << (row % 64) }

// duckString is duckdb_string_t: short text stands in place, and longer text behind a pointer.
type duckString struct {
	length  uint32
	prefix  [4]byte
	pointer uintptr
}

const inlineLength = 12

func (s *duckString) bytes() []byte {
	if s.length <= inlineLength {
		return unsafe.Slice(&s.prefix[0], s.length)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.pointer)), s.length)
}

const microsPerMilli = 1000

// fill copies a field into a vector.
func fill(vector mapping.Vector, f *field, from cells) error {
	switch f.column {
	case mapping.TypeBoolean, mapping.TypeUTinyInt:
		fillPlain[uint8](vector, from)
	case mapping.TypeInteger:
		fillPlain[uint32](vector, from)
	case mapping.TypeTimestamp:
		mapping.VectorEnsureValidityWritable(vector)
		times, valid := values[int64](vector, from.count), validityOf(vector, from.count)
		for row := range times {
			if times[row] = *cell[int64](from, row) * microsPerMilli; times[row] == 0 {
				valid.clear(row)
			}
		}
	case mapping.TypeVarchar:
		return fillText(vector, f, from)
	default:
		fillPlain[uint64](vector, from)
	}
	return nil
}

func fillPlain[T any](vector mapping.Vector, from cells) {
	to := values[T](vector, from.count)
	for row := range to {
		to[row] = *cell[T](from, row)
	}
}

func fillText(vector mapping.Vector, f *field, from cells) error {
	mapping.VectorEnsureValidityWritable(vector)
	texts, valid := values[duckString](vector, from.count), validityOf(vector, from.count)
	previous := ""
	for row := range texts {
		text, err := textOf(f, unsafe.Pointer(cell[byte](from, row)))
		switch {
		case err != nil:
			return err
		case text == "":
			valid.clear(row)
		case text == previous:
			texts[row] = texts[row-1]
		default:
			// A file's name can be any bytes, and DuckDB takes only UTF-8.
			clean := strings.ToValidUTF8(text, "\uFFFD")
			mapping.VectorAssignStringElementLen(vector, mapping.IdxT(row), unsafe.Slice(unsafe.StringData(clean), len(clean)))
		}
		previous = text
	}
	return nil
}

func textOf(f *field, at unsafe.Pointer) (string, error) {
	if !f.isJSON {
		return *(*string)(at), nil
	}
	value := reflect.NewAt(f.goType, at)
	if value.Elem().IsZero() {
		return "", nil
	}
	encoded, err := json.Marshal(value.Interface())
	return string(encoded), err
}

// drain copies a vector into a field that is still zero.
func drain(vector mapping.Vector, f *field, to cells) error {
	valid := validityOf(vector, to.count)
	switch f.column {
	case mapping.TypeBoolean, mapping.TypeUTinyInt:
		drainPlain[uint8](vector, valid, to)
	case mapping.TypeInteger:
		drainPlain[uint32](vector, valid, to)
	case mapping.TypeTimestamp:
		for row, micros := range values[int64](vector, to.count) {
			if valid.has(row) {
				*cell[int64](to, row) = micros / microsPerMilli
			}
		}
	case mapping.TypeVarchar:
		return drainText(vector, valid, f, to)
	default:
		drainPlain[uint64](vector, valid, to)
	}
	return nil
}

func drainPlain[T any](vector mapping.Vector, valid validity, to cells) {
	for row, value := range values[T](vector, to.count) {
		if valid.has(row) {
			*cell[T](to, row) = value
		}
	}
}

func drainText(vector mapping.Vector, valid validity, f *field, to cells) error {
	texts, previous := values[duckString](vector, to.count), ""
	for row := range texts {
		if !valid.has(row) {
			continue
		}
		text := texts[row].bytes()
		if f.isJSON {
			if err := json.Unmarshal(text, reflect.NewAt(f.goType, unsafe.Pointer(cell[byte](to, row))).Interface()); err != nil {
				return err
			}
			continue
		}
		if previous != string(text) {
			previous = string(text)
		}
		*cell[string](to, row) = previous
	}
	return nil
}
