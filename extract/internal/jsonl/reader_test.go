package jsonl

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzLines checks that lines, offsets and the bytes passed on all agree with the input.
func FuzzLines(f *testing.F) {
	f.Add([]byte("a\nbb\r\n\n\x00\x00"), uint16(1))
	f.Add([]byte("no end"), uint16(60000))
	f.Add([]byte("a row\n"), uint16(60000))
	f.Add([]byte{}, uint16(0))
	f.Fuzz(func(t *testing.T, unit []byte, repeats uint16) {
		data := bytes.Repeat(unit[:min(len(unit), 32)], int(repeats)+1)
		var passed, rebuilt bytes.Buffer
		var reader Reader
		reader.Reset(iotest.HalfReader(bytes.NewReader(data)), &passed, 0, 0)
		defer reader.Release()
		for line, ok := reader.Next(); ok; line, ok = reader.Next() {
			if line.Offset != int64(rebuilt.Len()) || passed.Len()%hashBlock != 0 || passed.Len() > rebuilt.Len() {
				t.Fatalf("line at %d, want %d, with %d bytes passed on", line.Offset, rebuilt.Len(), passed.Len())
			}
			if rebuilt.Write(line.Text); line.Terminated {
				rebuilt.WriteByte('\n')
			}
		}
		rest, _ := reader.Rest()
		if !bytes.Equal(rebuilt.Bytes(), data) || !bytes.Equal(append(passed.Bytes(), rest...), data) || reader.Err() != nil {
			t.Fatal("the lines or the bytes passed on differ from the input")
		}
	})
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestALineBeyondTheLimitIsSkippedAndTheBufferGivenBack(t *testing.T) {
	const size = MaxRow + 1<<20
	var reader Reader
	reader.Reset(io.MultiReader(io.LimitReader(endless{}, size), strings.NewReader("\nnext\n")), io.Discard, 0, 0)
	defer reader.Release()
	if line, _ := reader.Next(); !line.TooLong || !reader.SkipLine() {
		t.Fatal("the long line was not noticed, or not passed")
	}
	if line, _ := reader.Next(); string(line.Text) != "next" || line.Offset != size+1 || len(reader.buffer) != bufferSize {
		t.Fatalf("got %q at %d, with a buffer of %d", line.Text, line.Offset, len(reader.buffer))
	}
}

func TestLongLinesShareOneBufferAndStayWhole(t *testing.T) {
	var want []string
	for i, size := range []int{2 * bufferSize, 1, 5 * bufferSize, 1, 2 * bufferSize, spareSize + 1, 1, 3 * bufferSize} {
		// Short lines in between make the reader go back to its small buffer.
		want = append(want, strings.Repeat(string(rune('a'+i)), size))
		want = append(want, slices.Repeat([]string{strings.Repeat("-", 1023)}, 2*bufferSize/1024)...)
	}
	text := strings.Join(want, "\n")
	var reader Reader
	defer reader.Release()
	var spares []*byte
	for range 2 {
		reader.Reset(strings.NewReader(text), io.Discard, 0, 0)
		var got []string
		for line, ok := reader.Next(); ok; line, ok = reader.Next() {
			got = append(got, string(line.Text))
		}
		if !slices.Equal(got, want) || len(reader.spare) != spareSize {
			t.Fatalf("got %d lines that differ from the %d written, or a spare buffer of %d", len(got), len(want), len(reader.spare))
		}
		spares = append(spares, &reader.spare[0])
	}
	if spares[0] != spares[1] {
		t.Error("the second stream took a new buffer")
	}
}
