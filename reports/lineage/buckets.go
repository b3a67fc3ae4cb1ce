package lineage

import (
	"maps"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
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
	DecodedPath            encode.Nullable `json:"decodedPath"`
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
func NewBuckets(edition *output.Inputs, disk forensic.Disk, gitRoot string) *Buckets {
	answer := &Buckets{
		GeneratedAt: record.TimeOf(edition.Now), Roots: []string{}, GitRoot: gitRoot, GitRepoCount: len(disk.Checkouts),
		ByStatus: map[string]int{}, Buckets: []bucket{},
	}
	for _, b := range forensic.Buckets(edition.Ledger, disk) {
		listed := bucket{
			b.Root, b.Name, encode.Nullable(b.Folder()), b.Exists[b.Folder()], encode.List(b.Cwds), b.Exists, encode.List(b.ManifestCwds),
			encode.List(b.Labels), encode.List(b.Namesakes), b.Status, b.Confidence, []string{b.Reason}, len(b.Files), b.Earliest, b.Latest, nil,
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
	var counts tally
	counts.add("buckets", b.BucketCount)
	for _, status := range slices.Sorted(maps.Keys(b.ByStatus)) {
		counts.add(status, b.ByStatus[status])
	}
	return counts.table()
}

// statusOrder puts first the buckets that need a person's attention.
var statusOrder = []string{
	forensic.MovedCandidate,
	forensic.Missing,
	forensic.Ambiguous,
	forensic.ActiveViaCwd,
	forensic.ActiveExact,
	forensic.ExternalImport,
	forensic.OtherMachine,
}

// Write writes the inventory under both of its names.
func (b *Buckets) Write(in *output.Inputs, files output.Files) error {
	doc := newDocument(in, "Session bucket reconciliation")
	doc.Section("Status counts", b.Table())
	for _, status := range statusOrder {
		if b.ByStatus[status] > 0 {
			doc.Section(status, bucketsTable(filter(b.Buckets, func(one bucket) bool { return one.Status == status })))
		}
	}
	for _, name := range []string{"session-bucket-inventory", "session-bucket-reconciliation"} {
		if err := files(name+".json", encode.JSON(b)); err != nil {
			return err
		}
		if err := writeInBothFolders(in, files, name+".md", doc); err != nil {
			return err
		}
	}
	return nil
}

func bucketsTable(buckets []bucket) render.Table {
	return render.NewTable(buckets,
		render.TextColumn("folder", "", func(b bucket) encode.Nullable { return b.DecodedPath }),
		render.CountColumn("sessions", "", func(b bucket) int { return b.SessionCount }),
		render.TextColumn("earliest", "", func(b bucket) string { return b.Earliest.String() }),
		render.TextColumn("latest", "", func(b bucket) string { return b.Latest.String() }),
		render.TextColumn("why", "", func(b bucket) string { return b.Reasons[0] }),
		render.TextColumn("bucket", "", func(b bucket) string { return filepath.Join(b.Root, b.Bucket) }),
	)
}
