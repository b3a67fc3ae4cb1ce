package lineage

import (
	"strconv"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/ledger"
)

// Archive is provider-format-inventory.json: what an archive holds, by provider.
type Archive struct {
	GeneratedAt record.Time `json:"generatedAt"`
	ArchiveRoot string      `json:"archiveRoot"`
	Inventories []inventory `json:"inventories"`
}

type inventory struct {
	Provider   string         `json:"provider"`
	Root       string         `json:"root"`
	Exists     bool           `json:"exists"`
	Strategy   string         `json:"strategy"`
	FileCount  int            `json:"fileCount"`
	TotalBytes int64          `json:"totalBytes"`
	Extensions map[string]int `json:"extensions"`
	Samples    []sample       `json:"samples"`
	// These count the samples that have each field.
	TimeFields  map[string]int `json:"detectedTimestampFields"`
	CwdFields   map[string]int `json:"detectedCwdFields"`
	TitleFields map[string]int `json:"detectedTitleFields"`
	ModelFields map[string]int `json:"detectedModelFields"`

	Recommended   string          `json:"recommendedImportStrategy"`
	SkippedReason encode.Nullable `json:"skippedReason"`
	Unreadable    []string        `json:"unreadable"`
}

type sample struct {
	Path     string          `json:"path"`
	Size     int64           `json:"size"`
	SHA256   encode.Nullable `json:"sha256"`
	Detected shape           `json:"detected"`
}

type shape struct {
	Kind        string   `json:"kind"`
	Parseable   bool     `json:"parseable"`
	Keys        []string `json:"keys"`
	TimeFields  []string `json:"timestampFields"`
	CwdFields   []string `json:"cwdFields"`
	TitleFields []string `json:"titleFields"`
	ModelFields []string `json:"modelFields"`
	EventCount  int      `json:"eventCount"`
	Notes       []string `json:"notes"`
}

// NewArchive lays out the folders of an archive, and says of each how much the store has read.
func NewArchive(in *output.Inputs, root string, folders []record.ArchiveFolder) *Archive {
	archive := &Archive{GeneratedAt: record.TimeOf(in.Now), ArchiveRoot: root}
	for _, folder := range folders {
		listed := newInventory(folder)
		if listed.SkippedReason == "" {
			listed.Recommended = folder.Strategy + "; " + describeImported(in.Ledger, folder.Root)
		}
		archive.Inventories = append(archive.Inventories, listed)
	}
	return archive
}

func describeImported(l *ledger.Ledger, root string) string {
	count := 0
	for i := range l.Observations {
		if file := &l.Observations[i]; file.Present && isAtOrBelow(file.Path, root) {
			count++
		}
	}
	if count == 0 {
		return "the store has no session from here: try astore run --root " + render.ShellWord(root)
	}
	return "the store has " + render.Plural(count, "session") + " from here"
}

func newInventory(folder record.ArchiveFolder) inventory {
	listed := inventory{
		Provider:    folder.Provider,
		Root:        folder.Root,
		Exists:      folder.Exists,
		Strategy:    folder.Strategy,
		FileCount:   folder.Files,
		TotalBytes:  folder.Bytes,
		Extensions:  folder.Extensions,
		Samples:     []sample{},
		TimeFields:  map[string]int{},
		CwdFields:   map[string]int{},
		TitleFields: map[string]int{},
		ModelFields: map[string]int{},
		Recommended: "skip",
		Unreadable:  encode.List(folder.Faults),
	}
	switch {
	case !folder.Exists:
		listed.SkippedReason = "root missing"
	case folder.Files == 0:
		listed.SkippedReason = "no files"
	}
	for _, s := range folder.Samples {
		detected := shape{
			Kind:        s.Kind,
			Parseable:   s.Parseable,
			Keys:        encode.List(s.Keys),
			TimeFields:  encode.List(s.TimeKeys),
			CwdFields:   encode.List(s.CwdKeys),
			TitleFields: encode.List(s.TitleKeys),
			ModelFields: encode.List(s.ModelKeys),
			EventCount:  s.Rows,
			Notes:       encode.List(s.Notes),
		}
		listed.Samples = append(listed.Samples, sample{
			Path:     s.Path,
			Size:     s.Size,
			SHA256:   encode.Nullable(s.SHA256),
			Detected: detected,
		})
		countEach(listed.TimeFields, s.TimeKeys)
		countEach(listed.CwdFields, s.CwdKeys)
		countEach(listed.TitleFields, s.TitleKeys)
		countEach(listed.ModelFields, s.ModelKeys)
	}
	return listed
}

func countEach(counts map[string]int, keys []string) {
	for _, key := range keys {
		counts[key]++
	}
}

// Table has a row for each provider.
func (a *Archive) Table() render.Table {
	table := render.NewTable(a.Inventories,
		render.TextColumn("provider", "provider", func(i inventory) string { return i.Provider }),
		render.JSONColumn("exists", func(i inventory) bool { return i.Exists }),
		render.NumberColumn("files", "fileCount", inventory.filesCell),
		render.NumberColumn("size", "totalBytes", inventory.sizeCell),
		render.TextColumn("extensions", "", func(i inventory) string { return render.CountsByName(i.Extensions) }),
		render.JSONColumn("extensions", func(i inventory) map[string]int { return i.Extensions }),
		render.TextColumn("strategy", "recommendedImportStrategy", func(i inventory) string { return i.Recommended }),
	)
	table = table.WithNotes("Archive root: " + a.ArchiveRoot)
	for _, folder := range a.Inventories {
		table = table.WithNotes(folder.Unreadable...)
	}
	return table
}

func (i inventory) filesCell() render.Cell {
	if !i.Exists {
		return render.Cell{Text: "missing", Exact: "0"}
	}
	return render.CountCell(i.FileCount)
}

func (i inventory) sizeCell() render.Cell {
	cell := render.Cell{Exact: strconv.FormatInt(i.TotalBytes, 10)}
	if i.Exists {
		cell.Text = render.Bytes(i.TotalBytes)
	}
	return cell
}

// Write writes provider-format-inventory.json and .md.
func (a *Archive) Write(in *output.Inputs, files output.Files) error {
	sampled := filter(a.Inventories, func(i inventory) bool { return len(i.Samples) > 0 })
	doc := newDocument(in, "Provider archive format inventory")
	doc.Section("Summary", a.Table())
	doc.Section("Fields in the samples", render.NewTable(sampled,
		render.TextColumn("provider", "", func(i inventory) string { return i.Provider }),
		render.CountColumn("samples", "", func(i inventory) int { return len(i.Samples) }),
		render.TextColumn("time", "", func(i inventory) string { return render.CountsByName(i.TimeFields) }),
		render.TextColumn("cwd", "", func(i inventory) string { return render.CountsByName(i.CwdFields) }),
		render.TextColumn("title", "", func(i inventory) string { return render.CountsByName(i.TitleFields) }),
		render.TextColumn("model", "", func(i inventory) string { return render.CountsByName(i.ModelFields) }),
	))
	return writeJSONAndMarkdown(files, "provider-format-inventory", a, doc)
}
