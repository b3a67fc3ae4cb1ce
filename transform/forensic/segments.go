package forensic

import (
	"strconv"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// Segment is a run of a file's rows between two places where a copy was taken.
type Segment struct {
	ID    string
	File  *File
	Index int
	Rows  []record.Event
	// Digest is a hash of its messages, since each copy has a header and bookkeeping of its own.
	Digest     record.Key
	Start, End record.Time
	// Repeats counts the files that have a segment with the same digest.
	Repeats int
	IsTail  bool
	// Descents are the copies whose shared history ends in it.
	Descents []*Descent
}

// Segments cuts the existing files after each event at which some copy leaves its source. All files
// are cut at the same events, so that copied history falls into the same segments.
func (h *History) Segments() (segments []*Segment) {
	isCut := map[record.Key]bool{}
	descentsFrom := map[*File][]*Descent{}
	for _, ancestry := range h.Ancestries() {
		for _, descent := range ancestry.Candidates {
			isCut[descent.lastSharedRow().Key] = true
			descentsFrom[descent.Source] = append(descentsFrom[descent.Source], descent)
		}
	}
	for _, file := range h.Existing() {
		segments = append(segments, cutFile(file, isCut, descentsFrom[file])...)
	}
	repeats := map[record.Key]int{}
	for _, segment := range segments {
		repeats[segment.Digest]++
	}
	for _, segment := range segments {
		segment.Repeats = repeats[segment.Digest]
	}
	return segments
}

func cutFile(file *File, isCut map[record.Key]bool, descents []*Descent) (segments []*Segment) {
	start := 0
	for i := range file.Rows {
		end := i + 1
		isTail := end == len(file.Rows)
		if !isTail && !isCut[file.Rows[i].Key] {
			continue
		}
		segment := newSegment(file, len(segments), file.Rows[start:end])
		segment.IsTail = isTail
		segment.Descents = sliceutil.Filter(descents, func(d *Descent) bool { return d.SourceEnd == end })
		segments = append(segments, segment)
		start = end
	}
	return segments
}

func newSegment(file *File, index int, rows []record.Event) *Segment {
	// The id comes from where the segment starts, so it outlasts the file's growth.
	id := record.PublicID("seg", file.Session.ID, strconv.Itoa(int(rows[0].Row)))
	segment := &Segment{ID: id, File: file, Index: index, Rows: rows, Digest: Digest(rows)}
	var messages []record.Event
	for _, row := range rows {
		segment.Start = record.Earliest(segment.Start, row.Time)
		segment.End = max(segment.End, row.Time)
		if row.Flags&record.Message != 0 {
			messages = append(messages, row)
		}
	}
	if len(messages) > 0 {
		segment.Digest = Digest(messages)
	}
	return segment
}
