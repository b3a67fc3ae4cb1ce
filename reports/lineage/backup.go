package lineage

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/redundancy"
)

// Readiness says what deleting a backup would cost.
type Readiness struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Path        string      `json:"path"`
	// Ready means that there are files, and that each is redundant.
	Ready  bool                       `json:"ready"`
	Counts map[redundancy.Verdict]int `json:"counts"`
	Files  []fileVerdict              `json:"files"`
	// Remembered are files that the backup had, of which the ledger keeps the history.
	Remembered []rememberedFile `json:"remembered"`
}

type fileVerdict struct {
	Path    string             `json:"path"`
	Verdict redundancy.Verdict `json:"verdict"`
	Size    int64              `json:"size"`
	Events  int                `json:"events"`
	Unique  int                `json:"uniqueEvents"`
	Copies  []string           `json:"copies"`
	Cause   encode.Nullable    `json:"cause"`
}

type rememberedFile struct {
	Path   string          `json:"path"`
	Events int32           `json:"events"`
	SHA256 encode.Nullable `json:"sha256"`
}

// NewReadiness judges the backup at a path.
func NewReadiness(in *output.Inputs, facts *ledger.Facts, path string, backup redundancy.Backup) *Readiness {
	r := &Readiness{
		GeneratedAt: record.TimeOf(in.Now),
		Path:        path,
		Counts:      map[redundancy.Verdict]int{redundancy.Redundant: 0, redundancy.OnlyCopy: 0, redundancy.NotUnderstood: 0},
		Files:       []fileVerdict{},
		Remembered:  []rememberedFile{},
	}
	isOnDisk := map[string]bool{}
	for _, checked := range redundancy.CheckBackup(facts, in.Ledger, backup) {
		r.Files = append(r.Files, fileVerdict{
			Path:    checked.File.Path,
			Verdict: checked.Verdict,
			Size:    checked.File.Size,
			Events:  checked.Events,
			Unique:  checked.Unique,
			Copies:  encode.List(checked.Copies),
			Cause:   encode.Nullable(checked.Cause),
		})
		r.Counts[checked.Verdict]++
		isOnDisk[checked.File.Path] = true
	}
	r.Ready = len(r.Files) > 0 && r.Counts[redundancy.Redundant] == len(r.Files)
	for _, file := range in.Ledger.Observations {
		if !isOnDisk[file.Path] && isAtOrBelow(file.Path, path) {
			r.Remembered = append(r.Remembered, rememberedFile{
				Path:   file.Path,
				Events: file.Events,
				SHA256: encode.Nullable(file.SHA256),
			})
		}
	}
	return r
}

func (r *Readiness) status() string {
	if len(r.Files) == 0 {
		return "NOT READY: there are no files in " + r.Path + ", so nothing was checked."
	}
	files := render.Plural(len(r.Files), "file") + " in " + r.Path
	if r.Ready {
		return "READY: every event of the " + files + " also exists in a file outside it."
	}
	return fmt.Sprintf("NOT READY: of %s, %s would lose events and %s could not be judged.",
		files, render.Count(r.Counts[redundancy.OnlyCopy]), render.Count(r.Counts[redundancy.NotUnderstood]))
}

func (v fileVerdict) explanation() string {
	switch {
	case v.Verdict == redundancy.NotUnderstood:
		return string(v.Cause)
	case v.Verdict == redundancy.OnlyCopy:
		return "only the ledger would remember " + render.Plural(v.Unique, "event") + ", without their text"
	case len(v.Copies) == 0:
		return "it is empty"
	}
	return "also in " + strings.Join(v.Copies, " and ")
}

// filesTable lists the files with the given verdicts, in that order.
func (r *Readiness) filesTable(verdicts ...redundancy.Verdict) render.Table {
	var files []fileVerdict
	for _, verdict := range verdicts {
		files = append(files, filter(r.Files, func(f fileVerdict) bool { return f.Verdict == verdict })...)
	}
	prefix := r.Path + string(filepath.Separator)
	return render.NewTable(files,
		render.TextColumn("verdict", "", func(f fileVerdict) redundancy.Verdict { return f.Verdict }),
		render.CountColumn("events", "", func(f fileVerdict) int { return f.Events }),
		render.TextColumn("file", "", func(f fileVerdict) string { return strings.TrimPrefix(f.Path, prefix) }),
		render.TextColumn("why", "", fileVerdict.explanation),
	)
}

// Table lists the files that stand in the way. CSV has every file.
func (r *Readiness) Table() render.Table {
	table := r.filesTable(redundancy.OnlyCopy, redundancy.NotUnderstood).WithNotes(r.status())
	table.CSV = new(render.NewTable(r.Files,
		render.TextColumn("", "path", func(f fileVerdict) string { return f.Path }),
		render.TextColumn("", "verdict", func(f fileVerdict) redundancy.Verdict { return f.Verdict }),
		render.CountColumn("", "size", func(f fileVerdict) int64 { return f.Size }),
		render.CountColumn("", "events", func(f fileVerdict) int { return f.Events }),
		render.CountColumn("", "uniqueEvents", func(f fileVerdict) int { return f.Unique }),
		render.TextColumn("", "cause", func(f fileVerdict) encode.Nullable { return f.Cause }),
	))
	return table
}

// Write writes backup-readiness.md.
func (r *Readiness) Write(in *output.Inputs, files output.Files) error {
	doc := newDocument(in, "Backup deletion readiness report")
	doc.Heading(2, "Status")
	doc.Paragraph(r.status())
	doc.Paragraph("This holds for the files as they were at the time above: check again just before deleting. " +
		"astore deletes nothing.")
	doc.Section("Files", r.filesTable(redundancy.OnlyCopy, redundancy.NotUnderstood, redundancy.Redundant))
	doc.Section("Files that only the ledger remembers", render.NewTable(r.Remembered,
		render.TextColumn("file", "", func(f rememberedFile) string { return f.Path }),
		render.CountColumn("events", "", func(f rememberedFile) int32 { return f.Events }),
		render.TextColumn("SHA-256", "", func(f rememberedFile) encode.Nullable { return f.SHA256 }),
	))
	doc.Section("Backup evidence records", evidenceTable(in.Ledger))
	return writeInBothFolders(in, files, "backup-readiness.md", doc)
}

func evidenceTable(l *ledger.Ledger) render.Table {
	type evidence = record.BackupEvidence
	sorted := slices.SortedFunc(slices.Values(l.BackupEvidence), func(a, b evidence) int {
		return cmp.Or(
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Session, b.Session),
			cmp.Compare(a.PresentAt, b.PresentAt),
			cmp.Compare(a.AbsentAt, b.AbsentAt),
		)
	})
	return render.NewTable(sorted,
		render.TextColumn("name", "", func(e evidence) string { return e.Name }),
		render.TextColumn("session", "", func(e evidence) string { return e.Session }),
		render.TextColumn("present at", "", func(e evidence) string { return e.PresentAt }),
		render.TextColumn("absent at", "", func(e evidence) string { return e.AbsentAt }),
	)
}
