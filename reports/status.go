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
	RunHistory
	// Notes are whatever else a person should know about this store.
	Notes []string `json:"notes"`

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
	Name       string      `json:"name"`
	Path       string      `json:"path"`
	Size       *int64      `json:"size"`
	ModifiedAt record.Time `json:"modifiedAt"`
}

// NewStatus looks at a store's folder, and at the named files in it.
func NewStatus(dir load.Dir, names []string, zone *time.Location) (*Status, error) {
	status := &Status{Folder: string(dir), Notes: []string{}, zone: zone}
	for _, name := range names {
		file := FileStatus{Name: name, Path: dir.Path(name)}
		if info, err := os.Stat(file.Path); err == nil {
			file.Size, file.ModifiedAt = new(info.Size()), record.TimeOf(info.ModTime())
		}
		status.Files = append(status.Files, file)
	}
	store, err := dir.Open()
	if errors.Is(err, load.ErrNoStore) {
		status.Notes = append(status.Notes, "There is no store yet: run `astore run`.")
		return status, nil
	} else if err != nil {
		return nil, err
	}
	defer store.Close()
	status.Store = &StoreStatus{SchemaVersion: store.Info.SchemaVersion, UpdatedAt: store.Info.UpdatedAt, Host: store.Info.Host}
	if store.IsOutdated() {
		status.Notes = append(status.Notes, "The store is of an older version; the next run migrates it.")
		return status, nil
	}
	status.Store.Counts, err = store.Counts()
	return status, err
}

// Table lays out the answer.
func (s *Status) Table() Table {
	var f facts
	f.add("store", s.Folder)
	if s.Store != nil {
		if s.Store.UpdatedAt != 0 {
			f.add("holds", Holdings(s.Store.Counts))
			f.add("changed", s.Store.UpdatedAt.In(s.zone).Format(time.DateTime))
		}
		f.add("host", s.Store.Host)
		f.add("schema", "version "+strconv.Itoa(int(s.Store.SchemaVersion)))
	}
	if s.LastSuccessAt != 0 {
		f.add("last success", s.LastSuccessAt.In(s.zone).Format(time.DateTime))
	}
	files := newSheet(
		textField("file", "", func(file FileStatus) cell { return textCell(file.Name) }),
		numberField("size", "", func(file FileStatus) cell {
			if file.Size == nil {
				return textCell("missing")
			}
			return textCell(Bytes(*file.Size))
		}),
		textField("modified", "", func(file FileStatus) cell { return timeCell(file.ModifiedAt, s.zone, time.DateTime) }))
	table := f.table(s.Notes...)
	table.More = []Table{files.add(plainLine, s.Files...).table(), s.table(s.zone)}
	return table
}

// Holdings says in a few words what a store holds.
func Holdings(counts load.Counts) string {
	return Plural(counts.Sessions, "session") + ", " + Plural(counts.Events, "event") + ", " + Plural(counts.Problems, "problem")
}
