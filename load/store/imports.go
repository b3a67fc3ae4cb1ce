package store

import (
	"errors"
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/load/storedir"
)

const importStateTable = "internal.intake"

// ImportState says which exports a store has merged or written, and under which exclusions.
type ImportState struct {
	StoreID string `db:"store_id"`
	// Exclusions is a hash of the excluded folders, or 0 without any.
	Exclusions record.Key `db:"exclusions"`
	Imports    []Import   `db:"imports"`
	// Exports were written from this store, or from a state that it has grown out of. A store that is
	// put back from a backup does not list the later ones.
	Exports []storedir.Export `db:"exports"`
}

// Import is what a store has taken from one host's exports.
type Import struct {
	// Host is empty for an export of this machine that was restored.
	Host    string   `json:"host"`
	Folders []string `json:"folders"`
	// StoreIDs are those of the stores that wrote them.
	StoreIDs []string `json:"storeIds,omitempty"`
	// Manifests are the checksums of the last few that were merged.
	Manifests []string `json:"manifests"`
	// ExportedAt is the time of the latest whole export. Parts are the files of rows that were merged last.
	ExportedAt record.Time `json:"exportedAt"`
	Parts      []string    `json:"parts"`
	// PartialAt is the time of the latest partial export.
	PartialAt record.Time `json:"partialAt,omitempty"`
}

// ReadImportState returns the store's import state.
func (s *Store) ReadImportState() (ImportState, error) {
	var rows []ImportState
	if err := s.conn.Select(&rows, "SELECT * FROM "+importStateTable); err != nil {
		return ImportState{}, err
	}
	if len(rows) != 1 {
		return ImportState{}, errors.New("the store is damaged: " + importStateTable + " must have one row")
	}
	return rows[0], nil
}

// SaveImportState replaces the import state.
func (u *Update) SaveImportState(state ImportState) error {
	t := table{name: importStateTable, rows: reflect.ValueOf([]ImportState{state})}
	return u.Failure(t.replace(u.conn))
}

// WithExports returns the state with those of a folder's records that were written from a revision.
func (s ImportState) WithExports(records []storedir.Export, revision string) ImportState {
	for _, export := range records {
		if export.Manifest == "" || export.Revision != revision {
			continue
		}
		s.Exports = slices.DeleteFunc(slices.Clone(s.Exports), func(old storedir.Export) bool {
			return old.Path == export.Path && old.Host == export.Host
		})
		s.Exports = append(s.Exports, export)
	}
	return s
}

// NoteExports records the exports that were written from the store that the update began as. Writing
// an export does not change the store, so the next update has to.
func (u *Update) NoteExports() error {
	state, err := u.ReadImportState()
	if err != nil {
		return u.Failure(err)
	}
	noted := state.WithExports(u.lock.Exports(), u.Info.Revision)
	if slices.Equal(noted.Exports, state.Exports) {
		return nil
	}
	return u.SaveImportState(noted)
}

// HasWritten reports whether the store wrote the export with this manifest checksum.
func (s *ImportState) HasWritten(manifest string) bool {
	return slices.ContainsFunc(s.Exports, func(export storedir.Export) bool { return export.Manifest == manifest })
}

// Excluding returns the state under other exclusions. An export may have what the old ones kept out of
// the store, so every export then counts as new.
func (s ImportState) Excluding(exclusions record.Key) ImportState {
	keptOut := s.Exclusions
	s.Exclusions = exclusions
	if keptOut == 0 || keptOut == exclusions {
		return s
	}
	s.Exports = nil
	s.Imports = slices.Clone(s.Imports)
	for i := range s.Imports {
		s.Imports[i].Manifests = nil
		s.Imports[i].Parts = nil
	}
	return s
}

// ImportedHosts lists the other machines whose exports were merged.
func (s *ImportState) ImportedHosts() (hosts []string) {
	for _, imported := range s.Imports {
		if imported.Host != "" {
			hosts = append(hosts, imported.Host)
		}
	}
	return hosts
}

// HasMerged reports whether a host's export with this manifest checksum was merged.
func (s *ImportState) HasMerged(host, manifest string) bool {
	return slices.Contains(s.Find(host).Manifests, manifest)
}

// Find returns a host's entry, or a zero one.
func (s *ImportState) Find(host string) Import {
	for _, imported := range s.Imports {
		if imported.Host == host {
			return imported
		}
	}
	return Import{}
}

// Of returns a host's entry, adding one if there is none.
func (s *ImportState) Of(host string) *Import {
	at := slices.IndexFunc(s.Imports, func(imported Import) bool { return imported.Host == host })
	if at < 0 {
		at = len(s.Imports)
		s.Imports = append(s.Imports, Import{Host: host})
	}
	return &s.Imports[at]
}
