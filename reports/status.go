package reports

import (
	"errors"
	"os"
	"strconv"
	"time"

	"astore/extract/record"
	"astore/load"
)

// Status describes the store and its outputs as they are, without refreshing them.
type Status struct {
	Folder string `json:"folder"`
	// Store is null until the first run.
	Store *StoreStatus `json:"store"`
	Files []FileStatus `json:"files"`

	zone *time.Location
}

// StoreStatus is what the store holds.
type StoreStatus struct {
	SchemaVersion int32       `json:"schemaVersion"`
	UpdatedAt     record.Time `json:"updatedAt"`
	Host          string      `json:"host"`
	load.Counts
}

// FileStatus is one of the main files. Size and time are null when it is missing.
type FileStatus struct {
	Path       string      `json:"path"`
	Size       *int64      `json:"size"`
	ModifiedAt record.Time `json:"modifiedAt"`
}

// NewStatus looks at a store's folder, and at the named files in it.
func NewStatus(dir load.Dir, names []string, zone *time.Location) (*Status, error) {
	status := &Status{Folder: string(dir), zone: zone}
	for _, name := range names {
		file := FileStatus{Path: dir.Path(name)}
		if info, err := os.Stat(file.Path); err == nil {
			file.Size, file.ModifiedAt = new(info.Size()), record.TimeOf(info.ModTime())
		}
		status.Files = append(status.Files, file)
	}
	store, err := dir.Open()
	if errors.Is(err, load.ErrNoStore) {
		return status, nil
	} else if err != nil {
		return nil, err
	}
	defer store.Close()
	status.Store = &StoreStatus{SchemaVersion: store.Info.SchemaVersion, UpdatedAt: store.Info.UpdatedAt, Host: store.Info.Host}
	if !store.IsOutdated() {
		status.Store.Counts, err = store.Counts()
	}
	return status, err
}

// Table lays out the answer.
func (s *Status) Table() Table {
	table := Table{Columns: []Column{{"file", false}, {"size", true}, {"modified", false}}}
	for _, file := range s.Files {
		row := []string{file.Path, "missing", ""}
		if file.Size != nil {
			row[1], row[2] = Bytes(*file.Size), file.ModifiedAt.In(s.zone).Format(time.DateTime)
		}
		table.Rows = append(table.Rows, row)
	}
	if s.Store == nil {
		table.Notes = []string{"There is no store yet: run `astore run`."}
		return table
	}
	table.Notes = []string{"Schema version " + strconv.Itoa(int(s.Store.SchemaVersion)) + ": " + Holdings(s.Store.Counts) + "."}
	return table
}

// Holdings says in a few words what a store holds.
func Holdings(counts load.Counts) string {
	return Plural(counts.Sessions, "session") + ", " + Plural(counts.Events, "event") + ", " + Plural(counts.Problems, "problem")
}
