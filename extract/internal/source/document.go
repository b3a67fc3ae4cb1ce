package source

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/record"
)

// largeDocument lets one worker at a time hold a document that may be beyond largeDocumentSize.
var largeDocument = make(chan struct{}, 1)

const largeDocumentSize = 16 << 20

// IsJSON is IsJSONL for a file that is one JSON document.
func IsJSON(path string) bool {
	return strings.HasSuffix(Unpacked(path), ".json") && !strings.HasPrefix(filepath.Base(path), "._")
}

// ScanHead calls scan on the head of a document. It sees the fields that come before the cut.
func ScanHead(head []byte, scan func(*jscan.Scanner)) {
	var scanner jscan.Scanner
	head, _ = jsonl.Trim(head)
	scanner.Reset(head)
	scan(&scanner)
}

// Document is a file that is one JSON value, with its rows in an array.
type Document struct {
	sink *Sink
	data []byte
	// The value is data[start:end].
	start, end int
	isValid    bool
}

// ReadDocument calls read, unless the file is empty. The document is valid only meanwhile.
func (s *Sink) ReadDocument(read func(*Document)) error {
	if info, err := os.Stat(s.Path); err == nil && (info.Size() > largeDocumentSize || s.Path != Unpacked(s.Path)) {
		largeDocument <- struct{}{}
		defer func() { <-largeDocument }()
	}
	data, err := s.ReadWhole(s.Path)
	if err != nil {
		return err
	}
	if isUTF16(data) {
		return errUTF16
	}
	if text, start := jsonl.Trim(data); len(text) > 0 {
		s.MoveTo(RowPlace{Line: 1, Offset: int64(start), Hash: record.HashOf(text)})
		read(&Document{sink: s, data: data, start: start, end: start + len(text)})
	}
	return nil
}

// Scan goes over the whole document, and reports whether it is valid. If it is not, that is a
// problem, and scan has seen what comes before the fault.
func (d *Document) Scan(scan func(*jscan.Scanner)) bool {
	var scanner jscan.Scanner
	scanner.Reset(d.data[d.start:d.end])
	scan(&scanner)
	d.sink.ReportAnomaliesOf(d.sink.Path, &scanner)
	err := scanner.End()
	if err != nil {
		fault := FaultOf(err)
		d.sink.ProblemAt(d.sink.Path, 1+countLines(d.data[:d.start+scanner.Offset()]), fault.Code, fault.Message)
	}
	d.isValid = err == nil
	return d.isValid
}

// Rows runs a parser over the elements of the array at an offset that Scan's scanner gave. Of a
// damaged document, those before the fault are read.
func (d *Document) Rows(offset int, parser LineParser) {
	var array, element jscan.Scanner
	base := d.start + offset
	array.Reset(d.data[base:d.end])
	array.AllowAnyLength()
	if first := array.Peek(); first != '[' && first != 'n' && d.isValid {
		d.sink.ProblemAt(d.sink.Path, 1+countLines(d.data[:base]), CodeBadRecord, "the messages are not a JSON array")
	}
	place := RowPlace{Line: 1}
	for range array.Elements() {
		start := base + array.Offset()
		text := array.Value()
		if text == nil {
			continue
		}
		place = RowPlace{
			Row: place.Row + 1, Line: place.Line + countLines(d.data[place.Offset:start]),
			Offset: int64(start), Bytes: int32(len(text)), Hash: record.HashOf(text),
		}
		if d.sink.MoveTo(place); text[0] != '{' {
			d.sink.Problem(errNoObject.Code, errNoObject.Message)
			continue
		}
		element.Reset(text)
		parser.Scan(&element)
		if err := element.Err(); err != nil {
			fault := FaultOf(err)
			d.sink.Problem(fault.Code, fault.Message)
			continue
		}
		d.sink.rowText = text
		parser.Apply()
		d.sink.ReportAnomalies(&element)
	}
}

func countLines(text []byte) int32 { return int32(bytes.Count(text, []byte("\n"))) }

// AnomalyFaults describes the counts and times that a scanner could not use.
func AnomalyFaults(scanner *jscan.Scanner) (faults []Fault) {
	if scanner.Anomalies() == 0 {
		return nil
	}
	notepad := Sink{result: &record.FileResult{}}
	notepad.ReportAnomalies(scanner)
	for _, problem := range notepad.result.Problems {
		faults = append(faults, Fault{problem.Code, problem.Message})
	}
	return faults
}

// ReportAnomaliesOf is ReportAnomalies for a whole document.
func (s *Sink) ReportAnomaliesOf(path string, scanner *jscan.Scanner) {
	for _, fault := range AnomalyFaults(scanner) {
		s.Report(path, fault)
	}
}
