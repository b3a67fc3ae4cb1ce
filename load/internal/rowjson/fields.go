package rowjson

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"astore/extract/record"
)

// Field is a struct field with a json tag.
type Field struct {
	Name  string
	Index []int

	offset uintptr
	// key is the quoted name and its colon, after the widest indent.
	key        string
	isOptional bool
	*shape
}

// shape is a type, worked out once: asking reflect for each value costs as much as the encoding.
type shape struct {
	goType reflect.Type
	// kind is that of goType, or one of the two below.
	kind   reflect.Kind
	fields []Field
	// element is what a pointer or a slice holds, and size its size.
	element *shape
	size    uintptr
}

const (
	timeKind = reflect.UnsafePointer + 1 + iota
	rawKind
)

// indents is more indent than any row type needs.
const indents = "                                "

var shapes sync.Map

// shapeOf takes no type that contains itself, and no struct that embeds a pointer.
func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{goType: t, kind: t.Kind()}
	switch {
	case t == reflect.TypeFor[record.Time]():
		s.kind = timeKind
	case t == reflect.TypeFor[Raw]():
		s.kind = rawKind
	case s.kind == reflect.Pointer || s.kind == reflect.Slice:
		s.element, s.size = shapeOf(t.Elem()), t.Elem().Size()
	case s.kind == reflect.Struct:
		s.fields = taggedFields(t)
	}
	shapes.Store(t, s)
	return s
}

func taggedFields(t reflect.Type) (fields []Field) {
	for _, member := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		field := Field{Name: name, Index: member.Index, key: indents + `"` + name + `": `, isOptional: option == "omitempty", shape: shapeOf(member.Type)}
		for depth := range member.Index {
			field.offset += t.FieldByIndex(member.Index[:depth+1]).Offset
		}
		fields = append(fields, field)
	}
	return fields
}

// FieldsOf lists a struct's tagged fields in order, with those of the structs that it embeds.
func FieldsOf(row reflect.Type) []Field { return shapeOf(row).fields }

// isAbsent reports whether the value at p stands for nothing.
func (s *shape) isAbsent(p unsafe.Pointer) bool {
	switch s.kind {
	case reflect.String, rawKind:
		return *(*string)(p) == ""
	case timeKind:
		return *(*record.Time)(p) == 0
	case reflect.Pointer:
		return *(*unsafe.Pointer)(p) == nil
	case reflect.Interface:
		return *(*any)(p) == nil
	}
	return false
}

// isEmpty is what omitempty asks of a value that is not absent.
func (s *shape) isEmpty(p unsafe.Pointer) bool {
	switch s.kind {
	case reflect.String, rawKind, timeKind, reflect.Pointer, reflect.Interface:
		return false
	case reflect.Slice:
		return (*sliceHeader)(p).length == 0
	}
	return reflect.NewAt(s.goType, p).Elem().IsZero()
}

type sliceHeader struct {
	first  unsafe.Pointer
	length int
}
