package store

import (
	"errors"
	"reflect"
	"slices"

	"astore/extract/record"
)

const importStateTable = "internal.intake"

// ImportState says which exports a store has merged, and under which exclusions.
type ImportState struct {
	StoreID string `db:"store_id"`
	// Exclusions is a hash of the excluded folders, or 0 without any.
	Exclusions record.Key `db:"exclusions"`
	Imports    []Import   `db:"imports"`
}

// Import is what a store has taken from one host's exports.
type Import struct {
	// Host is empty for an export of this machine that was restored.
	Host    string   `json:"host"`
	Folders []string `json:"folders"`
	// Manifests are the checksums of the last few that were merged.
	Manifests []string `json:"manifests"`
	// ExportedAt and Parts are those of the latest export.
	ExportedAt record.Time `json:"exportedAt"`
	Parts      []string    `json:"parts"`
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

// Excluding returns the state under other exclusions. What the old ones kept out of an export may
// now be wanted, so every export counts as new.
func (s ImportState) Excluding(exclusions record.Key) ImportState {
	if exclusions == s.Exclusions {
		return s
	}
	s.Exclusions = exclusions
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
	return slices.ContainsFunc(s.Imports, func(imported Import) bool {
		return imported.Host == host && slices.Contains(imported.Manifests, manifest)
	})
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
