package lineage

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/forensic"
)

// Timeline is session-file-timeline.json: the files' times, and the manifests checked against them.
type Timeline struct {
	GeneratedAt record.Time  `json:"generatedAt"`
	Sessions    []*timedFile `json:"sessions"`
	Validations []validation `json:"validations"`
}

type timedFile struct {
	Path          string      `json:"path"`
	Bucket        string      `json:"bucket"`
	FilenameTs    record.Time `json:"filenameTs"`
	Birthtime     record.Time `json:"birthtime"`
	Ctime         record.Time `json:"ctime"`
	Mtime         record.Time `json:"mtime"`
	Size          int64       `json:"size"`
	Lines         int32       `json:"lines"`
	ManifestRoles []string    `json:"manifestRoles"`
	times         record.FileTimes
	start         record.Time
}

type validation struct {
	Index  int            `json:"index"`
	Record manifestRecord `json:"record"`
	// Source and Dest are null for a file that is gone.
	Source *timedFile `json:"source"`
	Dest   *timedFile `json:"dest"`
	// The deltas are the record's time less the other, in seconds.
	DestNameDelta    *int64   `json:"destNameDelta"`
	DestBirthDelta   *int64   `json:"destBirthDelta"`
	SourceBirthDelta *int64   `json:"sourceBirthDelta"`
	Warnings         []string `json:"warnings"`
}

type manifestRecord struct {
	Ts                 record.Time     `json:"ts"`
	FromCwd            encode.Nullable `json:"fromCwd"`
	ToCwd              encode.Nullable `json:"toCwd"`
	SourceSession      string          `json:"sourceSession"`
	DestinationSession string          `json:"destinationSession"`
	Parent             encode.Nullable `json:"parent"`
	Replacements       *int64          `json:"replacements"`
	Mode               string          `json:"mode"`
	Inferred           bool            `json:"inferred"`
}

// NewTimeline checks every record of every manifest.
func NewTimeline(in *output.Inputs, history *forensic.History, timesOf TimesOf) *Timeline {
	t := &Timeline{GeneratedAt: record.TimeOf(in.Now), Sessions: []*timedFile{}, Validations: []validation{}}
	timed := map[*forensic.File]*timedFile{}
	for _, file := range history.Existing() {
		if times := timesOf(file); times.Exists {
			timed[file] = newTimedFile(file, times)
			t.Sessions = append(t.Sessions, timed[file])
		}
	}
	slices.SortStableFunc(t.Sessions, func(a, b *timedFile) int { return cmp.Compare(a.start, b.start) })
	for _, move := range history.Moves() {
		t.Validations = append(t.Validations, validate(&move, timed))
	}
	return t
}

func newTimedFile(file *forensic.File, times record.FileTimes) *timedFile {
	return &timedFile{
		Path:          file.Path,
		Bucket:        bucketOf(file.Path),
		FilenameTs:    times.Named,
		Birthtime:     times.Born,
		Ctime:         times.Changed,
		Mtime:         file.Modified,
		Size:          file.Size,
		Lines:         file.Lines,
		ManifestRoles: []string{},
		times:         times,
		start:         cmp.Or(times.Named, file.First),
	}
}

// validate compares a move with the times of its two files, and notes in each file its role in the move.
func validate(move *forensic.Move, timed map[*forensic.File]*timedFile) validation {
	v := validation{Index: move.Index, Record: newManifestRecord(move)}
	if move.Descent != nil {
		v.Source = timed[move.Descent.Source]
		v.Dest = timed[move.Descent.Destination]
	}
	// A file that is gone has no times.
	var source, dest record.FileTimes
	if v.Source != nil {
		source = v.Source.times
		v.Source.ManifestRoles = append(v.Source.ManifestRoles, fmt.Sprint("source#", move.Index))
	}
	if v.Dest != nil {
		dest = v.Dest.times
		v.Dest.ManifestRoles = append(v.Dest.ManifestRoles, fmt.Sprint("dest#", move.Index))
	}
	v.DestNameDelta = secondsSince(dest.Copied, move.Time)
	v.DestBirthDelta = secondsSince(dest.Born, move.Time)
	v.SourceBirthDelta = secondsSince(source.Born, move.Time)
	v.Warnings = encode.List(move.Warnings(source, dest))
	return v
}

