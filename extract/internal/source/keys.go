package source

import (
	"bytes"

	"astore/extract/record"
)

const (
	// minUniqueLength is that of the shortest ids known to be random: a prefix such as rs_, and 12 hex digits.
	minUniqueLength = 15
	// maxCounterDigits is the length of the longest number that is taken for a counter.
	maxCounterDigits = 6
)

// IsUniqueID reports whether an id can be trusted not to occur in an unrelated session. Gateways and
// local model servers write constants and counters, such as msg_1, call_0 or functions.Bash:12.
// An id is unique if it is long, unless it is only words and a counter.
func IsUniqueID(id []byte) bool {
	if len(id) < minUniqueLength {
		return false
	}
	stem := len(id)
	for stem > 0 && isDigit(id[stem-1]) {
		stem--
	}
	counterDigits := len(id) - stem
	if counterDigits == 0 || counterDigits > maxCounterDigits || bytes.IndexByte([]byte("-_:."), id[stem-1]) < 0 {
		return true
	}
	// A counter may follow a UUID or a time, which have many digits of their own.
	stemDigits := 0
	for _, c := range id[:stem] {
		if isDigit(c) {
			stemDigits++
		}
	}
	return stemDigits > maxCounterDigits
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// ScopedKey returns the key of a response or call. A unique id is the whole key. Any other id, or
// none, holds only within scope: something that copies of the row keep and unrelated sessions do not
// share, such as the row's event key or its time in milliseconds.
func ScopedKey(domain record.Key, id []byte, scope record.Key) record.Key {
	if IsUniqueID(id) {
		return domain.With(id)
	}
	return domain.With(id).WithInt(int64(scope))
}

// KeyOr returns the key of an id that the client itself made, or the fallback for a row without one.
// An id that a model server made needs ScopedKey.
func KeyOr(domain record.Key, id []byte, fallback record.Key) record.Key {
	if len(id) == 0 {
		return fallback
	}
	return domain.With(id)
}

// IDKey keys the current row by its id. One that is not unique needs the row's time too, and a row
// that lacks either is known only by its place in this session.
func (s *Sink) IDKey(domain record.Key, id []byte, time record.Time) record.Key {
	if IsUniqueID(id) || len(id) > 0 && time != 0 {
		return ScopedKey(domain, id, record.Key(time))
	}
	return domain.With(id).WithString(s.Session.Identity).WithInt(int64(s.place.Row))
}
