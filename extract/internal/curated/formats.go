// Package curated reads what people write down about lineage: overlays, observation marks, and
// the evidence of old backups.
package curated

import (
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/internal/pi"
	"astore/extract/internal/source"
	"astore/extract/record"
)

const (
	// provider is the client whose tools write these files.
	provider = "pi"
	// byHand is the confidence of a record that states none.
	byHand = "manual"
)

// Overlays is lineage-overlays.jsonl.
var Overlays = &source.Format{
	Name: "curated/lineage-overlays", Provider: provider, Version: 1, IsSidecar: true,
	Roots: inGraphDir("lineage-overlays.jsonl"),
	Lines: func(sink *source.Sink) source.LineParser { return &overlayParser{sink: sink} },
}

// Marks is observation-marks.jsonl, in the store's folder and in the home's own default one.
var Marks = &source.Format{
	Name: "curated/observation-marks", Provider: provider, Version: 1, IsSidecar: true,
	Roots: func(home source.Home) []string {
		dirs := source.Below(pi.AgentDirs(home), "session-store")
		if home.Store != "" {
			dirs = append(dirs, home.Store)
		}
		return source.Below(dirs, "observation-marks.jsonl")
	},
	Lines: func(sink *source.Sink) source.LineParser { return &markParser{sink: sink} },
}

// BackupEvidence is pre-manifest-lineage.json.
var BackupEvidence = &source.Format{
	Name: "curated/pre-manifest-lineage", Provider: provider, Version: 1, IsSidecar: true,
	Roots: inGraphDir("pre-manifest-lineage.json"),
	Read:  readBackupEvidence,
}

func inGraphDir(name string) func(source.Home) []string {
	return func(home source.Home) []string {
		return source.Below(pi.AgentDirs(home), filepath.Join("session-graph", name))
	}
}

// sentences reads one string or a list of them.
func sentences(s *jscan.Scanner) (list []string) {
	add := func() {
		if text := s.Path(); text != "" {
			list = append(list, text)
		}
	}
	if s.Peek() != '[' {
		add()
		return list
	}
	for range s.Elements() {
		add()
	}
	return list
}

// lineOrigin keys a note by its text, so that a repeated line counts once.
func lineOrigin(sink *source.Sink) record.SourceLine { return sink.Origin(sink.Place().Hash) }
