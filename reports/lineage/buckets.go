package lineage

import (
	"maps"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform/forensic"
)

// Buckets is session-bucket-inventory.json: what became of the folders that sessions ran in.
type Buckets struct {
	GeneratedAt  record.Time    `json:"generatedAt"`
	Roots        []string       `json:"roots"`
	GitRoot      string         `json:"gitRoot"`
	GitRepoCount int            `json:"gitRepoCount"`
	BucketCount  int            `json:"bucketCount"`
	ByStatus     map[string]int `json:"byStatus"`
	Buckets      []bucket       `json:"buckets"`
}

type bucket struct {
	Root   string `json:"root"`
	Bucket string `json:"bucket"`
	// DecodedPath is the recorded cwd that gives the bucket's name.
	DecodedPath            load.Nullable   `json:"decodedPath"`
	DecodedExists          bool            `json:"decodedExists"`
	CwdCandidates          []string        `json:"cwdCandidates"`
	CwdExists              map[string]bool `json:"cwdExists"`
	ManifestCwds           []string        `json:"manifestCwds"`
	OverlayLabels          []string        `json:"overlayLabels"`
	SameBasenameCandidates []string        `json:"sameBasenameCandidates"`
	Status                 string          `json:"status"`
	Confidence             string          `json:"confidence"`
	Reasons                []string        `json:"reasons"`
	SessionCount           int             `json:"sessionCount"`
	Earliest               record.Time     `json:"earliest"`
	Latest                 record.Time     `json:"latest"`
	Files                  []string        `json:"files"`
}

// NewBuckets checks the buckets against a disk, whose checkouts were found below gitRoot.
func NewBuckets(edition *load.Edition, disk forensic.Disk, gitRoot string) *Buckets {
	answer := &Buckets{
		GeneratedAt: record.TimeOf(edition.Now), Roots: []string{}, GitRoot: gitRoot, GitRepoCount: len(disk.Checkouts),
		ByStatus: map[string]int{}, Buckets: []bucket{},
	}
	for _, b := range forensic.Buckets(edition.Ledger, disk) {
		listed := bucket{
			b.Root, b.Name, load.Nullable(b.Folder()), b.Exists[b.Folder()], load.List(b.Cwds), b.Exists, load.List(b.ManifestCwds),
			load.List(b.Labels), load.List(b.Namesakes), b.Status, b.Confidence, []string{b.Reason}, len(b.Files), b.Earliest, b.Latest, nil,
		}
		for _, file := range b.Files {
			listed.Files = append(listed.Files, file.Path)
		}
		answer.Roots, answer.Buckets = append(answer.Roots, b.Root), append(answer.Buckets, listed)
		answer.ByStatus[b.Status]++
	}
	answer.Roots, answer.BucketCount = slices.Compact(answer.Roots), len(answer.Buckets)
	return answer
}

// Table counts the buckets by status.
func (b *Buckets) Table() render.Table {
	counts := []count{{"buckets", b.BucketCount}}
	for _, status := range slices.Sorted(maps.Keys(b.ByStatus)) {
		counts = append(counts, count{status, b.ByStatus[status]})
	}
	return tally(counts...)
}

// Write writes the inventory under both of its names.
func (b *Buckets) Write(edition *load.Edition, files load.Files) error {
	sections := []section{{"Status counts", b.Table()}}
	for _, status := range []string{
		forensic.MovedCandidate, forensic.Missing, forensic.Ambiguous, forensic.ActiveViaCwd, forensic.ActiveExact, forensic.ExternalImport, forensic.OtherMachine,
	} {
		table := newTable("folder", " sessions", "earliest", "latest", "why", "bucket")
		for _, listed := range those(b.Buckets, func(listed bucket) bool { return listed.Status == status }) {
			table.Rows = append(table.Rows, []string{
				string(listed.DecodedPath), render.Count(listed.SessionCount), listed.Earliest.String(), listed.Latest.String(),
				listed.Reasons[0], filepath.Join(listed.Root, listed.Bucket),
			})
		}
		if len(table.Rows) > 0 {
			sections = append(sections, section{status, table})
		}
	}
	content := page(edition, "Session bucket reconciliation", sections...)
	for _, name := range []string{"session-bucket-inventory", "session-bucket-reconciliation"} {
		if err := files(name+".json", load.JSON(b)); err != nil {
			return err
		}
		if err := writeTwice(edition, files, name+".md", content); err != nil {
			return err
		}
	}
	return nil
}
