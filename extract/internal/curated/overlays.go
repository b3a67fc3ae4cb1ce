package curated

import (
	"cmp"
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

type overlayParser struct {
	sink    *source.Sink
	overlay record.Overlay
}

func (p *overlayParser) Scan(s *jscan.Scanner) bool {
	p.overlay = record.Overlay{Provider: provider}
	o := &p.overlay
	for key := range s.Fields() {
		switch string(key) {
		case "kind":
			o.Kind = record.OverlayKind(s.Name())
		case "session", "path":
			o.Subject = s.Path()
		case "source":
			o.Source = s.Path()
		case "destination":
			o.Destination = s.Path()
		case "historicalCwd", "cwd", "fromCwd":
			o.Cwd = s.Path()
		case "toCwd":
			o.ToCwd = s.Path()
		case "ts":
			o.Time = s.Time()
		case "label", "displayLabel":
			o.Label = s.Name()
		case "lineageKind":
			o.LineageKind = s.Name()
		case "confidence", "recordConfidence":
			o.Confidence = s.Name()
		case "continuationConfidence":
			o.ContinuationConfidence = s.Name()
		case "note", "notes":
			o.Notes = sentences(s)
		case "evidence":
			o.Evidence = sentences(s)
		case "manifestIndex":
			if number, ok := s.Float(); ok && number >= 1 && number <= math.MaxInt32 && number == math.Trunc(number) {
				o.ManifestIndex = int32(number)
			}
		}
	}
	if o.Kind == record.EdgeOverlay {
		o.Subject, o.Source = o.Source, ""
	}
	return o.Kind != ""
}

func (p *overlayParser) Apply() {
	overlay := p.overlay
	if fault := faultOf(&overlay); fault != "" {
		p.sink.Problem(source.CodeBadRecord, fault)
		return
	}
	overlay.SourceLine, overlay.Confidence = lineOrigin(p.sink), cmp.Or(overlay.Confidence, byHand)
	p.sink.Records.Overlays = append(p.sink.Records.Overlays, overlay)
}

// faultOf says what an overlay lacks, or gives "".
func faultOf(o *record.Overlay) string {
	var isWhole bool
	var needs string
	switch o.Kind {
	case record.RootOverlay:
		isWhole, needs = o.Subject != "", "a root needs session"
	case record.EdgeOverlay:
		isWhole, needs = o.Subject != "" && o.Destination != "", "an edge needs source and destination"
	case record.AliasOverlay:
		isWhole, needs = o.Subject != "" && o.Label != "", "an alias needs path and label"
	case record.LabelOverlay:
		isWhole, needs = o.Subject != "" && o.Label != "", "a session-label needs session and label"
	case record.ClassificationOverlay:
		isWhole, needs = o.ManifestIndex > 0 && o.LineageKind != "", "a classification needs lineageKind, and a manifestIndex from 1 up"
	default:
		needs = "an overlay's kind must be root, edge, alias, session-label or classification"
	}
	if isWhole {
		return ""
	}
	return needs
}
