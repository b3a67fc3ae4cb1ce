package render

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// WriteJSON writes a value as an indented JSON document that is safe to print on a terminal.
func WriteJSON(w io.Writer, value any) error { return writeJSON(w, value, "  ") }

// WriteJSONLine is like WriteJSON, but writes a single line, as JSON Lines needs.
func WriteJSONLine(w io.Writer, value any) error { return writeJSON(w, value, "") }

func writeJSON(w io.Writer, value any, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if indent != "" {
		encoder.SetIndent("", indent)
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON allows C1 controls and direction marks in a string, but a terminal obeys them.
	// Outside strings the only control character is the line break.
	safe := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r != '\n' && isUnsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err := w.Write(safe)
	return err
}
