package rowjson

import (
	"encoding/binary"
	"strconv"

	json "github.com/goccy/go-json"
)

func appendFloat(text []byte, number float64) []byte {
	if whole := int64(number); float64(whole) == number {
		return strconv.AppendInt(text, whole, 10)
	}
	return strconv.AppendFloat(text, number, 'f', -1, 64)
}

// appendString copies the usual string, plain ASCII, and leaves any other to the library.
func appendString(text []byte, s string) []byte {
	if s == "" {
		return append(text, "null"...)
	}
	// The padding completes the last word.
	padded := append(append(append(text, '"'), s...), "       "...)
	for at, end := len(text)+1, len(text)+1+len(s); at < end; at += 8 {
		if !isPlain(binary.LittleEndian.Uint64(padded[at:])) {
			quoted, _ := json.MarshalWithOption(s, json.DisableHTMLEscape()) // Any string can be encoded.
			return append(text, quoted...)
		}
	}
	return append(padded[:len(text)+1+len(s)], '"')
}

// isPlain reports whether eight bytes are all ASCII, and none a control, a quote or a backslash.
func isPlain(word uint64) bool {
	const ones = 0x0101010101010101
	return (word|(word-ones*' ')|((word^(ones*'"'))-ones)|((word^(ones*'\\'))-ones))&(ones*0x80) == 0
}
