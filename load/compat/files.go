// Package compat writes the ledger in the layouts of agent-session-store. Those have one session
// per file, under a path-hashed id.
//
// The row types define both JSON exports and the SQLite export. The views of the store's schema
// compat restate them in SQL, and a test keeps the two in step.
package compat

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

// generator is named as the maker of all that is derived.
const generator = "astore"

// file is what these layouts call a session: an observation, or a path that is only named.
type file struct {
	*transform.Observation
	session *transform.Session
	// alias, observationID and canonicalKey are unique, also where observations share a path.
	alias, observationID, canonicalKey string
	// isRead is false for a path that is only named.
	isRead bool
}

// isBest reports whether the file stands for its session, and so has its time, counts and edges.
func (f *file) isBest() bool { return f.Key == f.session.Observation }

func (f *file) source() record.Source {
	if !f.isRead {
		return record.SourceOfNamed(f.Provider, f.Path)
	}
	return record.SourceOf(f.Provider, f.RootKind, f.Root, f.Path)
}

// cwd is the folder that the file names, which for a moved copy is the new one.
func (f *file) cwd() string { return cmp.Or(f.Cwd, f.session.Folder) }

// layout is a ledger, indexed for laying out.
type layout struct {
	*load.Edition
	now record.Time
	// files are sorted by alias.
	files []*file
	// best has the file that stands for each session, by the session's id.
	best map[string]*file
	// byKey has the files that were read, by their observation's key.
	byKey map[record.Key]*file
	memos
}

func newLayout(edition *load.Edition) *layout {
	ledger := edition.Ledger
	l := &layout{
		Edition: edition, now: record.TimeOf(edition.Now), files: make([]*file, 0, len(ledger.Observations)),
		best: make(map[string]*file, len(ledger.Sessions)), byKey: make(map[record.Key]*file, len(ledger.Observations)),
	}
	sessions := ledger.SessionsByID()
	for i := range ledger.Observations {
		seen := &ledger.Observations[i]
		l.byKey[seen.Key] = l.add(seen, sessions[seen.SessionID], true)
	}
	for i := range ledger.Sessions {
		if session := &ledger.Sessions[i]; session.Observation == 0 {
			l.add(namedObservation(session), session, false)
		}
	}
	separate(l.files)
	slices.SortFunc(l.files, func(a, b *file) int { return cmp.Compare(a.alias, b.alias) })
	l.memos = newMemos(l)
	return l
}

func (l *layout) add(seen *transform.Observation, session *transform.Session, isRead bool) *file {
	f := &file{seen, session, seen.Alias, seen.ID, seen.Path, isRead}
	if l.files = append(l.files, f); f.isBest() {
		l.best[session.ID] = f
	}
	return f
}

// namedObservation gives a path that is only named the ids that its file would have had.
func namedObservation(session *transform.Session) *transform.Observation {
	seen := &transform.Observation{SessionID: session.ID, Host: session.Host, Path: session.Path}
	seen.Provider, seen.ProviderID = session.Provider, session.ProviderSessionID
	seen.SourceID = record.SourceOfNamed(session.Provider, session.Path).ID()
	seen.ID, seen.Alias = record.PublicID("obs", seen.SourceID, seen.Path), record.PublicID("session", seen.Provider, seen.Path)
	return seen
}

// separate tells apart the sessions of one path: a database's, two machines', or a file's that
// was replaced. The first keeps the path's own ids, since sidecars name those.
func separate(files []*file) {
	rank := func(f *file) (rank int) {
		for _, isLesser := range []bool{f.File != record.FileKey("", f.Path), !f.Present} {
			if rank *= 2; isLesser {
				rank++
			}
		}
		return rank
	}
	slices.SortFunc(files, func(a, b *file) int {
		if order := cmp.Compare(a.Path, b.Path); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.First, b.First), cmp.Compare(a.SessionID, b.SessionID),
			cmp.Compare(a.Host, b.Host))
	})
	isTaken := make(map[string]bool, len(files))
	for i, f := range files {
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

// fileNamed gives the file that a mark or a label is on.
func (l *layout) fileNamed(sessionID, observationID string) *file {
	// Machines with the same paths share observation ids.
	if best := l.best[sessionID]; best.ID == observationID {
		return best
	}
	return cmp.Or(l.byObservation()[[2]string{sessionID, observationID}], l.best[sessionID])
}

// aliasesOf gives the aliases that stand for sessions.
func (l *layout) aliasesOf(sessionIDs []string) []string {
	return mapped(sessionIDs, func(id *string) string { return l.best[*id].alias })
}

func mapped[From, To any](from []From, convert func(*From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = convert(&from[i])
	}
	return to
}

// distinct sorts a list, and drops its repeats.
func distinct[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}
