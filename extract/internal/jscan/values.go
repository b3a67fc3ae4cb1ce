package jscan

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"astore/extract/record"
)

// Anomaly notes fields that were valid JSON but could not be used, so that a total may lack them.
type Anomaly uint8

// The kinds of anomaly.
const (
	BadCount Anomaly = 1 << iota
	BadTime
)

// maxCount is far above any real count, and low enough that sums cannot overflow.
const maxCount = 1e12

// Anomalies reports what Count and Time could not use since the last Reset.
func (s *Scanner) Anomalies() Anomaly { return s.anomaly }

// Raw returns a string as it is written, escapes included. It is for looking at how a text begins.
func (s *Scanner) Raw() []byte {
	if s.Peek() != '"' {
		s.Skip()
		return nil
	}
	return s.quoted()
}

// Bytes returns a string's value. The result may share memory with the document.
func (s *Scanner) Bytes() []byte {
	if start := s.pos + 1; start < len(s.data) && s.data[s.pos] == '"' {
		if end := shortString(s.data, start); end > 0 {
			s.pos = end + 1
			return s.data[start:end]
		}
	}
	return unescape(s.Raw())
}

// Name returns a short string that is to be kept.
func (s *Scanner) Name() string { return record.Clean(string(s.Bytes()), record.MaxName) }

// Path returns a path that is to be kept.
func (s *Scanner) Path() string { return record.Clean(string(s.Bytes()), record.MaxPath) }

// Value returns the JSON text of a value of any type.
func (s *Scanner) Value() []byte {
	start := s.Offset()
	if s.Skip(); s.err != nil {
		return nil
	}
	return s.data[start:s.pos]
}

// Bool reports whether the value is true.
func (s *Scanner) Bool() bool {
	isTrue := s.Peek() == 't'
	s.Skip()
	return isTrue
}

// Float returns a number, also one that is written as a string.
func (s *Scanner) Float() (float64, bool) {
	switch c := s.Peek(); {
	case c == '"':
		return parseNumber(s.quoted())
	case c == '-' || c-'0' <= 9:
		return parseNumber(s.number())
	}
	s.Skip()
	return 0, false
}

func parseNumber(text []byte) (float64, bool) {
	if len(text) == 0 || len(text) > 64 || text[len(text)-1]-'0' > 9 {
		return 0, false
	}
	whole := 0
	for i, c := range text {
		if c-'0' > 9 || i >= 15 {
			number, err := strconv.ParseFloat(string(text), 64)
			return number, err == nil
		}
		whole = whole*10 + int(c-'0')
	}
	return float64(whole), true
}

// Count returns a token count. Null is 0; anything else that is no count is 0 and an anomaly.
func (s *Scanner) Count() int64 {
	isNull := s.Peek() == 'n'
	number, ok := s.Float()
	if ok && number >= 0 && number <= maxCount {
		return int64(number)
	}
	if !isNull {
		s.anomaly |= BadCount
	}
	return 0
}

// SmallCount returns a size or duration, or 0 for anything that is none. That is no anomaly, since
// no total depends on it.
func (s *Scanner) SmallCount() int32 {
	if number, ok := s.Float(); ok && number >= 0 && number <= math.MaxInt32 {
		return int32(number)
	}
	return 0
}

// Cost returns an amount of money, or 0 for anything that is none.
func (s *Scanner) Cost() float64 {
	if number, ok := s.Float(); ok && number >= 0 && number <= maxCount {
		return number
	}
	return 0
}

// Time returns a time written in ISO 8601 or as an epoch number. Null is unknown; anything else
// that is no time is unknown and an anomaly.
func (s *Scanner) Time() record.Time {
	var time record.Time
	switch s.Peek() {
	case 'n':
		s.Skip()
		return 0
	case '"':
		time = s.clock.read(s.Bytes())
	default:
		number, _ := s.Float()
		time = record.EpochTime(number)
	}
	if time == 0 {
		s.anomaly |= BadTime
	}
	return time
}

// Within consumes a value and reports whether it was an object with the key, after calling read
// with the scanner before that key's value.
func (s *Scanner) Within(key string, read func()) (found bool) {
	for name := range s.Fields() {
		if string(name) == key {
			found = true
			read()
		}
	}
	return found
}

var escapes = [256]byte{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func unescape(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw
	}
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		unit, isUnit := codeUnit(raw)
		switch {
		case isUnit:
			raw = raw[6:]
			if low, ok := codeUnit(raw); ok && utf16.DecodeRune(unit, low) != utf8.RuneError {
				unit = utf16.DecodeRune(unit, low)
				raw = raw[6:]
			}
			text = utf8.AppendRune(text, unit)
		case raw[0] != '\\' || len(raw) == 1:
			text = append(text, raw[0])
			raw = raw[1:]
		case escapes[raw[1]] != 0:
			text = append(text, escapes[raw[1]])
			raw = raw[2:]
		default:
			text = append(text, raw[1])
			raw = raw[2:]
		}
	}
	return text
}

// codeUnit reads the \uXXXX escape at the start of raw, if there is one.
func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(unit), err == nil
}

// HasPrefix reports whether a string that Raw gave begins with prefix, however that is escaped.
func HasPrefix(raw []byte, prefix string) bool {
	const longestEscape = len(`\u0000`)
	if len(raw) == 0 || raw[0] != prefix[0] && raw[0] != '\\' {
		return false
	}
	return bytes.HasPrefix(unescape(raw[:min(len(raw), len(prefix)*longestEscape)]), []byte(prefix))
}
