// Package jscan walks JSON and picks out single fields, jumping over all other text without
// unescaping or copying it.
//
// It checks structure, numbers and literals, but not the inside of a string: invalid UTF-8, a raw
// control character or a bad escape in text that is thrown away loses nothing. Its errors never
// quote the input.
package jscan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"math/bits"
)

// MaxDepth is the deepest nesting of objects and arrays that is read.
const MaxDepth = 1000

// maxObjects is the most objects that Elements yields from one document. A parser keeps something of
// each, so this bounds its memory. Objects that are skipped do not count.
const maxObjects = 100_000

// The ways in which a document can be invalid.
var (
	ErrCut     = errors.New("the JSON ends before it is complete")
	ErrSyntax  = errors.New("the JSON is not valid")
	ErrTooDeep = errors.New("the JSON is nested more than 1,000 levels deep")
	ErrTooMany = errors.New("the JSON lists more than 100,000 blocks, calls or other objects")
)

// Scanner stands before one value of a document. Each reading method consumes that value; one
// that meets another type skips it and returns its zero value. After an error all of them do.
type Scanner struct {
	data  []byte
	pos   int
	depth int
	err   error
	// errorAt is where the error was met; pos has moved to the end by then.
	errorAt int
	anomaly Anomaly
	clock   clock
	// objectsLeft counts down to ErrTooMany.
	objectsLeft int
}

// Reset starts on a new document.
func (s *Scanner) Reset(data []byte) {
	*s = Scanner{data: data, clock: s.clock, objectsLeft: maxObjects}
}

// AllowAnyLength lifts the limit on objects, for a caller that keeps nothing of those it has passed.
func (s *Scanner) AllowAnyLength() { s.objectsLeft = len(s.data) }

// Err is the first error met.
func (s *Scanner) Err() error { return s.err }

// Offset is the position of the next value, or of the error.
func (s *Scanner) Offset() int {
	if s.err != nil {
		return s.errorAt
	}
	s.Peek()
	return s.pos
}

// End checks that nothing but white space is left, and returns the first error met.
func (s *Scanner) End() error {
	if s.Offset() < len(s.data) {
		s.fail()
	}
	return s.err
}

// Peek returns the first byte of the next value, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *Scanner) fail() {
	if s.pos >= len(s.data) {
		s.failWith(ErrCut)
	} else {
		s.failWith(ErrSyntax)
	}
}

func (s *Scanner) failWith(err error) {
	if s.err == nil {
		s.err = err
		s.errorAt = s.pos
	}
	s.pos = len(s.data)
}

// Fields yields each key of an object, with the scanner before its value. A value that the loop
// leaves unread is skipped. The loop must not be left early.
func (s *Scanner) Fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.open('{', '}'); more; {
			key := s.key()
			value := s.pos
			if s.err != nil || !yield(key) {
				return
			}
			more = s.next(value, '}')
		}
	}
}

// Elements yields each index of an array, as Fields does each key.
func (s *Scanner) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		for index, more := 0, s.open('[', ']'); more; index++ {
			value := s.Offset()
			if !s.countObject() || !yield(index) {
				return
			}
			more = s.next(value, ']')
		}
	}
}

// countObject reports whether the next element is within the limit on objects.
func (s *Scanner) countObject() bool {
	if s.Peek() == '{' {
		s.objectsLeft--
	}
	if s.objectsLeft < 0 {
		s.failWith(ErrTooMany)
	}
	return s.objectsLeft >= 0
}

// open enters an object or array, and reports whether it has a first member.
func (s *Scanner) open(opener, closer byte) bool {
	if s.Peek() != opener {
		s.Skip()
		return false
	}
	if s.depth >= MaxDepth {
		s.failWith(ErrTooDeep)
		return false
	}
	s.pos++
	if s.Peek() == closer {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next passes the member that began at value, and reports whether another follows.
func (s *Scanner) next(value int, closer byte) bool {
	if s.pos == value {
		s.Skip()
	}
	switch s.Peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.fail()
	}
	return false
}

func (s *Scanner) key() []byte {
	// Nearly every key is short, unescaped and set tight.
	if data, start := s.data, s.pos+1; start < len(data) && data[s.pos] == '"' {
		if end := shortString(data, start); end > 0 && end+2 < len(data) && data[end+1] == ':' && data[end+2] > ' ' {
			s.pos = end + 2
			return data[start:end]
		}
	}
	if s.Peek() != '"' {
		s.fail()
		return nil
	}
	key := unescape(s.quoted())
	if s.Peek() != ':' {
		s.fail()
		return nil
	}
	s.pos++
	s.Peek()
	return key
}

// shortString finds the end of a short string without escapes, or returns 0. It tests eight bytes at
// a time, which beats a call to IndexByte up to about the length of a UUID.
func shortString(data []byte, start int) int {
	const ones, highs, longest = 0x0101010101010101, 0x8080808080808080, 40
	for at := start; at+8 <= len(data) && at < start+longest; at += 8 {
		word := binary.LittleEndian.Uint64(data[at:])
		quotes := word ^ (ones * '"')
		backslashes := word ^ (ones * '\\')
		if found := ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & highs; found != 0 {
			if end := at + bits.TrailingZeros64(found)/8; data[end] == '"' {
				return end
			}
			break
		}
	}
	return 0
}

// Skip passes over a value.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.quoted()
	case '{':
		for more := s.open('{', '}'); more; more = s.next(s.pos, '}') {
			s.key()
		}
	case '[':
		for more := s.open('[', ']'); more; {
			more = s.next(s.pos, ']')
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
}

// quoted passes the string at pos and returns what stands between its quotes.
func (s *Scanner) quoted() []byte {
	start := s.pos + 1
	if end := shortString(s.data, start); end > 0 {
		s.pos = end + 1
		return s.data[start:end]
	}
	for end := start; ; end++ {
		found := bytes.IndexByte(s.data[end:], '"')
		if found < 0 {
			s.pos = len(s.data)
			s.fail()
			return nil
		}
		end += found
		before := end
		for s.data[before-1] == '\\' {
			before--
		}
		if (end-before)%2 == 0 {
			s.pos = end + 1
			return s.data[start:end]
		}
	}
}

func (s *Scanner) literal(word string) {
	for i := range len(word) {
		if !s.accept(word[i]) {
			s.fail()
			return
		}
	}
}

func (s *Scanner) number() []byte {
	start := s.pos
	s.accept('-')
	if !s.accept('0') {
		s.digits()
	}
	if s.accept('.') {
		s.digits()
	}
	if s.accept('e') || s.accept('E') {
		_ = s.accept('+') || s.accept('-')
		s.digits()
	}
	if s.err != nil {
		return nil
	}
	return s.data[start:s.pos]
}

func (s *Scanner) accept(c byte) bool {
	if s.pos < len(s.data) && s.data[s.pos] == c {
		s.pos++
		return true
	}
	return false
}

func (s *Scanner) digits() {
	start := s.pos
	for s.pos < len(s.data) && s.data[s.pos]-'0' <= 9 {
		s.pos++
	}
	if s.pos == start {
		s.fail()
	}
}
