package record

import (
	"path/filepath"
	"strings"
)

// Source is the place that a file was found in, as agent-session-store names it. Observation ids
// are made from its id, and sidecars name those.
type Source struct{ Provider, Kind, URI string }

// ID is the path-hashed id.
func (s Source) ID() string { return PublicID("source", s.Provider, s.Kind, s.URI) }

// snapshotDisk ends the folder of one Time Machine snapshot.
const snapshotDisk = "/Macintosh HD/"

// SourceOf returns the source of a file below a root.
func SourceOf(provider string, kind RootKind, root, path string) Source {
	var folders []string
	if below, err := filepath.Rel(root, filepath.Dir(path)); err == nil && filepath.IsLocal(below) {
		folders = strings.Split(filepath.ToSlash(below), "/")
	}
	down := func(depth int) string {
		return filepath.Join(append([]string{root}, folders[:min(depth, len(folders))]...)...)
	}
	switch kind {
	case Backup:
		if snapshot, _, found := strings.Cut(path, snapshotDisk); found {
			return backupSource(snapshot)
		}
		return backupSource(down(1))
	case Archive:
		// A provider's folder ends where its sessions begin; failing that, it is the top one.
		for i, name := range folders {
			if name == "sessions" || name == "storage" {
				return Source{provider, "session_archive", down(i + 1)}
			}
		}
		return Source{provider, "session_archive", down(1)}
	}
	return Source{provider, "live_sessions", root}
}

// SourceOfNamed returns the source of a file that was never read, but that a manifest or a sidecar
// names. Such a file lies one folder below its root.
func SourceOfNamed(provider, path string) Source {
	if snapshot, _, found := strings.Cut(path, snapshotDisk); found {
		return backupSource(snapshot)
	}
	root := filepath.Dir(filepath.Dir(path))
	return SourceOf(provider, Live, root, path)
}

func backupSource(folder string) Source { return Source{"backup-snapshot", "backup_snapshot", folder} }
