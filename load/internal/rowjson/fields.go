package rowjson

import (
	"reflect"
	"strings"
	"sync"
)

// Field is a struct field with a json tag.
type Field struct {
	Name  string
	Index []int
	// key is the quoted name and its colon.
	key        string
	isOptional bool
}

var fieldCache sync.Map

// FieldsOf lists a struct's tagged fields in order, with those of the structs that it embeds.
func FieldsOf(row reflect.Type) []Field {
	if cached, ok := fieldCache.Load(row); ok {
		return cached.([]Field)
	}
	var fields []Field
	for _, member := range reflect.VisibleFields(row) {
		if name, option, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
			fields = append(fields, Field{name, member.Index, `"` + name + `": `, option == "omitempty"})
		}
	}
	fieldCache.Store(row, fields)
	return fields
}
