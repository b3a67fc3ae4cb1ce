package duck

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Digest is a hash of all that Append would write of a slice of structs.
func Digest(rows any) (int64, error) {
	const flushAt = 16 << 10
	slice := reflect.ValueOf(rows)
	rowType := slice.Type().Elem()
	fields, stride, first := fieldsOf(rowType), rowType.Size(), slice.UnsafePointer()
	sizes := make([]uintptr, len(fields))
	for i := range fields {
		sizes[i] = fields[i].goType.Size()
	}
	hash, pending := uint64(slice.Len()), make([]byte, 0, 2*flushAt)
	for row := range uintptr(slice.Len()) {
		for i := range fields {
			at := unsafe.Add(first, row*stride+fields[i].offset)
			if !fields[i].isText() {
				pending = append(pending, unsafe.Slice((*byte)(at), sizes[i])...)
				continue
			}
			text, err := textOf(&fields[i], at)
			if err != nil {
				return 0, err
			}
			pending = append(binary.AppendUvarint(pending, uint64(len(text))), text...)
		}
		if len(pending) >= flushAt {
			hash, pending = xxh3.HashSeed(pending, hash), pending[:0]
		}
	}
	return int64(xxh3.HashSeed(pending, hash)), nil
}
