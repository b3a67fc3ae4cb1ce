// Package status takes what the caller found in the store's folder, and returns a description of the
// store, its main files and its last runs. It opens no file itself.
package status

import (
	"fmt"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/compat"
	"astore/load/encode"
	"astore/load/store"
	"astore/load/storedir"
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

	in Inputs
}

// Store is what the store holds.
type Store struct {
	SchemaVersion int32       `json:"schemaVersion"`
	UpdatedAt     record.Time `json:"updatedAt"`
	Host          string      `json:"host"`
	store.Counts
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
	Dir storedir.Dir
	// Store is nil if there is none. An outdated store has no counts.
	Store      *Store
	IsOutdated bool
	// HadStore means that the folder has, or once had, a store.
	HadStore bool
	Files    []File
	// IsSQLiteStale means that session-store.sqlite is older than the store.
	IsSQLiteStale bool
	// Runs are the recorded runs, the latest first.
	Runs []storedir.Run
	// IsAlive reports whether a process exists.
	IsAlive func(process int) bool
	Zone    *time.Location
}

// New describes a store.
func New(in Inputs) *Status {
	notes := in.storeNotes()
	if in.IsSQLiteStale {
		notes = append(notes, staleSQLiteNote+" "+replaceSQLiteCommand(in.Dir))
	}
	return &Status{
		Folder:     string(in.Dir),
		Store:      in.Store,
		Files:      in.Files,
		RunHistory: newRunHistory(in.Runs, in.IsAlive),
		Notes:      encode.List(notes),
		in:         in,
	}
}

func (in Inputs) storeNotes() []string {
	switch {
	case in.Store == nil && in.HadStore:
		return []string{"The store is missing: `astore restore` lists what can bring it back."}
	case in.Store == nil:
		return []string{"There is no store yet: run `astore run`."}
	case in.IsOutdated:
		return []string{"The store is of an older version; the next run migrates it."}
	}
	return nil
}

const staleSQLiteNote = compat.SQLiteName +
	" is out of date: astore leaves it to pi-session-move. To replace it, quit Pi and run:"

// replaceSQLiteCommand returns a command that moves the old database aside and exports a new one.
func replaceSQLiteCommand(dir storedir.Dir) string {
	folder := render.ShellWord(string(dir))
	database := render.ShellWord(dir.Path(compat.SQLiteName))
	moveAside := fmt.Sprintf(`(cd %s && old=$(mktemp -d old-sqlite.XXXXXX) && mv %s* "$old")`, folder, compat.SQLiteName)
	return fmt.Sprintf("%s && astore export --format sqlite --store %s --out %s", moveAside, folder, database)
}

// Table lays out the answer.
func (s *Status) Table() render.Table {
	zone := s.in.Zone
	var details render.Details
	details.Add("store", s.Folder)
	if s.Store != nil {
		if s.Store.UpdatedAt != 0 {
			details.Add("holds", DescribeCounts(s.Store.Counts))
			details.Add("changed", s.Store.UpdatedAt.In(zone).Format(time.DateTime))
		}
		details.Add("host", s.Store.Host)
		details.Add("schema", fmt.Sprint("version ", s.Store.SchemaVersion))
	}
	if s.LastSuccessAt != 0 {
		details.Add("last success", s.LastSuccessAt.In(zone).Format(time.DateTime))
	}
	table := details.Table().WithNotes(s.in.storeNotes()...)
	if s.in.IsSQLiteStale {
		table = table.WithNotes(staleSQLiteNote)
		table.Verbatim = []string{replaceSQLiteCommand(s.in.Dir)}
	}
	table.More = []render.Table{filesTable(s.Files, zone), runsTable(s.Runs, zone)}
	return table
}

func filesTable(files []File, zone *time.Location) render.Table {
	return render.NewTable(files,
		render.TextColumn("file", "", func(f File) string { return f.Name }),
		render.NumberColumn("size", "", File.sizeCell),
		render.CellColumn("modified", "", func(f File) render.Cell { return render.TimeCell(f.ModifiedAt, zone, time.DateTime) }),
	)
}

func (f File) sizeCell() render.Cell {
	if f.Size == nil {
		return render.TextCell("missing")
	}
	return render.TextCell(render.Bytes(*f.Size))
}

// DescribeCounts says in a few words what a store holds.
func DescribeCounts(counts store.Counts) string {
	return strings.Join([]string{
		render.Sessions(counts.Sessions, counts.Subagents),
		render.Plural(counts.Events, "event"),
		render.Plural(counts.Problems, "problem"),
	}, ", ")
}
