package source

import (
	"crypto/sha256"
	"encoding"
	"hash"
	"io"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"astore/extract/record"
)

// checksumSpan is how much of each end of the part already read is compared before going on.
const checksumSpan = 64 << 10

// summary is the part of a stored cursor that any format can have.
type summary struct {
	// FutureTime is the earliest time that was too far ahead to be believed. It stands first, so that
	// HasTimeComeTrue can pass over other cursors without decoding them.
	FutureTime record.Time  `json:"futureTime,omitempty"`
	Sessions   fingerprints `json:"sessions,omitempty"`
}

// parseCursor returns an empty summary for a cursor that is missing or damaged.
func parseCursor(saved string) summary {
	var parsed summary
	if saved == "" || json.Unmarshal([]byte(saved), &parsed) != nil {
		return summary{}
	}
	return parsed
}

func (s summary) encode() string {
	if s.FutureTime == 0 && len(s.Sessions) == 0 {
		return ""
	}
	saved, _ := json.Marshal(s) // It holds only plain values.
	return string(saved)
}

// HasTimeComeTrue reports whether a file had a time that was too far ahead when it was read, and no
// longer is. The clock was behind then, and the file must be read again.
func HasTimeComeTrue(file *record.File, now time.Time) bool {
	return strings.HasPrefix(file.Cursor, `{"futureTime"`) && parseCursor(file.Cursor).FutureTime <= latestBelievable(now)
}

// cursor is where the reading of a JSON Lines file ended.
type cursor struct {
	// FutureTime is as in summary.
	FutureTime record.Time `json:"futureTime,omitempty"`
	// Offset is the end of the last complete row, and Line the physical line that it falls in.
	Offset int64 `json:"offset"`
	Line   int32 `json:"line"`
	Row    int32 `json:"row"`
	// Checksum is a hash of both ends of the bytes before Offset.
	Checksum uint64 `json:"witness"`
	// Digest is the state of SHA-256 at the last whole block before Offset. At a block boundary
	// the state has no pending input, so it holds no text.
	Digest  []byte          `json:"digest"`
	Context record.Context  `json:"context"`
	Parser  json.RawMessage `json:"parser,omitempty"`
	// UnreadKinds keeps a file that grows from reporting the same row type again.
	UnreadKinds []record.Key `json:"unreadKinds,omitempty"`
}

func (c *cursor) blockStart() int64 { return c.Offset - c.Offset%sha256.BlockSize }

// restore loads a saved cursor, and reports whether the file still begins as it did.
func (c *cursor) restore(saved string, file io.ReaderAt, digest hash.Hash, parser LineParser) bool {
	if json.Unmarshal([]byte(saved), c) != nil {
		return false
	}
	if checksum, err := checksumOf(file, c.Offset); err != nil || checksum != c.Checksum {
		return false
	}
	if resumable, ok := parser.(Resumable); ok && json.Unmarshal(c.Parser, resumable.State()) != nil {
		return false
	}
	state, ok := digest.(encoding.BinaryUnmarshaler)
	return ok && state.UnmarshalBinary(c.Digest) == nil
}

// save returns the cursor's stored form, or "" if the file must be read from its start next time.
func (c *cursor) save(file io.ReaderAt, digest hash.Hash, parser LineParser) string {
	state, ok := digest.(encoding.BinaryMarshaler)
	if !ok {
		return ""
	}
	var err error
	if c.Digest, err = state.MarshalBinary(); err != nil {
		return ""
	}
	if c.Checksum, err = checksumOf(file, c.Offset); err != nil {
		return ""
	}
	if resumable, ok := parser.(Resumable); ok {
		if c.Parser, err = json.Marshal(resumable.State()); err != nil {
			return ""
		}
	}
	saved, _ := json.Marshal(c) // It holds only plain values.
	return string(saved)
}

var checksumBuffers = sync.Pool{New: func() any { return new([2 * checksumSpan]byte) }}

func checksumOf(file io.ReaderAt, end int64) (uint64, error) {
	buffer := checksumBuffers.Get().(*[2 * checksumSpan]byte)
	defer checksumBuffers.Put(buffer)
	head := min(end, checksumSpan)
	tail := min(end-head, checksumSpan)
	if _, err := file.ReadAt(buffer[:head], 0); err != nil {
		return 0, err
	}
	if _, err := file.ReadAt(buffer[head:head+tail], end-tail); err != nil {
		return 0, err
	}
	return xxh3.Hash(buffer[:head+tail]), nil
}
