package status

import (
	"strconv"
	"time"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
)

// Status describes the store and its outputs as they are, without refreshing them.
type Status struct {
	Folder string `json:"folder"`
	// Store is null until the first run.
	Store *Store `json:"store"`
	Files []File `json:"files"`
	RunHistory
	// Notes are whatever else a person should know about this store.
	Notes []string `json:"notes"`

	zone *time.Location
}

// Store is what the store holds.
type Store struct {
	SchemaVersion int32       `json:"schemaVersion"`
	UpdatedAt     record.Time `json:"updatedAt"`
	Host          string      `json:"host"`
	load.Counts
}

// File is one of the main files. Size and time are null when it is missing.
type File struct {
	Name       string      `json:"name"`
	Path       string      `json:"path"`
	Size       *int64      `json:"size"`
	ModifiedAt record.Time `json:"modifiedAt"`
}

// Inputs is what the caller found in the store's folder.
type Inputs struct {
	Dir load.Dir
	// Store is nil if there is none. An outdated store has no counts.
	Store      *Store
	IsOutdated bool
	Files      []File
	// IsSQLiteStale means that session-store.sqlite is older than the store.
	IsSQLiteStale bool
	// Runs are the recorded runs, the latest first.
	Runs []load.Run
	// IsAlive reports whether a process exists.
	IsAlive func(process int) bool
	Zone    *time.Location
}

// New describes a store.
func New(in Inputs) *Status {
	status := &Status{
		Folder:     string(in.Dir),
		Store:      in.Store,
		Files:      in.Files,
		RunHistory: NewRunHistory(in.Runs, in.IsAlive),
		Notes:      []string{},
		zone:       in.Zone,
	}
	switch {
	case in.Store == nil:
		status.Notes = append(status.Notes, "There is no store yet: run `astore run`.")
	case in.IsOutdated:
		status.Notes = append(status.Notes, "The store is of an older version; the next run migrates it.")
	}
	if in.IsSQLiteStale {
		status.Notes = append(status.Notes, SQLiteNote(in.Dir))
	}
	return status
}

// Table lays out the answer.
func (s *Status) Table() render.Table {
	var f render.Facts
	f.Add("store", s.Folder)
	if s.Store != nil {
		if s.Store.UpdatedAt != 0 {
			f.Add("holds", DescribeCounts(s.Store.Counts))
			f.Add("changed", s.Store.UpdatedAt.In(s.zone).Format(time.DateTime))
		}
		f.Add("host", s.Store.Host)
		f.Add("schema", "version "+strconv.Itoa(int(s.Store.SchemaVersion)))
	}
	if s.LastSuccessAt != 0 {
		f.Add("last success", s.LastSuccessAt.In(s.zone).Format(time.DateTime))
	}
	files := render.NewSheet(
		render.TextField("file", "", func(file File) render.Cell { return render.TextCell(file.Name) }),
		render.NumberField("size", "", func(file File) render.Cell {
			if file.Size == nil {
				return render.TextCell("missing")
			}
			return render.TextCell(render.Bytes(*file.Size))
		}),
		render.TextField("modified", "", func(file File) render.Cell { return render.TimeCell(file.ModifiedAt, s.zone, time.DateTime) }))
	table := f.Table(s.Notes...)
	table.More = []render.Table{files.Add(render.PlainLine, s.Files...).Table(), s.table(s.zone)}
	return table
}

// DescribeCounts says in a few words what a store holds.
func DescribeCounts(counts load.Counts) string {
	return render.Plural(counts.Sessions, "session") + ", " + render.Plural(counts.Events, "event") + ", " + render.Plural(counts.Problems, "problem")
}
