package compat

import (
	"io"
	"path/filepath"

	"astore/extract/record"
	"astore/load/output"
)

// StoreName is the file name of the store export.
const StoreName = "session-store.export.json"

const (
	storeExportVersion = 1
	piProvider         = "pi"
)

type storeHeader struct {
	SchemaVersion int         `json:"schemaVersion"`
	GeneratedAt   record.Time `json:"generatedAt"`
	Inputs        inputPaths  `json:"inputs"`
	EventIndex    eventIndex  `json:"eventIndex"`
}

// eventIndex says where the events are, which the export leaves out.
type eventIndex struct {
	Storage       string `json:"storage"`
	Table         string `json:"table"`
	Count         int64  `json:"count"`
	PrivacyStatus string `json:"privacyStatus"`
}

// WriteStore writes the store export, which has every table but the events.
func WriteStore(inputs *output.Inputs, files output.Files) error {
	b := builder{index: indexOf(inputs)}
	header := storeHeader{
		SchemaVersion: storeExportVersion,
		GeneratedAt:   b.now,
		Inputs:        b.inputPaths(),
		EventIndex: eventIndex{
			Storage:       "duckdb",
			Table:         "compat.events",
			Count:         b.countEvents(),
			PrivacyStatus: metadataOnly,
		},
	}
	return files(StoreName, func(w io.Writer) error {
		return writeDocument(w, &header, b.storeTables(piCanOpen))
	})
}

// piCanOpen reports whether a file is safe to hand to `pi --session`. Only such files have a title
// in the store export's observations and labels: pi-session-move's `pil` picks files there by title
// and starts Pi on them, and older versions of Pi overwrite a file that they cannot read.
func piCanOpen(f *file) bool {
	isLivePiFile := f.Provider == piProvider && f.RootKind == record.Live && f.Present && f.isLocal()
	isCompressed := filepath.Ext(f.Path) != ".jsonl"
	return isLivePiFile && !isCompressed && !f.session.IsSubagent
}

func (x *index) countEvents() int64 {
	var count int64
	for _, f := range x.files {
		count += int64(f.Events)
	}
	return count
}

// importRunRow describes the writing of this export.
type importRunRow struct {
	ID         string      `json:"id"`
	StartedAt  record.Time `json:"startedAt"`
	FinishedAt record.Time `json:"finishedAt"`
	Tool       string      `json:"tool"`
	Status     string      `json:"status"`
	Stats      importStats `json:"stats"`
}

type importStats struct {
	Sessions        int `json:"sessions"`
	ManifestRecords int `json:"manifestRecords"`
	OverlayRecords  int `json:"overlayRecords"`
	Problems        int `json:"problems"`
}

func (b builder) importRuns() []importRunRow {
	return []importRunRow{{
		ID:         record.PublicID("run", generator),
		StartedAt:  b.now,
		FinishedAt: b.now,
		Tool:       generator,
		Status:     "ok",
		Stats: importStats{
			Sessions:        len(b.files),
			ManifestRecords: len(b.moves),
			OverlayRecords:  len(b.Ledger.Overlays),
			Problems:        len(b.Ledger.Problems),
		},
	}}
}
