package compat

import (
	"path/filepath"

	"astore/extract/record"
)

// inputPaths are the places of Pi's files and of the sidecars, whether or not they exist.
type inputPaths struct {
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

func (x *index) inputPaths() inputPaths {
	const (
		manifestName     = "relocations.jsonl"
		lineageNamesName = "relocation-lineages.jsonl"
	)
	agentDir := x.agentDir()
	graphDir := filepath.Join(agentDir, "session-graph")
	moverDir := filepath.Join(agentDir, "session-move", "manifests")
	paths := inputPaths{
		AgentDir:                    agentDir,
		SessionsDir:                 filepath.Join(agentDir, "sessions"),
		LegacyManifestPath:          filepath.Join(agentDir, manifestName),
		SessionMoveManifestPath:     filepath.Join(moverDir, manifestName),
		LegacyLineageNamesPath:      filepath.Join(agentDir, lineageNamesName),
		SessionMoveLineageNamesPath: filepath.Join(moverDir, lineageNamesName),
		OverlaysPath:                filepath.Join(graphDir, "lineage-overlays.jsonl"),
		PreManifestPath:             filepath.Join(graphDir, "pre-manifest-lineage.json"),
		PrefixLineagePath:           filepath.Join(graphDir, "prefix-lineage.json"),
		InventoryPath:               filepath.Join(graphDir, "temporal-inventory.json"),
		BucketReconciliationPath:    x.Dir.Path("session-bucket-reconciliation.json"),
		RepoIdentitySidecarPath:     x.Dir.Path(record.IdentityFile),
		ObservationMarksSidecarPath: x.Dir.Path("observation-marks.jsonl"),
	}
	paths.ManifestPaths = paths.LegacyManifestPath + ":" + paths.SessionMoveManifestPath
	paths.LineageNamePaths = paths.LegacyLineageNamesPath + ":" + paths.SessionMoveLineageNamesPath
	return paths
}

// agentDir returns Pi's own folder.
func (x *index) agentDir() string {
	dir := filepath.Dir(x.GraphDir)
	if dir != string(x.Dir) {
		return dir
	}
	// With --home, GraphDir lies in the store's folder. Only Pi's files then show where Pi's is.
	for i := range x.Ledger.Observations {
		observation := &x.Ledger.Observations[i]
		if observation.Provider == piProvider && observation.RootKind == record.Live {
			return filepath.Dir(observation.Root)
		}
	}
	return dir
}
