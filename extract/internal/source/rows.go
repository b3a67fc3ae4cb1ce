package source

import (
	"context"

	"astore/extract/internal/jsonl"
	"astore/extract/record"
)

// ReadLines runs a parser over the whole file, for a Read function. It serves logs that can be
// recorded only once their end is known: one that edits its earlier rows, or mixes many sessions.
func (s *Sink) ReadLines(parser LineParser) error {
	own := s.format
	defer func() { s.format = own }()
	asLines := *own
	asLines.Lines = func(*Sink) LineParser { return parser }
	s.format = &asLines
	return readLines(context.Background(), s, nil)
}

// ApplyRow runs a parser over a JSON object that is no line of the file, such as a database's cell.
func (s *Sink) ApplyRow(parser LineParser, number int32, cell []byte) {
	text, _ := jsonl.Trim(cell)
	if len(text) == 0 {
		return
	}
	s.MoveTo(RowPlace{Row: number, Bytes: int32(len(text)), Hash: record.HashOf(text)})
	rows := rowReader{sink: s, parser: parser}
	if _, err := rows.scan(text); err != nil {
		s.Report(s.Path, err)
		return
	}
	s.rowText = text
	parser.Apply()
	s.ReportAnomalies(&s.worker.scanner)
}
