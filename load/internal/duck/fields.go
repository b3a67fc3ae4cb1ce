package duck

import (
	"reflect"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"astore/extract/record"
)

// field is a struct field with a db tag. Its Go type decides the type of its column:
//
//	bool, int32, int64, uint8, float64   BOOLEAN, INTEGER, BIGINT, UTINYINT, DOUBLE
//	string                               VARCHAR, with "" as NULL
//	record.Time                          TIMESTAMP, with 0 as NULL
//	any other type                       JSON, with the zero value as NULL
//
// A number whose field has the tag null:"zero" is written with 0 as NULL. In a column of any type, NULL
// is read as the zero value.
type field struct {
	name       string
	offset     uintptr
	size       uintptr
	goType     reflect.Type
	columnType mapping.Type
	isJSON     bool
	isZeroNull bool
}

func (f *field) isText() bool { return f.columnType == mapping.TypeVarchar }

var columnTypes = map[reflect.Kind]mapping.Type{
	reflect.Bool:    mapping.TypeBoolean,
	reflect.Int32:   mapping.TypeInteger,
	reflect.Int64:   mapping.TypeBigInt,
	reflect.Uint8:   mapping.TypeUTinyInt,
	reflect.Float64: mapping.TypeDouble,
	reflect.String:  mapping.TypeVarchar,
}

func newField(name string, member reflect.StructField) field {
	f := field{name: name, offset: member.Offset, size: member.Type.Size(), goType: member.Type}
	f.isZeroNull = member.Tag.Get("null") == "zero"
	columnType, isScalar := columnTypes[member.Type.Kind()]
	switch {
	case member.Type == reflect.TypeFor[record.Time]():
		f.columnType = mapping.TypeTimestamp
	case isScalar:
		f.columnType = columnType
	default:
		f.columnType = mapping.TypeVarchar
		f.isJSON = true
	}
	return f
}

// fieldCache maps a struct's reflect.Type to its []field.
var fieldCache sync.Map

// fieldsOf returns a struct's tagged fields, with those of the structs that it embeds.
func fieldsOf(row reflect.Type) []field {
	if cached, ok := fieldCache.Load(row); ok {
		return cached.([]field)
	}
	var fields []field
	for member := range row.Fields() {
		name := member.Tag.Get("db")
		switch {
		case name != "":
			fields = append(fields, newField(name, member))
		case member.Anonymous:
			for _, inner := range fieldsOf(member.Type) {
				inner.offset += member.Offset
				fields = append(fields, inner)
			}
		}
	}
	fieldCache.Store(row, fields)
	return fields
}

// findField returns the field that has a column's name and type, or nil.
func findField(row reflect.Type, name string, columnType mapping.Type) *field {
	fields := fieldsOf(row)
	for i := range fields {
		if fields[i].name == name && fields[i].columnType == columnType {
			return &fields[i]
		}
	}
	return nil
}

// Columns returns a struct's columns as a select list.
func Columns(row reflect.Type) string {
	var names []string
	for _, f := range fieldsOf(row) {
		names = append(names, `"`+f.name+`"`)
	}
	return strings.Join(names, ", ")
}
