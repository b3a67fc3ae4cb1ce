package survey

import (
	"cmp"
	"path/filepath"
	"strings"

	"astore/extract"
	"astore/extract/record"
)

const (
	keptFolder          = "keep-session-data"
	samplesPerExtension = 3
	samplesPerFolder    = 18
)

// archiveFolders are where an organised archive keeps each provider.
var archiveFolders = []struct{ provider, path, strategy string }{
	{"claude", keptFolder + "/claude/transcripts", "transcript files"},
	{"codex", keptFolder + "/codex/sessions", "session files"},
	{"oh-my-pi", keptFolder + "/omp/agent", "agent session files"},
	{"oh-my-pi-html", keptFolder + "/omp/html-session-exports", "manual HTML exports"},
	{"opencode", keptFolder + "/opencode-sessions/storage", "storage records"},
	{"rovodev", keptFolder + "/rovodev/sessions", "session files"},
	{"late", keptFolder + "/late/sessions", "session files"},
	{"factory", keptFolder + "/factory/sessions", "session files"},
	{"codex-sqlite", "review-other/codex", "review SQLite/history fallback"},
	{"opencode-sqlite", "review-other/opencode-sessions", "review SQLite fallback"},
}

// DefaultArchive is the archive of the first external root that exists, or else of the first.
func DefaultArchive(scope extract.Scope) string {
	roots := append(scope.ArchiveRoots(), scope.Home.Path("Downloads", "coding-sessions"))
	chosen := roots[0]
	for _, root := range roots {
		if extract.Exists(root) {
			chosen = root
			break
		}
	}
	if filepath.Base(chosen) == keptFolder {
		return filepath.Dir(chosen)
	}
	return chosen
}

// Archive describes each provider's folder. In an archive without keep-session-data, the folders
// are looked for directly below it.
func Archive(root string) (folders []record.ArchiveFolder) {
	isOrganised := extract.Exists(filepath.Join(root, keptFolder))
	for _, known := range archiveFolders {
		below := known.path
		if !isOrganised {
			below = strings.TrimPrefix(below, keptFolder+"/")
		}
		folder := record.ArchiveFolder{
			Provider: known.provider, Root: filepath.Join(root, below), Strategy: known.strategy, Extensions: map[string]int{},
		}
		if folder.Exists = extract.Exists(folder.Root); folder.Exists {
			describeFolder(&folder, root)
		}
		folders = append(folders, folder)
	}
	return folders
}

func describeFolder(folder *record.ArchiveFolder, archive string) {
	for _, entry := range extract.ListAll(folder.Root) {
		if entry.Fault != "" {
			folder.Faults = append(folder.Faults, entry.Path+": "+entry.Fault)
			continue
		}
		extension := cmp.Or(strings.ToLower(filepath.Ext(entry.Path)), "(none)")
		folder.Files, folder.Bytes = folder.Files+1, folder.Bytes+entry.Size
		if folder.Extensions[extension]++; folder.Extensions[extension] <= samplesPerExtension && len(folder.Samples) < samplesPerFolder {
			sample := sampleFile(entry, extension)
			sample.Path, _ = filepath.Rel(archive, entry.Path) // The entry lies below the archive.
			folder.Samples = append(folder.Samples, sample)
		}
	}
}
