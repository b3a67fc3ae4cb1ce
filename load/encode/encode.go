// Package encode takes values and returns the bytes of a file, as text or as JSON.
package encode

import (
	"io"

	json "github.com/goccy/go-json"
)

// Content writes a file's bytes.
type Content func(io.Writer) error

// Text is fixed content.
func Text[T string | []byte](text T) Content {
	return func(w io.Writer) error {
		_, err := w.Write([]byte(text))
		return err
	}
}

// JSON is a value as a JSON document with an indent of two spaces.
func JSON(value any) Content {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
}

// Nullable is a string that JSON shows as null when it is empty.
type Nullable string

// MarshalJSON writes the string, or null.
func (n Nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// List makes a nil slice an empty one, which JSON shows as [].
func List[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
