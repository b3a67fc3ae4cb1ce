package duck

import (
	"reflect"

	"github.com/duckdb/duckdb-go/v2/mapping"
	json "github.com/goccy/go-json"
)

// readVector copies a vector into a field that is still zero. It is the reverse of writeVector.
func readVector(vector mapping.Vector, f *field, to cells) error {
	if f.isJSON {
		return readJSON(vector, f.goType, to)
	}
	switch f.columnType {
	case mapping.TypeBoolean, mapping.TypeUTinyInt:
		readBits[uint8](vector, to)
	case mapping.TypeInteger:
		readBits[uint32](vector, to)
	case mapping.TypeBigInt, mapping.TypeDouble:
		readBits[uint64](vector, to)
	case mapping.TypeTimestamp:
		readTimes(vector, to)
	default:
		readStrings(vector, to)
	}
	return nil
}

func readBits[T any](vector mapping.Vector, to cells) {
	valid := validityOf(vector, to.count)
	for row, value := range values[T](vector, to.count) {
		if !valid.isNull(row) {
			*cell[T](to, row) = value
		}
	}
}

func readTimes(vector mapping.Vector, to cells) {
	valid := validityOf(vector, to.count)
	for row, micros := range values[int64](vector, to.count) {
		if !valid.isNull(row) {
			*cell[int64](to, row) = micros / microsPerMilli
		}
	}
}

func readStrings(vector mapping.Vector, to cells) {
	valid := validityOf(vector, to.count)
	from := values[duckString](vector, to.count)
	current := ""
	for row := range from {
		if valid.isNull(row) {
			continue
		}
		// Neighbours often have the same text, and then share one allocation.
		if text := from[row].bytes(); current != string(text) {
			current = string(text)
		}
		*cell[string](to, row) = current
	}
}

func readJSON(vector mapping.Vector, goType reflect.Type, to cells) error {
	valid := validityOf(vector, to.count)
	from := values[duckString](vector, to.count)
	for row := range from {
		if valid.isNull(row) {
			continue
		}
		target := reflect.NewAt(goType, to.address(row))
		if err := json.Unmarshal(from[row].bytes(), target.Interface()); err != nil {
			return err
		}
	}
	return nil
}