func newManifestRecord(move *forensic.Move) manifestRecord {
	shown := manifestRecord{
		Ts:                 move.Time,
		FromCwd:            encode.Nullable(move.FromCwd),
		ToCwd:              encode.Nullable(move.ToCwd),
		SourceSession:      move.Source,
		DestinationSession: move.Destination,
		Parent:             encode.Nullable(move.Parent),
		Mode:               move.Mode,
		Inferred:           move.IsInferred(),
	}
	if move.Replacements >= 0 {
		shown.Replacements = new(move.Replacements)
	}
	return shown
}

func secondsSince(from, to record.Time) *int64 {
	if from == 0 {
		return nil
	}
	return new(int64(math.Round(float64(to-from) / 1e3)))
}

// Table counts what was checked, and lists the first warnings.
func (t *Timeline) Table() render.Table {
	const maxWarnings = 20
	warned := filter(t.Validations, func(v validation) bool { return len(v.Warnings) > 0 })
	var counts tally
	counts.add("sessions", len(t.Sessions))
	counts.add("manifest records", len(t.Validations))
	counts.add("with warnings", len(warned))
	table := counts.table()
	for _, v := range warned[:min(len(warned), maxWarnings)] {
		table = table.WithNotes(fmt.Sprintf("Record %d, %s: %s", v.Index, v.describeEdge(), v.describeWarnings()))
	}
	return table
}

func (v validation) describeEdge() string { return string(v.Record.FromCwd + " → " + v.Record.ToCwd) }

func (v validation) describeWarnings() string { return strings.Join(v.Warnings, "; ") }

func (v validation) kind() string {
	if v.Record.Inferred {
		return "inferred"
	}
	return "explicit"
}

// Write writes session-file-timeline.json and .md, and edge-validation.md.
func (t *Timeline) Write(in *output.Inputs, files output.Files) error {
	doc := newDocument(in, "Session file timeline")
	doc.Section("Sessions", render.NewTable(t.Sessions,
		render.TextColumn("filename ts", "", func(f *timedFile) string { return f.FilenameTs.String() }),
		render.TextColumn("birthtime", "", func(f *timedFile) string { return f.Birthtime.String() }),
		render.TextColumn("mtime", "", func(f *timedFile) string { return f.Mtime.String() }),
		render.CountColumn("lines", "", func(f *timedFile) int32 { return f.Lines }),
		render.TextColumn("roles", "", func(f *timedFile) string { return strings.Join(f.ManifestRoles, ", ") }),
		render.TextColumn("file", "", func(f *timedFile) string { return f.Path }),
	))
	if err := writeJSONAndMarkdown(files, filepath.Join(in.GraphDir, "session-file-timeline"), t, doc); err != nil {
		return err
	}
	return files(filepath.Join(in.GraphDir, "edge-validation.md"), encode.Text(t.validationMarkdown(in)))
}

func (t *Timeline) validationMarkdown(in *output.Inputs) string {
	delta := func(seconds *int64) render.Cell {
		if seconds == nil {
			return render.Cell{}
		}
		return render.CountCell(*seconds)
	}
	doc := newDocument(in, "Session edge validation")
	doc.Section("Records", render.NewTable(t.Validations,
		render.NumberColumn("#", "", func(v validation) render.Cell { return render.TextCell(strconv.Itoa(v.Index)) }),
		render.TextColumn("kind", "", validation.kind),
		render.TextColumn("edge", "", validation.describeEdge),
		render.TextColumn("manifest ts", "", func(v validation) string { return v.Record.Ts.String() }),
		render.NumberColumn("dest filename Δs", "", func(v validation) render.Cell { return delta(v.DestNameDelta) }),
		render.NumberColumn("dest birth Δs", "", func(v validation) render.Cell { return delta(v.DestBirthDelta) }),
		render.TextColumn("warnings", "", validation.describeWarnings),
	))
	doc.Paragraph(fmt.Sprint("Manifest records: ", len(t.Validations)))
	return doc.String()
}
