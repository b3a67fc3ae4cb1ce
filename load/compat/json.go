package compat

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// writeDocument writes a JSON object that has the fields of the struct header, and then an array
// for each table. Rows are encoded one at a time, each on a line of its own.
func writeDocument(w io.Writer, header any, tables []table) error {
	// A bufio.Writer remembers its first error, and Flush returns it.
	out := bufio.NewWriterSize(w, 256<<10)
	encoder := newRowEncoder()
	text, err := encoder.encode(header)
	if err != nil {
		return err
	}
	_, _ = out.Write(bytes.TrimSuffix(text, []byte("}")))
	for _, t := range tables {
		fmt.Fprintf(out, ",\n%q:[", t.name)
		separator := "\n"
		for row := range t.rows {
			text, err := encoder.encode(row)
			if err != nil {
				return err
			}
			_, _ = out.WriteString(separator)
			if _, err := out.Write(text); err != nil {
				return err
			}
			separator = ",\n"
		}
		_ = out.WriteByte(']')
	}
	_, _ = out.WriteString("}\n")
	return out.Flush()
}

// rowEncoder encodes one value after another into the same buffer.
type rowEncoder struct {
	buffer  bytes.Buffer
	encoder *json.Encoder
}

func newRowEncoder() *rowEncoder {
	e := &rowEncoder{}
	e.encoder = json.NewEncoder(&e.buffer)
	e.encoder.SetEscapeHTML(false)
	return e
}

// encode returns a value as one line of JSON, which is valid until the next call.
func (e *rowEncoder) encode(value any) ([]byte, error) {
	e.buffer.Reset()
	if err := e.encoder.Encode(value); err != nil {
		return nil, err
	}
	return escapeControls(bytes.TrimSuffix(e.buffer.Bytes(), []byte("\n"))), nil
}

// escapeControls writes the C1 controls and the direction controls of JSON text as \u escapes. JSON
// allows them raw, but a terminal that is shown the file would obey them.
func escapeControls(text []byte) []byte {
	// In UTF-8 each of them begins with one of these bytes, which most rows do not have.
	if bytes.IndexByte(text, 0xC2) < 0 && bytes.IndexByte(text, 0xD8) < 0 && bytes.IndexByte(text, 0xE2) < 0 {
		return text
	}
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
