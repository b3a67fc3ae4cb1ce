// Package tombstone reads the sidecar that says what was forgotten.
package tombstone

import (
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Sidecar is tombstones.jsonl, beside the store.
var Sidecar = &source.Format{
	Name: "astore/tombstones", Provider: "astore", Version: 1, IsSidecar: true,
	Roots: func(home source.Home) []string {
		if home.Store == "" {
			return nil
		}
		return []string{filepath.Join(home.Store, record.TombstoneSidecar)}
	},
	Lines: func(sink *source.Sink) source.LineParser { return &parser{sink: sink} },
}

type parser struct {
	sink      *source.Sink
	tombstone record.Tombstone
}

func (p *parser) Scan(s *jscan.Scanner) bool {
	p.tombstone = record.Tombstone{}
	for key := range s.Fields() {
		switch string(key) {
		case "kind":
			p.tombstone.Kind = record.TombstoneKind(s.Name())
		case "before":
			p.tombstone.Before = s.Time()
		case "hashes":
			p.tombstone.Hashes = string(s.Bytes())
		}
	}
	return p.tombstone.Kind != ""
}

func (p *parser) Apply() {
	if !p.tombstone.IsValid() {
		p.sink.Problem(source.CodeBadRecord, "a tombstone needs a known kind, and the time or the base64 hashes of that kind")
		return
	}
	p.tombstone.SourceLine = p.sink.Origin(p.tombstone.Identity())
	p.sink.Records.Tombstones = append(p.sink.Records.Tombstones, p.tombstone)
}
