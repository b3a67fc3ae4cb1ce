package lineage

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// Readiness says what deleting a backup would cost.
type Readiness struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Path        string      `json:"path"`
	// Ready means that there are files, and that each is redundant.
	Ready  bool                      `json:"ready"`
	Counts map[transform.Verdict]int `json:"counts"`
	Files  []fileVerdict             `json:"files"`
	// Remembered are files that the backup had, of which the ledger keeps the history.
	Remembered []rememberedFile `json:"remembered"`
}

type fileVerdict struct {
	Path    string            `json:"path"`
	Verdict transform.Verdict `json:"verdict"`
	Size    int64             `json:"size"`
	Events  int               `json:"events"`
	Unique  int               `json:"uniqueEvents"`
	Copies  []string          `json:"copies"`
	Cause   load.Nullable     `json:"cause"`
}

type rememberedFile struct {
	Path   string        `json:"path"`
	Events int32         `json:"events"`
	SHA256 load.Nullable `json:"sha256"`
}

// NewReadiness judges the backup at a path.
func NewReadiness(edition *load.Edition, facts *transform.Facts, path string, backup transform.Backup) *Readiness {
	r := &Readiness{
		GeneratedAt: record.TimeOf(edition.Now), Path: path, Files: []fileVerdict{}, Remembered: []rememberedFile{},
		Counts: map[transform.Verdict]int{transform.Redundant: 0, transform.OnlyCopy: 0, transform.NotUnderstood: 0},
	}
	isListed := map[string]bool{}
	for _, v := range transform.CheckBackup(facts, edition.Ledger, backup) {
		r.Files = append(r.Files, fileVerdict{v.File.Path, v.Verdict, v.File.Size, v.Events, v.Unique, load.List(v.Copies), load.Nullable(v.Cause)})
		r.Counts[v.Verdict]++
		isListed[v.File.Path] = true
	}
	r.Ready = len(r.Files) > 0 && r.Counts[transform.Redundant] == len(r.Files)
	for _, seen := range edition.Ledger.Observations {
		if strings.HasPrefix(seen.Path, path+string(filepath.Separator)) && !isListed[seen.Path] {
			r.Remembered = append(r.Remembered, rememberedFile{seen.Path, seen.Events, load.Nullable(seen.SHA256)})
		}
	}
	return r
}

func (r *Readiness) status() string {
	switch {
	case len(r.Files) == 0:
		return "NOT READY: there are no files in " + r.Path + ", so nothing was checked."
	case r.Ready:
		return fmt.Sprintf("READY: every event of the %s in %s also exists in a file outside it.", render.Plural(len(r.Files), "file"), r.Path)
	}
	return fmt.Sprintf("NOT READY: of %s in %s, %s would lose events and %s could not be judged.", render.Plural(len(r.Files), "file"), r.Path,
		render.Count(r.Counts[transform.OnlyCopy]), render.Count(r.Counts[transform.NotUnderstood]))
}

func (v *fileVerdict) explanation() string {
	switch {
	case v.Verdict == transform.NotUnderstood:
		return string(v.Cause)
	case v.Verdict == transform.OnlyCopy:
		return "only the ledger would remember " + render.Plural(v.Unique, "event") + ", without their text"
	case len(v.Copies) == 0:
		return "it is empty"
	}
	return "also in " + strings.Join(v.Copies, " and ")
}

// fileTable lists the files with the given verdicts, in that order.
func (r *Readiness) fileTable(verdicts ...transform.Verdict) render.Table {
	table := newTable("verdict", " events", "file", "why")
	for _, verdict := range verdicts {
		for _, file := range r.Files {
			if file.Verdict == verdict {
				name := strings.TrimPrefix(file.Path, r.Path+string(filepath.Separator))
				table.Rows = append(table.Rows, []string{string(verdict), render.Count(file.Events), name, file.explanation()})
			}
		}
	}
	return table
}

// Table lists the files that stand in the way.
func (r *Readiness) Table() render.Table {
	table := r.fileTable(transform.OnlyCopy, transform.NotUnderstood)
	if len(table.Rows) == 0 {
		table = render.Table{}
	}
	table.Notes = []string{r.status()}
	table.Records = &render.Records{Rows: r.Files, Keys: []string{"path", "verdict", "size", "events", "uniqueEvents", "cause"}}
	return table
}

// Write writes backup-readiness.md.
func (r *Readiness) Write(edition *load.Edition, files load.Files) error {
	remembered := newTable("file", " events", "SHA-256")
	for _, file := range r.Remembered {
		remembered.Rows = append(remembered.Rows, []string{file.Path, render.Count(file.Events), string(file.SHA256)})
	}
	evidence := newTable("name", "session", "present at", "absent at")
	for _, e := range edition.Ledger.BackupEvidence {
		evidence.Rows = append(evidence.Rows, []string{e.Name, e.Session, e.PresentAt, e.AbsentAt})
	}
	slices.SortFunc(evidence.Rows, slices.Compare)
	return writeTwice(edition, files, "backup-readiness.md", page(edition, "Backup deletion readiness report",
		section{"Status", render.Table{Notes: []string{
			r.status(), "This holds for the files as they were at the time above: check again just before deleting. astore deletes nothing.",
		}}},
		section{"Files", r.fileTable(transform.OnlyCopy, transform.NotUnderstood, transform.Redundant)},
		section{"Files that only the ledger remembers", remembered},
		section{"Backup evidence records", evidence}))
}
