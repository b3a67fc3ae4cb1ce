package compat

import (
	"cmp"
	"slices"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
)

// file is what the exports call a session: one observation of the ledger, or a path that a manifest
// or a sidecar names but that was never read.
type file struct {
	*ledger.Observation
	session *ledger.Session
	wasRead bool

	// alias is the session's id in the exports. It is unique, as are observationID and canonicalKey,
	// even where the embedded Alias, ID and Path are not.
	alias         string
	observationID string
	canonicalKey  string

	// The rest is set only in a primary file.

	// copies are the session's other files, sorted by alias.
	copies []*file
	// visit is nil for a session without edges.
	visit       *visit
	compactions []*ledger.Compaction
	activeTime  time.Duration
	workBlocks  int
}

// isPrimary reports whether the file is the one that has its session's time, counts and edges.
func (f *file) isPrimary() bool { return f.Key == f.session.Observation }

// isLocal reports whether the file was read on this machine, and not imported.
func (f *file) isLocal() bool { return f.File == record.FileKey("", f.Path) }

// cwd returns the folder that the file names, which for a moved copy is the new one.
func (f *file) cwd() string { return cmp.Or(f.Cwd, f.session.Folder) }

// size returns the file's size, or nil if it was never read.
func (f *file) size() *int64 {
	if !f.wasRead {
		return nil
	}
	return &f.Size
}

func (f *file) source() record.Source {
	if !f.wasRead {
		return record.SourceOfNamed(f.Provider, f.Path)
	}
	return record.SourceOf(f.Provider, f.RootKind, f.Root, f.Path)
}

// listFiles returns the files of all sessions, sorted by alias.
func listFiles(l *ledger.Ledger) []*file {
	sessions := l.SessionsByID()
	files := make([]*file, 0, len(l.Observations))
	for i := range l.Observations {
		observation := &l.Observations[i]
		files = append(files, &file{Observation: observation, session: sessions[observation.SessionID], wasRead: true})
	}
	for i := range l.Sessions {
		session := &l.Sessions[i]
		if session.Observation == 0 {
			files = append(files, &file{Observation: unreadObservation(session), session: session})
		}
	}
	assignIDs(files)
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.alias, b.alias) })
	return files
}

// unreadObservation returns the observation of a path that is only named, with the ids that it
// would have had if it had been read.
func unreadObservation(session *ledger.Session) *ledger.Observation {
	sourceID := record.SourceOfNamed(session.Provider, session.Path).ID()
	return &ledger.Observation{
		Observation: record.Observation{
			Provider: session.Provider,
			ID:       record.PublicID("obs", sourceID, session.Path),
			Alias:    record.PublicID("session", session.Provider, session.Path),
			SourceID: sourceID,
			Session:  record.Session{ProviderID: session.ProviderSessionID},
		},
		SessionID: session.ID,
		Host:      session.Host,
		Path:      session.Path,
	}
}

// assignIDs makes the ids of the files unique. One path can have several sessions: those of a
// database, of two machines, or of a file that was replaced. The first of them keeps the ids that
// are made from the path, since sidecars name those. The others add their session and host.
func assignIDs(files []*file) {
	slices.SortFunc(files, comparePathsThenClaims)
	isTaken := make(map[string]bool, len(files))
	for i, f := range files {
		f.alias = f.Alias
		f.observationID = f.ID
		f.canonicalKey = f.Path
		if i > 0 && files[i-1].Path == f.Path {
			f.canonicalKey = f.Path + "#" + f.SessionID + "@" + f.Host
			f.observationID = record.PublicID("obs", f.SourceID, f.canonicalKey)
		}
		if isTaken[f.Alias] {
			f.alias = record.PublicID("session", f.Provider, f.canonicalKey)
		}
		isTaken[f.Alias] = true
	}
}

// comparePathsThenClaims orders files by path, and those of one path by their claim to its ids.
func comparePathsThenClaims(a, b *file) int {
	if a.Path != b.Path {
		return cmp.Compare(a.Path, b.Path)
	}
	return cmp.Or(
		trueFirst(a.isLocal(), b.isLocal()),
		trueFirst(a.Present, b.Present),
		cmp.Compare(a.First, b.First),
		cmp.Compare(a.SessionID, b.SessionID),
		cmp.Compare(a.Host, b.Host),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
