package forensic

import (
	"slices"
	"strconv"

	"astore/extract/record"
)

// Segment is a run of a file's rows between two places where a copy was taken.
type Segment struct {
	ID    string
	File  *File
	Index int
	Rows  []record.Event
	// Digest is of its messages, since each copy has a header and bookkeeping of its own.
	Digest     record.Key
	Start, End record.Time
	// Repeats counts the files that have a segment with the same digest.
	Repeats int
	IsTail  bool
	// Descents are the copies whose shared history ends in it.
	Descents []*Descent
}

// Segments cuts the existing files after each event at which some copy leaves its source. All
// files are cut at the same events, so that copied history falls into the same segments.
func (h *History) Segments() (segments []*Segment) {
	cuts, descents := map[record.Key]bool{}, map[*File][]*Descent{}
	for _, ancestry := range h.Ancestries() {
		for _, descent := range ancestry.Candidates {
			cuts[descent.Source.Rows[descent.SourceEnd-1].Key] = true
			descents[descent.Source] = append(descents[descent.Source], descent)
		}
	}
	holders := map[record.Key]int{}
	for _, file := range h.Existing() {
		start, index := 0, 0
		for i := range file.Rows {
			if end := i + 1; cuts[file.Rows[i].Key] || end == len(file.Rows) {
				segment := newSegment(file, index, file.Rows[start:end])
				segment.IsTail = end == len(file.Rows)
				segment.Descents = slices.DeleteFunc(slices.Clone(descents[file]), func(d *Descent) bool { return d.SourceEnd != end })
				holders[segment.Digest]++
				segments, start, index = append(segments, segment), end, index+1
			}
		}
	}
	for _, segment := range segments {
		segment.Repeats = holders[segment.Digest]
	}
	return segments
}

func newSegment(file *File, index int, rows []record.Event) *Segment {
	// The id comes from where the segment starts, so it outlasts the file's growth.
	id := record.PublicID("seg", file.Session.ID, strconv.Itoa(int(rows[0].Row)))
	segment := &Segment{ID: id, File: file, Index: index, Rows: rows, Digest: Digest(rows)}
	var messages []record.Event
	for _, row := range rows {
		segment.Start, segment.End = record.Earliest(segment.Start, row.Time), max(segment.End, row.Time)
		if row.Flags&record.Message != 0 {
			messages = append(messages, row)
		}
	}
	if len(messages) > 0 {
		segment.Digest = Digest(messages)
	}
	return segment
}
