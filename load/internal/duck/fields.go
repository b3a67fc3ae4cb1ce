package duck

import (
	"reflect"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"astore/extract/record"
)

// field is a struct field with a db tag. Its Go type decides its column's:
//
//	bool, int32, int64, uint8, float64   BOOLEAN, INTEGER, BIGINT, UTINYINT, DOUBLE
//	string                               VARCHAR, with "" as NULL
//	record.Time                          TIMESTAMP, with 0 as NULL
//	any other type                       JSON, with the zero value as NULL
type field struct {
	name   string
	offset uintptr
	goType reflect.Type
	column mapping.Type
	isJSON bool
}

var columnTypes = map[reflect.Kind]mapping.Type{
	reflect.Bool: mapping.TypeBoolean, reflect.Int32: mapping.TypeInteger, reflect.Int64: mapping.TypeBigInt,
	reflect.Uint8: mapping.TypeUTinyInt, reflect.Float64: mapping.TypeDouble, reflect.String: mapping.TypeVarchar,
}

var fieldCache sync.Map

// fieldsOf lists a struct's tagged fields, with those of the structs that it embeds.
func fieldsOf(row reflect.Type) []field {
	if cached, ok := fieldCache.Load(row); ok {
		return cached.([]field)
	}
	var fields []field
	for member := range row.Fields() {
		name := member.Tag.Get("db")
		if name == "" && member.Anonymous {
			for _, inner := range fieldsOf(member.Type) {
				inner.offset += member.Offset
				fields = append(fields, inner)
			}
		}
		if name == "" {
			continue
		}
		column, isPlain := columnTypes[member.Type.Kind()]
		if member.Type == reflect.TypeFor[record.Time]() {
			column = mapping.TypeTimestamp
		} else if !isPlain {
			column = mapping.TypeVarchar
		}
		fields = append(fields, field{name, member.Offset, member.Type, column, !isPlain})
	}
	fieldCache.Store(row, fields)
	return fields
}

// Columns lists a struct's columns as a select list.
func Columns(row reflect.Type) string {
	var names []string
	for _, f := range fieldsOf(row) {
		names = append(names, `"`+f.name+`"`)
	}
	return strings.Join(names, ", ")
}

func findField(fields []field, name string) *field {
	for i := range fields {
		if fields[i].name == name {
			return &fields[i]
		}
	}
	return nil
}

func (f *field) isText() bool { return f.column == mapping.TypeVarchar }
