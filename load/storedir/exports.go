package storedir

import (
	"os"
	"slices"

	json "github.com/goccy/go-json"

	"astore/load/encode"
)

const exportsName = "exports.json"

// Export is the record of an export that was written from this folder's store. The records let a run
// see that one is up to date, and forget say where copies are.
type Export struct {
	Path string `json:"path"`
	// Host is empty for an export of the whole store, which has none of the other fields either.
	Host     string `json:"host,omitempty"`
	StoreID  string `json:"storeId,omitempty"`
	Revision string `json:"revision,omitempty"`
	Manifest string `json:"manifest,omitempty"`
	// Selection is a hash of what a partial export was limited to. Such an export is no backup.
	Selection string `json:"selection,omitempty"`
}

// Exports returns the records. A missing or damaged list is empty.
func (d Dir) Exports() []Export {
	var exports []Export
	data, err := os.ReadFile(d.Path(exportsName))
	if err != nil || json.Unmarshal(data, &exports) != nil {
		return nil
	}
	return exports
}

// FindExport returns the record of a path and a host, or a zero one.
func (d Dir) FindExport(path, host string) Export {
	for _, export := range d.Exports() {
		if export.Path == path && export.Host == host {
			return export
		}
	}
	return Export{}
}

// RecordExport adds a record, in place of an earlier one of that path and host.
func (l *Lock) RecordExport(export Export) error {
	others := slices.DeleteFunc(l.Exports(), func(old Export) bool {
		return old.Path == export.Path && old.Host == export.Host
	})
	return l.WriteFile(l.Path(exportsName), encode.JSON(append(others, export)))
}
