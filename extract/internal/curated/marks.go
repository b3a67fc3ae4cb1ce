package curated

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

type markParser struct {
	sink *source.Sink
	kind string
	mark record.MarkRecord
}

func (p *markParser) Scan(s *jscan.Scanner) bool {
	p.kind, p.mark = "", record.MarkRecord{}
	m := &p.mark
	for key := range s.Fields() {
		switch string(key) {
		case "kind":
			p.kind = s.Name()
		case "markType":
			m.Type = s.Name()
		case "observationId":
			m.ObservationID = s.Name()
		case "path":
			m.Target = s.Path()
		case "sessionId":
			m.SessionID = s.Name()
		case "label":
			m.Label = s.Name()
		case "reason":
			m.Reason = s.Path()
		case "timestamp":
			m.Time = s.Time()
		case "confidence":
			m.Confidence = s.Name()
		case "source":
			m.Source = s.Name()
		case "replacementObservationId":
			m.Replacement = s.Name()
		case "manualReviewRequired":
			m.NeedsReview = s.Bool()
		case "metadata":
			if s.Peek() == '{' {
				m.Metadata = strings.ToValidUTF8(string(s.Value()), "\uFFFD")
			}
		}
	}
	return m.Type != ""
}

func (p *markParser) Apply() {
	mark := p.mark
	switch {
	case p.kind != "" && p.kind != "observation-mark":
		p.sink.Problem(source.CodeBadRecord, "a mark's kind must be observation-mark")
	case mark.Type == "" || cmp.Or(mark.ObservationID, mark.Target, mark.SessionID) == "":
		p.sink.Problem(source.CodeBadRecord, "a mark needs markType, and one of observationId, path and sessionId")
	default:
		mark.SourceLine = lineOrigin(p.sink)
		mark.Confidence, mark.Source = cmp.Or(mark.Confidence, byHand), cmp.Or(mark.Source, filepath.Base(p.sink.Path))
		p.sink.Records.MarkRecords = append(p.sink.Records.MarkRecords, mark)
	}
}
