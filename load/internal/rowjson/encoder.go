// Package rowjson streams structs as JSON, with the store's idea of an absent value: an empty
// string, an unknown time, a nil pointer. A document can show those as null or leave them out, so
// one struct serves layouts of both kinds. With goccy/go-json each nullable field needs a
// Marshaler, which is what makes it several times slower here; BenchmarkEncode compares them.
package rowjson

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"unicode/utf8"

	json "github.com/goccy/go-json"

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
	e.value(reflect.ValueOf(value), 0)
	e.text = append(e.text, '\n')
	e.flush()
	return e.err
}

// Text gives a value's JSON.
func (s Style) Text(value reflect.Value) (string, error) {
	e := encoder{Style: s}
	e.value(value, 0)
	return string(e.text), e.err
}

type encoder struct {
	Style
	to   io.Writer
	text []byte
	err  error
}

var (
	timeType = reflect.TypeFor[record.Time]()
	rawType  = reflect.TypeFor[Raw]()
)

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.to.Write(e.text)
	}
	e.text = e.text[:0]
}

// IsAbsent reports whether a value stands for nothing.
func IsAbsent(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		return v.Len() == 0
	case reflect.Pointer:
		return v.IsNil()
	case reflect.Interface:
		return v.IsNil() || IsAbsent(v.Elem())
	case reflect.Int64:
		return v.Int() == 0 && v.Type() == timeType
	}
	return false
}

func (e *encoder) value(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case kind == reflect.Interface && v.IsNil():
		e.text = append(e.text, "{}"...)
	case kind == reflect.String && v.Type() == rawType:
		e.raw(v.String(), depth)
	case kind != reflect.Interface && IsAbsent(v):
		e.text = append(e.text, "null"...)
	case kind == reflect.String:
		e.text = appendString(e.text, v.String())
	case kind == reflect.Int64 && v.Type() == timeType:
		e.text = appendTime(e.text, record.Time(v.Int()))
	case v.CanInt():
		e.text = strconv.AppendInt(e.text, v.Int(), 10)
	case kind == reflect.Float64:
		e.text = appendFloat(e.text, v.Float())
	case kind == reflect.Bool:
		e.text = strconv.AppendBool(e.text, v.Bool())
	case kind == reflect.Struct:
		e.object(v, depth)
	case kind == reflect.Slice:
		e.list(v, depth)
	case kind == reflect.Pointer || kind == reflect.Interface:
		e.value(v.Elem(), depth)
	case kind == reflect.Func:
		e.value(reflect.ValueOf(v.Interface().(Lazy)()), depth)
	default:
		e.err = fmt.Errorf("a %s cannot be written as JSON", v.Type())
	}
}

func (e *encoder) object(v reflect.Value, depth int) {
	separator := byte('{')
	fields := FieldsOf(v.Type())
	for i := range fields {
		field := &fields[i]
		member := v.FieldByIndex(field.Index)
		if field.isOptional && member.IsZero() || e.OmitAbsent && IsAbsent(member) {
			continue
		}
		e.text, separator = append(e.text, separator), ','
		e.newLine(depth + 1)
		e.text = append(e.text, field.key...)
		e.value(member, depth+1)
	}
	if separator == '{' {
		e.text = append(e.text, '{')
	} else {
		e.newLine(depth)
	}
	e.text = append(e.text, '}')
}

func (e *encoder) list(v reflect.Value, depth int) {
	e.text = append(e.text, '[')
	for i := range v.Len() {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		e.newLine(depth + 1)
		e.value(v.Index(i), depth+1)
		if e.to != nil && len(e.text) >= flushAt {
			e.flush()
		}
	}
	if v.Len() > 0 {
		e.newLine(depth)
	}
	e.text = append(e.text, ']')
}

// margin is a line break and more indent than any row type needs.
const margin = "\n                                "

func (e *encoder) newLine(depth int) {
	if !e.OneLine {
		e.text = append(e.text, margin[:1+2*depth]...)
	}
}

func (e *encoder) raw(text string, depth int) {
	var shaped bytes.Buffer
	switch {
	case text == "":
		shaped.WriteString("{}")
	case e.OneLine:
		shaped.WriteString(text)
	case stdjson.Indent(&shaped, []byte(text), margin[1:1+2*depth], "  ") != nil:
		e.err = fmt.Errorf("stored metadata of %d bytes is not JSON", len(text))
	}
	e.text = append(e.text, shaped.Bytes()...)
}

func appendFloat(text []byte, number float64) []byte {
	if whole := int64(number); float64(whole) == number {
		return strconv.AppendInt(text, whole, 10)
	}
	return strconv.AppendFloat(text, number, 'f', -1, 64)
}

func appendTime(text []byte, t record.Time) []byte {
	return append(append(append(text, '"'), t.String()...), '"')
}

// isPlain marks the bytes that stand for themselves in a JSON string.
var isPlain = func() (plain [256]bool) {
	for b := ' '; b < utf8.RuneSelf; b++ {
		plain[b] = b != '"' && b != '\\'
	}
	return plain
}()

// appendString copies the usual string, plain ASCII, and leaves any other to the library.
func appendString(text []byte, s string) []byte {
	for i := range len(s) {
		if !isPlain[s[i]] {
			quoted, _ := json.MarshalWithOption(s, json.DisableHTMLEscape()) // Any string can be encoded.
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}
