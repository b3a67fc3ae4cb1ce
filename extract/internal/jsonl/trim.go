package jsonl

import "bytes"

var byteOrderMark = []byte("\xef\xbb\xbf")

// Trim removes what editors and crashes put around a row: a byte order mark, white space and
// NULs. It also gives the number of bytes removed in front.
func Trim(text []byte) ([]byte, int) {
	start := 0
	end := len(text)
	for start < end && (isPadding(text[start]) || bytes.HasPrefix(text[start:], byteOrderMark)) {
		start++
		if text[start-1] == byteOrderMark[0] {
			start += len(byteOrderMark) - 1
		}
	}
	for end > start && isPadding(text[end-1]) {
		end--
	}
	return text[start:end], start
}

func isPadding(c byte) bool { return c == ' ' || c == '\r' || c == '\t' || c == '\n' || c == 0 }
