// Package jsonl splits a stream into lines, in memory that follows the longest line and not the
// size of the stream.
package jsonl

import (
	"bytes"
	"errors"
	"io"
)

// MaxRow is the size of the longest row, or whole document, that is read.
const MaxRow = 256 << 20

const (
	// bufferSize fits in a core's cache, so that each pass over a block finds it there.
	bufferSize = 256 << 10
	// spareSize is that of the largest buffer that is kept for the next long line.
	spareSize = 4 << 20
	largeSize = 16 << 20
	// hashBlock is the block size of SHA-256.
	hashBlock = 64
)

// largeRow lets one reader at a time hold a buffer beyond largeSize, however many workers run.
var largeRow = make(chan struct{}, 1)

// Line is one physical line, without its line feed. Text is valid until the next call to Next.
type Line struct {
	Text   []byte
	Offset int64
	// Terminated is false for a last line that no line feed ends.
	Terminated bool
	// TooLong marks a line beyond MaxRow. Its text is left out; call SkipLine to go past it.
	TooLong bool
}

// Reader reads lines. The zero value is ready for Reset, and keeps its buffer between streams.
type Reader struct {
	source io.Reader
	sink   io.Writer
	home   []byte
	spare  []byte
	buffer []byte
	// buffer[0] is at offset base of the stream; buffer[start:end] is unread.
	base       int64
	start, end int
	holdsLarge bool
	err        error
}

// Reset starts on a stream that stands at offset base, and passes over skip bytes of it.
// Bytes that were read are passed on to sink in whole SHA-256 blocks, never past the start of the
// current line; Rest has the others.
func (r *Reader) Reset(source io.Reader, sink io.Writer, base int64, skip int) {
	r.Release()
	if r.home == nil {
		r.home = make([]byte, bufferSize)
	}
	*r = Reader{source: source, sink: sink, home: r.home, spare: r.spare, buffer: r.home, base: base}
	for r.end < skip && r.err == nil {
		r.read()
	}
	r.start = min(skip, r.end)
}

// Release returns up a buffer that a long line made the reader take.
func (r *Reader) Release() {
	if r.holdsLarge {
		<-largeRow
	}
	r.buffer = nil
	r.holdsLarge = false
}

// Err is the error that ended the stream, if it did not simply end.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// Next returns the next line, or false at the end.
func (r *Reader) Next() (Line, bool) {
	for searched := 0; ; {
		offset := r.base + int64(r.start)
		unread := r.buffer[r.start:r.end]
		if found := bytes.IndexByte(unread[searched:], '\n'); found >= 0 {
			r.start += searched + found + 1
			return Line{Text: unread[:searched+found], Offset: offset, Terminated: true}, true
		}
		searched = len(unread)
		if searched > MaxRow+len("\r") {
			return Line{Offset: offset, TooLong: true}, true
		}
		if r.err != nil {
			r.start = r.end
			return Line{Text: unread, Offset: offset}, searched > 0
		}
		r.fill()
	}
}

// SkipLine passes the rest of a line that was too long, and reports whether a line feed ended it.
func (r *Reader) SkipLine() bool {
	for {
		if found := bytes.IndexByte(r.buffer[r.start:r.end], '\n'); found >= 0 {
			r.start += found + 1
			return true
		}
		r.start = r.end
		if r.err != nil {
			return false
		}
		r.fill()
	}
}

// Rest returns the bytes that have not gone to the sink, and the offset of the first.
func (r *Reader) Rest() ([]byte, int64) { return r.buffer[:r.end], r.base }

func (r *Reader) fill() {
	done := r.start - r.start%hashBlock
	_, _ = r.sink.Write(r.buffer[:done]) // Hashes do not fail.
	kept := r.buffer[done:r.end]
	switch {
	case len(kept) == len(r.buffer):
		r.grow()
	case len(kept) < bufferSize/2 && len(r.buffer) > bufferSize:
		r.Release()
		r.buffer = r.home
	}
	r.base += int64(done)
	r.start -= done
	r.end = len(kept)
	if len(kept) > 0 && &kept[0] != &r.buffer[0] {
		copy(r.buffer, kept)
	}
	r.read()
}

func (r *Reader) grow() {
	size := len(r.buffer) * 4
	if size <= len(r.spare) {
		r.buffer = r.spare
		return
	}
	if size > largeSize && !r.holdsLarge {
		largeRow <- struct{}{}
		r.holdsLarge = true
	}
	if size >= MaxRow {
		size = MaxRow + 2*hashBlock
	}
	r.buffer = make([]byte, size)
	if size <= spareSize {
		r.spare = r.buffer
	}
}

func (r *Reader) read() {
	// Reading a block at a time leaves the unused part of a large buffer untouched.
	var count int
	count, r.err = r.source.Read(r.buffer[r.end:min(r.end+bufferSize, len(r.buffer))])
	r.end += count
}
