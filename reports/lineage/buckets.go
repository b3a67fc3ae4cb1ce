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
func NewBuckets(in *output.Inputs, disk forensic.Disk, gitRoot string) *Buckets {
	answer := &Buckets{
		GeneratedAt:  record.TimeOf(in.Now),
		Roots:        []string{},
		GitRoot:      gitRoot,
		GitRepoCount: len(disk.Checkouts),
		ByStatus:     map[string]int{},
		Buckets:      []bucket{},
	}
	for _, found := range forensic.Buckets(in.Ledger, disk) {
		var paths []string
		for _, file := range found.Files {
			paths = append(paths, file.Path)
		}
		answer.Buckets = append(answer.Buckets, bucket{
			Root:                   found.Root,
			Bucket:                 found.Name,
			DecodedPath:            encode.Nullable(found.Folder()),
			DecodedExists:          found.Exists[found.Folder()],
			CwdCandidates:          encode.List(found.Cwds),
			CwdExists:              found.Exists,
			ManifestCwds:           encode.List(found.ManifestCwds),
			OverlayLabels:          encode.List(found.Labels),
			SameBasenameCandidates: encode.List(found.Namesakes),
			Status:                 found.Status,
			Confidence:             found.Confidence,
			Reasons:                []string{found.Reason},
			SessionCount:           len(found.Files),
			Earliest:               found.Earliest,
			Latest:                 found.Latest,
			Files:                  paths,
		})
		answer.Roots = append(answer.Roots, found.Root)
		answer.ByStatus[found.Status]++
	}
	answer.Roots = slices.Compact(answer.Roots)
	answer.BucketCount = len(answer.Buckets)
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
