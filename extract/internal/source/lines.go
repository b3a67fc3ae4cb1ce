package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"astore/extract/internal/jsonl"
	"astore/extract/record"
)

// readLines runs a format's line parser over a file, from its cursor if the reading is continued.
func readLines(ctx context.Context, sink *Sink, earlier []*record.Observation) error {
	file, size, err := openRegular(sink.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	stored := &sink.result.File
	digest := sha256.New()
	rows := rowReader{sink: sink, parser: sink.format.Lines(sink), at: cursor{Line: 1}}
	if sink.result.Continued {
		if !rows.at.restore(stored.Cursor, file, digest, rows.parser) {
			sink.rereading = true
			return nil
		}
		sink.Session = earlier[0].Session
		sink.observation = earlier[0].Key
		sink.context = rows.at.Context
		sink.futureTime = rows.at.FutureTime
		sink.unreadKinds = rows.at.UnreadKinds
	}
	start := rows.at.blockStart()
	isPacked := sink.Path != Unpacked(sink.Path)
	content, err := sink.worker.unpack(sink.Path, io.NewSectionReader(file, start, size-start), size)
	if err != nil {
		return err
	}
	lines := &sink.worker.lines
	lines.Reset(content, digest, start, int(rows.at.Offset-start))
	defer lines.Release()
	if isPacked {
		// Real rows take several packed bytes each; more than that is a stream of repeats.
		rows.maxLines = 1<<16 + size
	}
	if err := rows.readAll(ctx, lines); err != nil {
		return err
	}

	if sink.result.NoSession {
		stored.Cursor = ""
		stored.SHA256 = ""
		return nil
	}

	rest, restStart := lines.Rest()
	stored.Lines = rows.at.Row
	stored.Cursor = summary{FutureTime: sink.futureTime}.encode()
	if before := rows.at.blockStart() - restStart; before >= 0 && !isPacked && !rows.isUnsettled && sink.observation != 0 {
		digest.Write(rest[:before])
		rest = rest[before:]
		rows.at.Context = sink.context
		rows.at.FutureTime = sink.futureTime
		rows.at.UnreadKinds = sink.unreadKinds
		stored.Cursor = rows.at.save(file, digest, rows.parser)
	}
	digest.Write(rest)
	stored.SHA256 = hex.EncodeToString(digest.Sum(nil))
	return nil
}

// rowReader turns physical lines into rows for a parser.
type rowReader struct {
	sink   *Sink
	parser LineParser
	at     cursor
	held   heldLines
	// early are the rows that wait for the header.
	early []piece
	// isUnsettled marks a file whose last lines may read differently once it has grown.
	isUnsettled bool
	maxLines    int64
}

func (r *rowReader) readAll(ctx context.Context, lines *jsonl.Reader) error {
	defer r.applyEarly()
	for !r.sink.rereading && !r.sink.result.NoSession {
		line, ok := lines.Next()
		if !ok {
			break
		}
		if r.at.Line%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if r.maxLines > 0 && (line.TooLong || int64(r.at.Line) > r.maxLines) {
			return errEndless
		}
		if line.Offset == 0 && isUTF16(line.Text) {
			return errUTF16
		}
		end := line.Offset + int64(len(line.Text))
		if line.TooLong {
			r.dropHeld()
			r.at.Row++
			r.sink.ProblemAt(r.sink.Path, r.at.Line, CodeTooLarge, "the row is longer than 256 MiB")
			line.Terminated = lines.SkipLine()
			r.isUnsettled = true
		} else if !r.readLine(line) {
			r.sink.result.File.HasUnreadTail = true
			break
		}
		if line.Terminated {
			r.at.Line++
			end++
		} else {
			// NULs at the end are room that a writer may still fill.
			end = line.Offset + int64(len(bytes.TrimRight(line.Text, "\x00")))
		}
		r.at.Offset = end
	}
	r.isUnsettled = r.isUnsettled || len(r.held.lines)+len(r.early) > 0
	r.dropHeld()
	return lines.Err()
}

var errUTF16 = Fault{CodeBadEncoding, "is in UTF-16; save it as UTF-8"}

func isUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
}

// readLine reports false for a last line that is not complete yet.
func (r *rowReader) readLine(line jsonl.Line) bool {
	text, lead := jsonl.Trim(line.Text)
	if len(text) == 0 {
		r.held.addBlank(line.Text)
		return true
	}
	piece := piece{text: text, offset: line.Offset + int64(lead), line: r.at.Line, row: r.at.Row + 1}
	// Inside a split string quotes are escaped, so "{}" is the only object that a line of it can be.
	if _, err := r.scan(text); err == nil && (len(r.held.lines) == 0 || string(text) != "{}") {
		r.dropHeld()
		r.apply(piece)
	} else if !r.repair(line, piece) {
		return false
	}
	r.at.Row++
	return true
}

// piece is a stretch of a file that may be a row.
type piece struct {
	text      []byte
	offset    int64
	line, row int32
}

var errNoObject = Fault{CodeInvalidJSON, "the row is not a JSON object"}

func (r *rowReader) scan(text []byte) (looksRight bool, err error) {
	if text[0] != '{' {
		return false, errNoObject
	}
	scanner := &r.sink.worker.scanner
	scanner.Reset(text)
	looksRight = r.parser.Scan(scanner)
	return looksRight, scanner.End()
}

func (r *rowReader) applyScanned(row piece) {
	if r.sink.result.NoSession {
		return
	}
	r.sink.MoveTo(RowPlace{
		Row: row.row, Line: row.line, Offset: row.offset, Bytes: int32(len(row.text)), Hash: record.HashOf(row.text),
	})
	r.sink.rowText = row.text
	r.parser.Apply()
	r.sink.ReportAnomalies(&r.sink.worker.scanner)
}
