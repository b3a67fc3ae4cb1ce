// Package rowjson streams structs as JSON, with the store's idea of an absent value: an empty
// string, an unknown time, a nil pointer. A document can show those as null or leave them out, so
// one struct serves layouts of both kinds. goccy/go-json would need a struct for each, and a
// Marshaler for every nullable field; BenchmarkEncode compares the two.
package rowjson

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"unsafe"

	"astore/extract/record"
)

// Style says how a document is laid out.
type Style struct {
	// OneLine leaves out line breaks and indents.
	OneLine bool
	// OmitAbsent leaves out the absent fields. Otherwise only those tagged omitempty are left out.
	OmitAbsent bool
}

// Raw is a JSON object as text. Empty, it is absent, and shown as {}.
type Raw string

// Lazy is a value that is made only when the encoder reaches it, and let go afterwards.
type Lazy func() any

// flushAt is large enough for a write to pass a bufio.Writer without being copied.
const flushAt = 128 << 10

// Write writes a value as a document. A nil slice is [], and a nil interface, which stands for
// metadata, is {}.
func (s Style) Write(w io.Writer, value any) error {
	e := encoder{Style: s, to: w, text: make([]byte, 0, flushAt+flushAt/4)}
	e.dynamic(value, 0)
	e.text = append(e.text, '\n')
	e.flush()
	return e.err
}

// Text gives a value's JSON.
func (s Style) Text(value any) (string, error) {
	e := encoder{Style: s}
	e.dynamic(value, 0)
	return string(e.text), e.err
}

type encoder struct {
	Style
	to   io.Writer
	text []byte
	err  error
}

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.to.Write(e.text)
	}
	e.text = e.text[:0]
}

func (e *encoder) dynamic(value any, depth int) {
	if value == nil {
		e.text = append(e.text, "{}"...)
		return
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		v = held
	}
	e.value(shapeOf(v.Type()).element, v.UnsafePointer(), depth)
}

// value writes what p points to, which is of that shape.
func (e *encoder) value(s *shape, p unsafe.Pointer, depth int) {
	switch s.kind {
	case reflect.String:
		e.text = appendString(e.text, *(*string)(p))
	case timeKind:
		text, _ := (*record.Time)(p).MarshalJSON() // It never fails.
		e.text = append(e.text, text...)
	case rawKind:
		e.raw(*(*string)(p), depth)
	case reflect.Int:
		e.text = strconv.AppendInt(e.text, int64(*(*int)(p)), 10)
	case reflect.Int32:
		e.text = strconv.AppendInt(e.text, int64(*(*int32)(p)), 10)
	case reflect.Int64:
		e.text = strconv.AppendInt(e.text, *(*int64)(p), 10)
	case reflect.Float64:
		e.text = appendFloat(e.text, *(*float64)(p))
	case reflect.Bool:
		e.text = strconv.AppendBool(e.text, *(*bool)(p))
	case reflect.Struct:
		e.object(s, p, depth)
	case reflect.Slice:
		e.list(s, (*sliceHeader)(p), depth)
	case reflect.Pointer:
		if s.isAbsent(p) {
			e.text = append(e.text, "null"...)
		} else {
			e.value(s.element, *(*unsafe.Pointer)(p), depth)
		}
	default:
		switch held := reflect.NewAt(s.goType, p).Interface().(type) {
		case *any:
			e.dynamic(*held, depth)
		case *Lazy:
			e.dynamic((*held)(), depth)
		default:
			e.err = fmt.Errorf("a %s cannot be written as JSON", s.goType)
		}
	}
}

func (e *encoder) object(s *shape, p unsafe.Pointer, depth int) {
	separator := byte('{')
	for i := range s.fields {
		field := &s.fields[i]
		at := unsafe.Add(p, field.offset)
		if (field.isOptional || e.OmitAbsent) && field.isAbsent(at) || field.isOptional && field.isEmpty(at) {
			continue
		}
		if e.OneLine {
			e.text = append(append(e.text, separator), field.key[len(indents):len(field.key)-1]...)
		} else {
			e.text = append(append(e.text, separator, '\n'), field.key[len(indents)-2*(depth+1):]...)
		}
		separator = ','
		e.value(field.shape, at, depth+1)
	}
	if separator == '{' {
		e.text = append(e.text, '{')
	} else {
		e.newLine(depth)
	}
	e.text = append(e.text, '}')
}

func (e *encoder) list(s *shape, slice *sliceHeader, depth int) {
	e.text = append(e.text, '[')
	for i := range slice.length {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		e.newLine(depth + 1)
		e.value(s.element, unsafe.Add(slice.first, uintptr(i)*s.size), depth+1)
		if e.to != nil && len(e.text) >= flushAt {
			e.flush()
		}
	}
	if slice.length > 0 {
		e.newLine(depth)
	}
	e.text = append(e.text, ']')
}

func (e *encoder) newLine(depth int) {
	if !e.OneLine {
		e.text = append(append(e.text, '\n'), indents[:2*depth]...)
	}
}

func (e *encoder) raw(text string, depth int) {
	var shaped bytes.Buffer
	switch {
	case text == "":
		shaped.WriteString("{}")
	case e.OneLine:
		shaped.WriteString(text)
	case stdjson.Indent(&shaped, []byte(text), indents[:2*depth], "  ") != nil:
		e.err = fmt.Errorf("stored metadata of %d bytes is not JSON", len(text))
	}
	e.text = append(e.text, shaped.Bytes()...)
}
