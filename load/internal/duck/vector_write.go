package duck

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
	json "github.com/goccy/go-json"
)

// writeVector copies a field into a vector. Booleans and numbers have the same bits on both sides,
// so only their size matters.
func writeVector(vector mapping.Vector, f *field, from cells) error {
	switch f.columnType {
	case mapping.TypeBoolean, mapping.TypeUTinyInt:
		writeBits[uint8](vector, f, from)
	case mapping.TypeInteger:
		writeBits[uint32](vector, f, from)
	case mapping.TypeBigInt, mapping.TypeDouble:
		writeBits[uint64](vector, f, from)
	case mapping.TypeTimestamp:
		writeTimes(vector, from)
	default:
		return writeTexts(vector, f, from)
	}
	return nil
}

func writeBits[T uint8 | uint32 | uint64](vector mapping.Vector, f *field, from cells) {
	to := values[T](vector, from.count)
	for row := range to {
		to[row] = *cell[T](from, row)
	}
	if !f.isZeroNull {
		return
	}
	valid := writableValidityOf(vector, from.count)
	for row, value := range to {
		if value == 0 {
			valid.setNull(row)
		}
	}
}

// writeNumbers fills a vector with consecutive numbers.
func writeNumbers(vector mapping.Vector, first int32, count int) {
	to := values[int32](vector, count)
	for row := range to {
		to[row] = first + int32(row)
	}
}

func writeTimes(vector mapping.Vector, from cells) {
	valid := writableValidityOf(vector, from.count)
	to := values[int64](vector, from.count)
	for row := range to {
		millis := *cell[int64](from, row)
		to[row] = millis * microsPerMilli
		if millis == 0 {
			valid.setNull(row)
		}
	}
}

func writeTexts(vector mapping.Vector, f *field, from cells) error {
	valid := writableValidityOf(vector, from.count)
	to := values[duckString](vector, from.count)
	previous := ""
	for row := range to {
		text, err := textOf(f, from.address(row))
		if err != nil {
			return err
		}
		switch text {
		case "":
			valid.setNull(row)
		case previous:
			// Sharing the row above's text saves a call into C.
			to[row] = to[row-1]
		default:
			// A file's name can be any bytes, and DuckDB takes only UTF-8.
			clean := strings.ToValidUTF8(text, "\uFFFD")
			mapping.VectorAssignStringElementLen(vector, mapping.IdxT(row), unsafe.Slice(unsafe.StringData(clean), len(clean)))
		}
		previous = text
	}
	return nil
}

// textOf returns what a VARCHAR or JSON column gets for the field at an address. Empty means NULL.
func textOf(f *field, address unsafe.Pointer) (string, error) {
	if !f.isJSON {
		return *(*string)(address), nil
	}
	pointer := reflect.NewAt(f.goType, address)
	if pointer.Elem().IsZero() {
		return "", nil
	}
	encoded, err := json.Marshal(pointer.Interface())
	return string(encoded), err
}
