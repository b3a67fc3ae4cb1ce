package compat

import (
	"io"
	"path/filepath"

	"astore/extract/record"
	"astore/load"
	"astore/load/internal/rowjson"
)

// StoreName is the file name of the export of all tables.
const StoreName = "session-store.export.json"

type storeDocument struct {
	SchemaVersion int         `json:"schemaVersion"`
	GeneratedAt   record.Time `json:"generatedAt"`
	Inputs        inputs      `json:"inputs"`
	tables
	EventIndex eventIndex `json:"eventIndex"`
}

// eventIndex says where the events are, which are too many for the document.
type eventIndex struct {
	Storage       string `json:"storage"`
	Table         string `json:"table"`
	Count         int64  `json:"count"`
	PrivacyStatus string `json:"privacyStatus"`
}

// WriteStore writes every table but the events.
func WriteStore(edition *load.Edition, files load.Files) error {
	l := layoutOf(edition)
	document := storeDocument{1, l.now, inputsOf(edition), l.tables(), eventIndex{"duckdb", "compat.events", 0, metadataOnly}}
	for _, f := range l.files {
		document.EventIndex.Count += int64(f.Events)
	}
	return files(StoreName, func(w io.Writer) error { return rowjson.Style{OmitAbsent: true}.Write(w, &document) })
}

type runStats struct {
	Sessions        int `json:"sessions"`
	ManifestRecords int `json:"manifestRecords"`
	OverlayRecords  int `json:"overlayRecords"`
	Problems        int `json:"problems"`
}

func (l *layout) importRuns() []importRun {
	return []importRun{{
		ID: record.PublicID("run", generator), StartedAt: l.now, FinishedAt: l.now, Tool: generator, Status: "ok",
		Stats: runStats{len(l.files), len(l.moves()), len(l.Ledger.Overlays), len(l.Ledger.Problems)},
	}}
}

// inputs are the places of Pi's files and of the sidecars, whether or not they exist.
type inputs struct {
	AgentDir                    string `json:"agentDir"`
	SessionsDir                 string `json:"sessionsDir"`
	ManifestPaths               string `json:"manifestPaths"`
	LegacyManifestPath          string `json:"legacyManifestPath"`
	SessionMoveManifestPath     string `json:"sessionMoveManifestPath"`
	LineageNamePaths            string `json:"lineageNamePaths"`
	LegacyLineageNamesPath      string `json:"legacyLineageNamesPath"`
	SessionMoveLineageNamesPath string `json:"sessionMoveLineageNamesPath"`
	OverlaysPath                string `json:"overlaysPath"`
	PreManifestPath             string `json:"preManifestPath"`
	PrefixLineagePath           string `json:"prefixLineagePath"`
	InventoryPath               string `json:"inventoryPath"`
	BucketReconciliationPath    string `json:"bucketReconciliationPath"`
	RepoIdentitySidecarPath     string `json:"repoIdentitySidecarPath"`
	ObservationMarksSidecarPath string `json:"observationMarksSidecarPath"`
}

func inputsOf(edition *load.Edition) inputs {
	agent := load.Dir(filepath.Dir(edition.GraphDir))
	for i := range edition.Ledger.Observations {
		// With --home the copies for pi-session-graph are not written beside what is read.
		if seen := &edition.Ledger.Observations[i]; agent == edition.Dir && seen.Provider == "pi" && seen.RootKind == record.Live {
			agent = load.Dir(filepath.Dir(seen.Root))
		}
	}
	graph, manifests := load.Dir(agent.Path("session-graph")), load.Dir(agent.Path("session-move", "manifests"))
	in := inputs{
		AgentDir: string(agent), SessionsDir: agent.Path("sessions"),
		LegacyManifestPath: agent.Path("relocations.jsonl"), SessionMoveManifestPath: manifests.Path("relocations.jsonl"),
		LegacyLineageNamesPath: agent.Path("relocation-lineages.jsonl"), SessionMoveLineageNamesPath: manifests.Path("relocation-lineages.jsonl"),
		OverlaysPath: graph.Path("lineage-overlays.jsonl"), PreManifestPath: graph.Path("pre-manifest-lineage.json"),
		PrefixLineagePath: graph.Path("prefix-lineage.json"), InventoryPath: graph.Path("temporal-inventory.json"),
		BucketReconciliationPath: edition.Dir.Path("session-bucket-reconciliation.json"),
		RepoIdentitySidecarPath:  edition.Dir.Path("repo-identities.jsonl"), ObservationMarksSidecarPath: edition.Dir.Path("observation-marks.jsonl"),
	}
	in.ManifestPaths = in.LegacyManifestPath + ":" + in.SessionMoveManifestPath
	in.LineageNamePaths = in.LegacyLineageNamesPath + ":" + in.SessionMoveLineageNamesPath
	return in
}
