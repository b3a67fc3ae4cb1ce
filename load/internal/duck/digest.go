package duck

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Digest returns a hash of all that Append would write of a slice of structs.
func Digest(rows any) (int64, error) {
	// Hashing many rows in one call is much faster than hashing each.
	const batchBytes = 16 << 10
	slice := reflect.ValueOf(rows)
	fields := fieldsOf(slice.Type().Elem())
	columns := make([]cells, len(fields))
	for i := range fields {
		columns[i] = cellsOf(slice, &fields[i])
	}

	hash := uint64(slice.Len())
	pending := make([]byte, 0, 2*batchBytes)
	for row := range slice.Len() {
		for i := range fields {
			f := &fields[i]
			if !f.isText() {
				pending = append(pending, unsafe.Slice(cell[byte](columns[i], row), f.size)...)
				continue
			}
			text, err := textOf(f, columns[i].address(row))
			if err != nil {
				return 0, err
			}
			pending = binary.AppendUvarint(pending, uint64(len(text)))
			pending = append(pending, text...)
		}
		if len(pending) >= batchBytes {
			hash = xxh3.HashSeed(pending, hash)
			pending = pending[:0]
		}
	}
	return int64(xxh3.HashSeed(pending, hash)), nil
}
