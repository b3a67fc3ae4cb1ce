package lineage

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/folderpath"
	"astore/transform/forensic"
	"astore/transform/ledger"
)

// TimesOf looks up the times of a session's file.
type TimesOf func(*forensic.File) record.FileTimes

// Prefixes is prefix-lineage.json: which files begin with which others' events.
type Prefixes struct {
	GeneratedAt        record.Time      `json:"generatedAt"`
	Sessions           []prefixSession  `json:"sessions"`
	BestCandidates     []bestCandidate  `json:"bestCandidates"`
	ForkEntries        []forkEntry      `json:"forkEntries"`
	ManifestValidation []prefixManifest `json:"manifestValidation"`
}

type prefixSession struct {
	Path        string          `json:"path"`
	Bucket      string          `json:"bucket"`
	Filename    string          `json:"filename"`
	SessionID   encode.Nullable `json:"sessionId"`
	FilenameTs  record.Time     `json:"filenameTs"`
	RelocatedTs record.Time     `json:"relocatedTs"`
	Birthtime   record.Time     `json:"birthtime"`
	Mtime       record.Time     `json:"mtime"`
	Lines       int32           `json:"lines"`
	FullHash    encode.Nullable `json:"fullHash"`
	// RawLines is always empty: it would be the transcript.
	RawLines     [0]string `json:"rawLines"`
	LineHashes   []string  `json:"lineHashes"`
	PrefixHashes []string  `json:"prefixHashes"`
}

type bestCandidate struct {
	Destination  string            `json:"destination"`
	Best         prefixCandidate   `json:"best"`
	Alternatives []prefixCandidate `json:"alternatives"`
	Ambiguous    bool              `json:"ambiguous"`
}

type prefixCandidate struct {
	Source               string     `json:"source"`
	Destination          string     `json:"destination"`
	SharedLines          int        `json:"sharedLines"`
	SourceLines          int        `json:"sourceLines"`
	DestinationLines     int        `json:"destinationLines"`
	DestinationTailLines int        `json:"destinationTailLines"`
	FirstDivergence      divergence `json:"firstDivergence"`
	Score                int        `json:"score"`
	Confidence           string     `json:"confidence"`
	Reasons              []string   `json:"reasons"`
}

type divergence struct {
	// Line is the destination's row after the last that is shared.
	Line                 int32           `json:"line"`
	SourceType           encode.Nullable `json:"sourceType"`
	DestinationType      encode.Nullable `json:"destinationType"`
	SourceTimestamp      record.Time     `json:"sourceTimestamp"`
	DestinationTimestamp record.Time     `json:"destinationTimestamp"`
	SourceMissing        bool            `json:"sourceMissing"`
	DestinationMissing   bool            `json:"destinationMissing"`
}

type forkEntry struct {
	Source       string   `json:"source"`
	Destinations []string `json:"destinations"`
}

type prefixManifest struct {
	Index                  int              `json:"index"`
	Kind                   string           `json:"kind"`
	Inferred               bool             `json:"inferred"`
	RecordConfidence       string           `json:"recordConfidence"`
	ContinuationConfidence string           `json:"continuationConfidence"`
	FromCwd                encode.Nullable  `json:"fromCwd"`
	ToCwd                  encode.Nullable  `json:"toCwd"`
	Source                 string           `json:"source"`
	Destination            string           `json:"destination"`
	SourceExists           bool             `json:"sourceExists"`
	DestinationExists      bool             `json:"destinationExists"`
	SharedLines            int              `json:"sharedLines"`
	SourceCoverage         float64          `json:"sourceCoverage"`
	DestinationCoverage    float64          `json:"destinationCoverage"`
	PrefixMatched          bool             `json:"prefixMatched"`
	Candidate              *prefixCandidate `json:"candidate"`
}

// NewPrefixes compares the files of a history.
func NewPrefixes(in *output.Inputs, history *forensic.History, timesOf TimesOf) *Prefixes {
	p := &Prefixes{
		GeneratedAt:        record.TimeOf(in.Now),
		Sessions:           []prefixSession{},
		BestCandidates:     []bestCandidate{},
		ManifestValidation: []prefixManifest{},
	}
	kinds := history.Ledger.Kinds
	for _, file := range history.Existing() {
		p.Sessions = append(p.Sessions, newPrefixSession(file, timesOf(file)))
	}
	for _, ancestry := range history.Ancestries() {
		var sources []prefixCandidate
		for _, descent := range ancestry.Candidates {
			sources = append(sources, newPrefixCandidate(descent, kinds))
		}
		if len(sources) > 0 {
			p.BestCandidates = append(p.BestCandidates, bestCandidate{
				Destination:  sources[0].Destination,
				Best:         sources[0],
				Alternatives: sources[1:],
				Ambiguous:    ancestry.IsAmbiguous(),
			})
		}
	}
	p.ForkEntries = findForks(p.BestCandidates)
	for _, move := range history.Moves() {
		p.ManifestValidation = append(p.ManifestValidation, newPrefixManifest(&move, kinds))
	}
	return p
}

// findForks lists the files that are the best source of more than one other.
func findForks(best []bestCandidate) []forkEntry {
	destinations := map[string][]string{}
	for _, candidate := range best {
		source := candidate.Best.Source
		destinations[source] = append(destinations[source], candidate.Destination)
	}
	forks := []forkEntry{}
	for _, source := range slices.Sorted(maps.Keys(destinations)) {
		if len(destinations[source]) > 1 {
			forks = append(forks, forkEntry{Source: source, Destinations: destinations[source]})
		}
	}
	return forks
}

