package source

import (
	"bytes"
	"errors"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
)

// Bounds on a row that raw line breaks have split. They keep the retries cheap.
const (
	maxHeldLines = 2000
	maxHeldBytes = 4 << 20
	maxHeldTries = 64
)

// heldLines are the lines of a row that began but did not end.
type heldLines struct {
	start piece
	text  []byte
	lines []int32
	tries int
}

func (h *heldLines) addBlank(text []byte) {
	if len(h.lines) > 0 && len(h.text)+len(text) < maxHeldBytes {
		h.text = append(append(h.text, '\n'), text...)
	}
}

// dropHeld returns up on the held lines, each of which becomes a problem.
func (r *rowReader) dropHeld() {
	if len(r.held.lines) == 0 {
		return
	}
	r.sink.ProblemAt(r.sink.Path, r.held.lines[0], CodeCutRow, jscan.ErrCut.Error())
	for _, line := range r.held.lines[1:] {
		r.sink.ProblemAt(r.sink.Path, line, CodeInvalidJSON, jscan.ErrSyntax.Error())
	}
	r.held = heldLines{}
}

// repair saves what it can of a line that is no row by itself. It reports false for a last line that
// may still be completed.
func (r *rowReader) repair(line jsonl.Line, bad piece) bool {
	if r.completeHeld(line, bad) {
		return true
	}
	if front, rows := r.rowsAtEnd(bad); len(rows) > 0 {
		r.dropHeld()
		if len(front) > 0 {
			r.sink.ProblemAt(r.sink.Path, bad.line, CodeCutRow, "a row is cut short; the whole row that is joined to it was read")
		}
		for i, row := range rows {
			_, _ = r.scan(row.text) // rowsAtEnd found it valid.
			row.row += int32(i)
			r.apply(row)
		}
		r.at.Row += int32(len(rows) - 1)
		return true
	}
	if !line.Terminated {
		return false
	}
	_, err := r.scan(bad.text)
	begins := errors.Is(err, jscan.ErrCut)
	fits := len(r.held.text)+len(line.Text) < maxHeldBytes
	isNewRow := begins && bytes.HasPrefix(bad.text, []byte(`{"`))
	if len(r.held.lines) > 0 && fits && len(r.held.lines) < maxHeldLines && !isNewRow {
		r.held.text = append(append(r.held.text, '\n'), line.Text...)
		r.held.lines = append(r.held.lines, bad.line)
		return true
	}
	r.dropHeld()
	switch {
	case begins && len(line.Text) < maxHeldBytes:
		r.held = heldLines{start: bad, text: bytes.Clone(line.Text[bad.offset-line.Offset:]), lines: []int32{bad.line}}
	case err == nil:
		r.apply(bad)
	default:
		fault := FaultOf(err)
		r.sink.ProblemAt(r.sink.Path, bad.line, fault.Code, fault.Message)
	}
	return true
}

// completeHeld reads the held lines and this one as one row, if that is what they are.
func (r *rowReader) completeHeld(line jsonl.Line, last piece) bool {
	if len(r.held.lines) == 0 || r.held.tries == maxHeldTries || !bytes.HasSuffix(last.text, []byte("}")) {
		return false
	}
	r.held.tries++
	row := r.held.start
	row.text, _ = jsonl.Trim(slices.Concat(r.held.text, []byte("\n"), line.Text))
	if looksRight, err := r.scan(row.text); err != nil || !looksRight {
		return false
	}
	r.held = heldLines{}
	r.apply(row)
	r.sink.Problem(CodeSplitRow, "the row is split by raw line breaks; it was joined and read")
	return true
}

// rowsAtEnd finds the whole rows that a line ends with, and what stands in front of them.
func (r *rowReader) rowsAtEnd(line piece) (front []byte, rows []piece) {
	for front = line.text; len(front) > 0; {
		start := objectStart(front)
		if start < 0 {
			break
		}
		if looksRight, err := r.scan(front[start:]); err != nil || !looksRight {
			break
		}
		row := line
		row.text = front[start:]
		row.offset = line.offset + int64(start)
		rows = append(rows, row)
		front, _ = jsonl.Trim(front[:start])
	}
	slices.Reverse(rows)
	return front, rows
}

// objectStart walks back from the brace that ends text to the one that opens it, or returns -1.
func objectStart(text []byte) int {
	if text[len(text)-1] != '}' {
		return -1
	}
	depth := 0
	inString := false
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"':
			if backslashes := i - len(bytes.TrimRight(text[:i], `\`)); backslashes%2 == 0 {
				inString = !inString
			}
		case inString:
		case c == '}':
			depth++
		case c == '{':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
