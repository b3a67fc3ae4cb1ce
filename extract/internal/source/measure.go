package source

import (
	"bytes"
	"iter"

	"astore/extract/internal/jscan"
)

// These functions measure text as it is written in JSON, so that none is unescaped or copied.

// ResultSize consumes a value of any type and returns the bytes that it takes in the file, without
// the quotes of a string. Null has none.
func ResultSize(scanner *jscan.Scanner) int32 {
	if first := scanner.Peek(); first == '"' || first == 'n' {
		return int32(len(scanner.Raw()))
	}
	return int32(len(scanner.Value()))
}

// TextLines counts the lines of a string that Scanner.Raw returned. The last needs no line feed.
func TextLines(raw []byte) int32 {
	var count int32
	for range rawLines(raw) {
		count++
	}
	return count
}

// DiffLines counts the added and removed lines of a diff that Scanner.Raw returned. The "---" and
// "+++" lines that name a file ahead of a hunk are neither.
func DiffLines(raw []byte) (added, removed int32) {
	var previous, beforePrevious []byte
	for line := range rawLines(raw) {
		switch {
		case bytes.HasPrefix(line, []byte("+")):
			added++
		case bytes.HasPrefix(line, []byte("-")):
			removed++
		case bytes.HasPrefix(line, []byte("@@")) && isFileHeader(beforePrevious, previous):
			added--
			removed--
		}
		beforePrevious = previous
		previous = line
	}
	if isFileHeader(beforePrevious, previous) && added == 1 && removed == 1 {
		return 0, 0 // The diff of an unchanged file is only its header.
	}
	return added, removed
}

func isFileHeader(first, second []byte) bool {
	return bytes.HasPrefix(first, []byte("--- ")) && bytes.HasPrefix(second, []byte("+++ "))
}

// rawLines splits a string at each \n escape.
func rawLines(raw []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := 0
		for at := 0; at < len(raw); {
			found := bytes.IndexByte(raw[at:], '\\')
			if found < 0 {
				break
			}
			at += found + len(`\n`)
			if at > len(raw) || raw[at-1] != 'n' {
				continue
			}
			if !yield(raw[start : at-len(`\n`)]) {
				return
			}
			start = at
		}
		if start < len(raw) {
			yield(raw[start:])
		}
	}
}
