package lineage

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/load"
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
	Ts                 record.Time   `json:"ts"`
	FromCwd            load.Nullable `json:"fromCwd"`
	ToCwd              load.Nullable `json:"toCwd"`
	SourceSession      string        `json:"sourceSession"`
	DestinationSession string        `json:"destinationSession"`
	Parent             load.Nullable `json:"parent"`
	Replacements       *int64        `json:"replacements"`
	Mode               string        `json:"mode"`
	Inferred           bool          `json:"inferred"`
}

// NewTimeline checks every record of every manifest.
func NewTimeline(edition *load.Edition, history *forensic.History, timesOf TimesOf) *Timeline {
	t := &Timeline{record.TimeOf(edition.Now), []*timedFile{}, []validation{}}
	timed := map[*forensic.File]*timedFile{}
	for _, file := range history.Existing() {
		if times := timesOf(file); times.Exists {
			timed[file] = &timedFile{
				file.Path, bucketOf(file.Path), times.Named, times.Born, times.Changed, file.Modified, file.Size, file.Lines, []string{},
				times, cmp.Or(times.Named, file.First),
			}
			t.Sessions = append(t.Sessions, timed[file])
		}
	}
	slices.SortStableFunc(t.Sessions, func(a, b *timedFile) int { return cmp.Compare(a.start, b.start) })
	for _, move := range history.Moves() {
		v := validation{Index: move.Index, Record: manifestRecord{
			move.Time, load.Nullable(move.FromCwd), load.Nullable(move.ToCwd), move.Source, move.Destination, load.Nullable(move.Parent),
			nil, move.Mode, move.IsInferred(),
		}}
		if move.Replacements >= 0 {
			v.Record.Replacements = &move.Replacements
		}
		if move.Descent != nil {
			v.Source, v.Dest = timed[move.Descent.Source], timed[move.Descent.Destination]
		}
		source, dest := v.Source.play("source", move.Index), v.Dest.play("dest", move.Index)
		v.DestNameDelta, v.DestBirthDelta = secondsSince(dest.Copied, move.Time), secondsSince(dest.Born, move.Time)
		v.SourceBirthDelta, v.Warnings = secondsSince(source.Born, move.Time), load.List(move.Warnings(source, dest))
		t.Validations = append(t.Validations, v)
	}
	return t
}

// play notes a file's role in a record, and gives its times. A file that is gone has none.
func (f *timedFile) play(role string, index int) record.FileTimes {
	if f == nil {
		return record.FileTimes{}
	}
	f.ManifestRoles = append(f.ManifestRoles, role+"#"+strconv.Itoa(index))
	return f.times
}

func secondsSince(from, to record.Time) *int64 {
	if from == 0 {
		return nil
	}
	return new(int64(math.Round(float64(to-from) / 1e3)))
}

// Table counts what was checked, and lists the warnings.
func (t *Timeline) Table() render.Table {
	warned := those(t.Validations, func(v validation) bool { return len(v.Warnings) > 0 })
	table := tally(count{"sessions", len(t.Sessions)}, count{"manifest records", len(t.Validations)}, count{"with warnings", len(warned)})
	for _, v := range warned[:min(len(warned), 20)] {
		table.Notes = append(table.Notes, "Record "+strconv.Itoa(v.Index)+", "+v.Record.edge()+": "+strings.Join(v.Warnings, "; "))
	}
	return table
}

func (r *manifestRecord) edge() string { return string(r.FromCwd + " → " + r.ToCwd) }

// Write writes session-file-timeline.json and .md, and edge-validation.md.
func (t *Timeline) Write(edition *load.Edition, files load.Files) error {
	sessions := newTable("filename ts", "birthtime", "mtime", " lines", "roles", "file")
	for _, s := range t.Sessions {
		sessions.Rows = append(sessions.Rows, []string{
			s.FilenameTs.String(), s.Birthtime.String(), s.Mtime.String(), render.Count(s.Lines), strings.Join(s.ManifestRoles, ", "), s.Path,
		})
	}
	if err := writePair(files, edition.GraphDir, "session-file-timeline", t, page(edition, "Session file timeline", section{"Sessions", sessions})); err != nil {
		return err
	}
	delta := func(seconds *int64) string {
		if seconds == nil {
			return ""
		}
		return render.Count(*seconds)
	}
	edges := newTable(" #", "kind", "edge", "manifest ts", " dest filename Δs", " dest birth Δs", "warnings")
	for _, v := range t.Validations {
		kind := "explicit"
		if v.Record.Inferred {
			kind = "inferred"
		}
		edges.Rows = append(edges.Rows, []string{
			strconv.Itoa(v.Index), kind, v.Record.edge(), v.Record.Ts.String(), delta(v.DestNameDelta), delta(v.DestBirthDelta), strings.Join(v.Warnings, "; "),
		})
	}
	edges.Notes = []string{"Manifest records: " + strconv.Itoa(len(t.Validations))}
	return files(filepath.Join(edition.GraphDir, "edge-validation.md"), page(edition, "Session edge validation", section{"Records", edges}))
}
