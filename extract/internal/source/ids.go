package source

import (
	"path/filepath"
	"strings"

	"astore/extract/record"
)

// sourceID is the id of the place that a file was found in, as agent-session-store made it.
func sourceID(provider string, file *record.File) string {
	below, err := filepath.Rel(file.Root, file.Path)
	top, _, isNested := strings.Cut(filepath.ToSlash(below), "/")
	folder := file.Root
	if err == nil && isNested {
		folder = filepath.Join(file.Root, top)
	}
	switch file.RootKind {
	case record.Backup:
		if snapshot, _, found := strings.Cut(file.Path, "/Macintosh HD/"); found {
			folder = snapshot
		}
		return record.PublicID("source", "backup-snapshot", "backup_snapshot", folder)
	case record.Archive:
		return record.PublicID("source", provider, "session_archive", folder)
	default:
		return record.PublicID("source", provider, "live_sessions", file.Root)
	}
}
