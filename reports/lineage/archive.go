package lineage

import (
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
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

	Recommended   string        `json:"recommendedImportStrategy"`
	SkippedReason load.Nullable `json:"skippedReason"`
	Unreadable    []string      `json:"unreadable"`
}

type sample struct {
	Path     string        `json:"path"`
	Size     int64         `json:"size"`
	SHA256   load.Nullable `json:"sha256"`
	Detected shape         `json:"detected"`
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
func NewArchive(edition *load.Edition, root string, folders []record.ArchiveFolder) *Archive {
	archive := &Archive{GeneratedAt: record.TimeOf(edition.Now), ArchiveRoot: root}
	for _, folder := range folders {
		listed := newInventory(folder)
		read := 0
		for i := range edition.Ledger.Observations {
			if seen := &edition.Ledger.Observations[i]; seen.Present && strings.HasPrefix(seen.Path, folder.Root+"/") {
				read++
			}
		}
		switch {
		case !folder.Exists:
			listed.Recommended, listed.SkippedReason = "skip", "root missing"
		case folder.Files == 0:
			listed.Recommended, listed.SkippedReason = "skip", "no files"
		case read > 0:
			listed.Recommended = folder.Strategy + "; the store has " + render.Plural(read, "session") + " from here"
		default:
			listed.Recommended = folder.Strategy + "; the store has no session from here: try astore run --root " + render.ShellWord(folder.Root)
		}
		archive.Inventories = append(archive.Inventories, listed)
	}
	return archive
}

func newInventory(folder record.ArchiveFolder) inventory {
	listed := inventory{
		Provider: folder.Provider, Root: folder.Root, Exists: folder.Exists, Strategy: folder.Strategy, FileCount: folder.Files,
		TotalBytes: folder.Bytes, Extensions: folder.Extensions, Samples: []sample{}, Unreadable: load.List(folder.Faults),
		TimeFields: map[string]int{}, CwdFields: map[string]int{}, TitleFields: map[string]int{}, ModelFields: map[string]int{},
	}
	counted := func(counts map[string]int, keys []string) []string {
		for _, key := range keys {
			counts[key]++
		}
		return load.List(keys)
	}
	for _, s := range folder.Samples {
		listed.Samples = append(listed.Samples, sample{s.Path, s.Size, load.Nullable(s.SHA256), shape{
			s.Kind, s.Parseable, load.List(s.Keys), counted(listed.TimeFields, s.TimeKeys), counted(listed.CwdFields, s.CwdKeys),
			counted(listed.TitleFields, s.TitleKeys), counted(listed.ModelFields, s.ModelKeys), s.Rows, load.List(s.Notes),
		}})
	}
	return listed
}

func listCounts(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, name+": "+render.Count(counts[name]))
	}
	return strings.Join(parts, ", ")
}

// Table has a row for each provider.
func (a *Archive) Table() render.Table {
	table := newTable("provider", " files", " size", "extensions", "strategy")
	table.Notes = []string{"Archive root: " + a.ArchiveRoot}
	table.Records = &render.Records{Rows: a.Inventories, Keys: []string{"provider", "exists", "fileCount", "totalBytes", "extensions", "recommendedImportStrategy"}}
	for _, i := range a.Inventories {
		row := []string{i.Provider, "missing", "", "", i.Recommended}
		if i.Exists {
			row = []string{i.Provider, render.Count(i.FileCount), render.Bytes(i.TotalBytes), listCounts(i.Extensions), i.Recommended}
		}
		table.Rows, table.Notes = append(table.Rows, row), append(table.Notes, i.Unreadable...)
	}
	return table
}

// Write writes provider-format-inventory.json and .md.
func (a *Archive) Write(edition *load.Edition, files load.Files) error {
	fields := newTable("provider", " samples", "time", "cwd", "title", "model")
	for _, i := range those(a.Inventories, func(i inventory) bool { return len(i.Samples) > 0 }) {
		fields.Rows = append(fields.Rows, []string{
			i.Provider, render.Count(len(i.Samples)), listCounts(i.TimeFields), listCounts(i.CwdFields), listCounts(i.TitleFields), listCounts(i.ModelFields),
		})
	}
	return writePair(files, "", "provider-format-inventory", a, page(edition, "Provider archive format inventory",
		section{"Summary", a.Table()}, section{"Fields in the samples", fields}))
}