func newPrefixSession(file *forensic.File, times record.FileTimes) prefixSession {
	session := prefixSession{
		Path:        file.Path,
		Bucket:      bucketOf(file.Path),
		Filename:    folderpath.Base(file.Path),
		SessionID:   encode.Nullable(file.ProviderID),
		FilenameTs:  times.Named,
		RelocatedTs: times.Copied,
		Birthtime:   times.Born,
		Mtime:       file.Modified,
		Lines:       file.Lines,
		FullHash:    encode.Nullable(file.SHA256),
	}
	var prefix record.Key
	for _, row := range file.Rows {
		prefix = prefix.WithInt(int64(row.Key))
		session.LineHashes = append(session.LineHashes, formatKey(row.Key))
		session.PrefixHashes = append(session.PrefixHashes, formatKey(prefix))
	}
	return session
}

func newPrefixCandidate(d *forensic.Descent, kinds []record.Kind) prefixCandidate {
	sourceTail := d.Source.Rows[d.SourceEnd:]
	destinationTail := d.Destination.Rows[d.DestinationEnd:]
	first := divergence{
		Line:               d.Destination.Rows[d.DestinationEnd-1].Row + 1,
		SourceMissing:      len(sourceTail) == 0,
		DestinationMissing: len(destinationTail) == 0,
	}
	if !first.SourceMissing {
		first.SourceType = encode.Nullable(kinds[sourceTail[0].Kind].Type)
		first.SourceTimestamp = sourceTail[0].Time
	}
	if !first.DestinationMissing {
		first.DestinationType = encode.Nullable(kinds[destinationTail[0].Kind].Type)
		first.DestinationTimestamp = destinationTail[0].Time
	}
	return prefixCandidate{
		Source:               d.Source.Path,
		Destination:          d.Destination.Path,
		SharedLines:          d.Shared,
		SourceLines:          len(d.Source.Rows),
		DestinationLines:     len(d.Destination.Rows),
		DestinationTailLines: len(destinationTail),
		FirstDivergence:      first,
		Score:                d.Score,
		Confidence:           d.Confidence(),
		Reasons:              d.Reasons,
	}
}

func newPrefixManifest(move *forensic.Move, kinds []record.Kind) prefixManifest {
	m := prefixManifest{
		Index:                  move.Index,
		Kind:                   move.Kind(),
		Inferred:               move.IsInferred(),
		RecordConfidence:       ledger.High,
		ContinuationConfidence: ledger.Low,
		FromCwd:                encode.Nullable(move.FromCwd),
		ToCwd:                  encode.Nullable(move.ToCwd),
		Source:                 move.Source,
		Destination:            move.Destination,
	}
	if m.Inferred {
		m.RecordConfidence = move.Confidence
	}
	descent := move.Descent
	if descent == nil {
		return m
	}
	m.ContinuationConfidence = descent.Confidence()
	m.SourceExists = descent.Source.Present
	m.DestinationExists = descent.Destination.Present
	m.SharedLines = descent.Shared
	m.SourceCoverage = descent.SourceCoverage()
	m.DestinationCoverage = descent.DestinationCoverage()
	m.PrefixMatched = descent.Shared > 0
	if m.PrefixMatched {
		m.Candidate = new(newPrefixCandidate(descent, kinds))
	}
	return m
}

// Table counts what was found.
func (p *Prefixes) Table() render.Table {
	confirmed := filter(p.ManifestValidation, func(m prefixManifest) bool { return m.PrefixMatched })
	var counts tally
	counts.add("sessions scanned", len(p.Sessions))
	counts.add("destinations with prefix candidates", len(p.BestCandidates))
	counts.add("fork sources", len(p.ForkEntries))
	counts.add("manifest records", len(p.ManifestValidation))
	counts.add("confirmed by shared events", len(confirmed))
	return counts.table()
}

// Write writes prefix-lineage.json and .md.
func (p *Prefixes) Write(in *output.Inputs, files output.Files) error {
	doc := newDocument(in, "Prefix-based session lineage reconstruction")
	doc.Section("Counts", p.Table())
	doc.Section("Best candidates", render.NewTable(p.BestCandidates,
		render.TextColumn("confidence", "", func(c bestCandidate) string { return c.Best.Confidence }),
		render.CountColumn("score", "", func(c bestCandidate) int { return c.Best.Score }),
		render.CountColumn("shared", "", func(c bestCandidate) int { return c.Best.SharedLines }),
		render.CountColumn("tail", "", func(c bestCandidate) int { return c.Best.DestinationTailLines }),
		render.CountColumn("diverges at row", "", func(c bestCandidate) int32 { return c.Best.FirstDivergence.Line }),
		render.TextColumn("source", "", func(c bestCandidate) string { return c.Best.Source }),
		render.TextColumn("destination", "", func(c bestCandidate) string { return c.Destination }),
		render.TextColumn("reasons", "", func(c bestCandidate) string { return strings.Join(c.Best.Reasons, ", ") }),
	))
	doc.Section("Fork sources", render.NewTable(p.ForkEntries,
		render.TextColumn("source", "", func(f forkEntry) string { return f.Source }),
		render.TextColumn("destinations", "", func(f forkEntry) string { return strings.Join(f.Destinations, ", ") }),
	))
	doc.Section("Manifest validation", render.NewTable(p.ManifestValidation,
		render.CountColumn("#", "", func(m prefixManifest) int { return m.Index }),
		render.TextColumn("kind", "", func(m prefixManifest) string { return m.Kind }),
		render.TextColumn("from", "", func(m prefixManifest) encode.Nullable { return m.FromCwd }),
		render.TextColumn("to", "", func(m prefixManifest) encode.Nullable { return m.ToCwd }),
		render.CountColumn("shared", "", func(m prefixManifest) int { return m.SharedLines }),
	))
	return writeJSONAndMarkdown(files, filepath.Join(in.GraphDir, "prefix-lineage"), p, doc)
}
