package antigravity

import (
	"iter"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"astore/extract/record"
)

// message is an encoded protobuf message. No schema is published, so fields are picked by number.
type message []byte

// fields yields the encoded value of each field with a number and a wire type, up to the first fault.
func (m message) fields(number protowire.Number, kind protowire.Type) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := m; len(rest) > 0; {
			foundNumber, foundKind, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			if foundNumber == number && foundKind == kind && !yield(rest[tagSize:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// isValid reports whether the message consists of whole fields.
func (m message) isValid() bool {
	for len(m) > 0 {
		_, _, size := protowire.ConsumeField(m)
		if size < 0 {
			return false
		}
		m = m[size:]
	}
	return true
}

// all yields the messages or strings of a repeated field.
func (m message) all(number protowire.Number) iter.Seq[message] {
	return func(yield func(message) bool) {
		for encoded := range m.fields(number, protowire.BytesType) {
			if value, _ := protowire.ConsumeBytes(encoded); !yield(value) {
				return
			}
		}
	}
}

// get returns the first message or string with a number, or nil.
func (m message) get(number protowire.Number) message {
	for value := range m.all(number) {
		return value
	}
	return nil
}

func (m message) name(number protowire.Number) string {
	return record.Clean(string(m.get(number)), record.MaxName)
}

func (m message) integer(number protowire.Number) int64 {
	for encoded := range m.fields(number, protowire.VarintType) {
		value, _ := protowire.ConsumeVarint(encoded)
		return int64(value) //nolint:gosec // Protobuf writes a negative number as its two's complement.
	}
	return 0
}

// time returns a google.protobuf.Timestamp, or 0 if there is none.
func (m message) time(number protowire.Number) record.Time {
	const secondsField, nanosField = 1, 2
	stamp := m.get(number)
	return record.TimeOf(time.Unix(stamp.integer(secondsField), stamp.integer(nanosField)))
}
