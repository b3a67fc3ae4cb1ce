package load

import (
	"os"
	"slices"

	json "github.com/goccy/go-json"
)

const notedExportsName = "exports.json"

// NotedExport is an export that was written from this folder's store. The list lets a run see that
// one is up to date, and forget say where copies are.
type NotedExport struct {
	Path string `json:"path"`
	// Host is empty for an export of the whole store, which has none of the other fields either.
	Host     string `json:"host,omitempty"`
	StoreID  string `json:"storeId,omitempty"`
	Revision string `json:"revision,omitempty"`
	Manifest string `json:"manifest,omitempty"`
}

// NotedExports gives the list. A missing or damaged one is empty.
func (d Dir) NotedExports() []NotedExport {
	var noted []NotedExport
	if data, err := os.ReadFile(d.Path(notedExportsName)); err != nil || json.Unmarshal(data, &noted) != nil {
		return nil
	}
	return noted
}

func (d Dir) notedExport(s shard) NotedExport {
	for _, noted := range d.NotedExports() {
		if noted.Path == s.dir && noted.Host == s.host {
			return noted
		}
	}
	return NotedExport{}
}

// NoteExport adds an export to the list, in place of an earlier one of that path and host.
func (l *Lock) NoteExport(export NotedExport) error {
	noted := slices.DeleteFunc(l.NotedExports(), func(old NotedExport) bool { return old.Path == export.Path && old.Host == export.Host })
	return l.WriteFile(l.Path(notedExportsName), JSON(append(noted, export)))
}
