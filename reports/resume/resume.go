// Package resume takes a ledger and a choice of sessions, and returns the threads that are worth
// resuming, each with the command that opens it.
package resume

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/ledger"
)

// Query says which sessions are wanted.
type Query struct {
	// Scope describes what Wants picks, in words.
	Scope string
	Wants func(*ledger.Session) bool
	// Limit bounds the threads; 0 means all.
	Limit int
	// Host is this machine's name, and Exists looks at its disk.
	Host   string
	Exists func(path string) bool
	Zone   *time.Location
}

// List is the threads that are worth resuming, the newest first.
type List struct {
	Scope   string      `json:"scope"`
	Threads []resumable `json:"threads"`
	// More counts the threads beyond the limit.
	More int `json:"more"`
	// Elsewhere counts those whose files are only in an archive, a backup or on another machine,
	// and Gone those of which no file is left.
	Elsewhere int `json:"elsewhere"`
	Gone      int `json:"gone"`
	zone      *time.Location
}

type resumable struct {
	ID     string              `json:"id"`
	Label  string              `json:"label"`
	Status ledger.ResumeStatus `json:"status"`
	// Choices are newest first; the first is recommended.
	Choices []choice `json:"choices"`
}

type choice struct {
	SessionID         string          `json:"sessionId"`
	Provider          string          `json:"provider"`
	ProviderSessionID encode.Nullable `json:"providerSessionId"`
	Title             encode.Nullable `json:"title"`
	Project           encode.Nullable `json:"project"`
	Folder            encode.Nullable `json:"folder"`
	FolderExists      bool            `json:"folderExists"`
	Path              string          `json:"path"`
	LastActiveAt      record.Time     `json:"lastActiveAt"`
	Prompts           int32           `json:"prompts"`
	Notes             []string        `json:"notes"`
	// Command is null if none could run here, and NoCommandReason then says why.
	Command         encode.Nullable `json:"command"`
	NoCommandReason encode.Nullable `json:"noCommandReason"`
}

// New lists the threads that have a wanted session. Each is offered where it stands now,
// which may be in another folder.
func New(l *ledger.ThreadTables, query Query) *List {
	list := &List{Scope: query.Scope, Threads: []resumable{}, zone: query.Zone}
	index := newSessionIndex(l, query)
	members := l.ThreadMembers()
	for i := range l.Threads {
		stored := &l.Threads[i]
		if !slices.ContainsFunc(members[stored.ID], isConversation) || !slices.ContainsFunc(members[stored.ID], query.Wants) {
			continue
		}
		thread := index.describe(stored)
		switch {
		case len(thread.Choices) > 0:
			list.Threads = append(list.Threads, thread)
		case slices.ContainsFunc(stored.Recoverable, index.isElsewhere):
			list.Elsewhere++
		default:
			list.Gone++
		}
	}
	slices.SortStableFunc(list.Threads, func(a, b resumable) int {
		return cmp.Compare(b.Choices[0].LastActiveAt, a.Choices[0].LastActiveAt)
	})
	if query.Limit > 0 && len(list.Threads) > query.Limit {
		list.More = len(list.Threads) - query.Limit
		list.Threads = list.Threads[:query.Limit]
	}
	return list
}

// isConversation reports whether a person could carry on in a session.
func isConversation(session *ledger.Session) bool { return session.Messages > 0 && !session.IsSubagent }

// sessionIndex has what is needed to describe a session as a choice.
type sessionIndex struct {
	query    Query
	sessions map[string]*ledger.Session
	files    map[record.Key]*ledger.Observation
	notes    map[string][]string
}

func newSessionIndex(l *ledger.ThreadTables, query Query) *sessionIndex {
	files := make(map[record.Key]*ledger.Observation, len(l.Observations))
	for i := range l.Observations {
		files[l.Observations[i].Key] = &l.Observations[i]
	}
	return &sessionIndex{query: query, sessions: l.SessionsByID(), files: files, notes: notesBySession(l)}
}

// notesBySession words the names and marks that people and their tools gave to sessions.
func notesBySession(l *ledger.ThreadTables) map[string][]string {
	notes := map[string][]string{}
	for _, label := range l.Labels {
		if label.Type == ledger.PinnedName {
			notes[label.SessionID] = append(notes[label.SessionID], "pinned as "+label.Value)
		}
	}
	for _, mark := range l.Marks {
		note := mark.Reason
		switch mark.Type {
		case ledger.Preserve:
			note = strings.TrimSuffix("marked to keep: "+mark.Label, ": ")
		case ledger.Superseded, ledger.DeletionCandidate:
			note = "marked " + strings.ReplaceAll(mark.Type, "_", " ")
		}
		if note != "" && !slices.Contains(notes[mark.SessionID], note) {
			notes[mark.SessionID] = append(notes[mark.SessionID], note)
		}
	}
	return notes
}

// describe offers a thread's active sessions or, if none can be opened, its recoverable ones.
func (x *sessionIndex) describe(stored *ledger.Thread) resumable {
	thread := resumable{ID: stored.ID, Choices: x.choices(stored.Active)}
	switch len(thread.Choices) {
	case 0:
		thread.Status = ledger.RecoverableOnly
		thread.Choices = x.choices(stored.Recoverable)
	case 1:
		thread.Status = ledger.Deterministic
	default:
		thread.Status = ledger.BranchChoices
	}
	if len(thread.Choices) > 0 {
		newest := thread.Choices[0]
		thread.Label = cmp.Or(stored.Name, string(newest.Title), string(newest.Folder), stored.Label)
	}
	return thread
}

// isElsewhere reports whether a session's file is in an archive, in a backup or on another machine.
func (x *sessionIndex) isElsewhere(id string) bool {
	file := x.files[x.sessions[id].Observation]
	return file.RootKind != record.Live || file.Host != x.query.Host
}

// choices leaves out the sessions whose files are not where their client looks, as the disk is now.
func (x *sessionIndex) choices(ids []string) []choice {
	var choices []choice
	for _, id := range ids {
		session := x.sessions[id]
		file := x.files[session.Observation]
		if x.isElsewhere(id) || !x.query.Exists(file.Path) {
			continue
		}
		folder := cmp.Or(file.Cwd, session.Folder)
		command, reason := Command(Machine{Host: x.query.Host, Exists: x.query.Exists}, session, file)
		choices = append(choices, choice{
			SessionID:         id,
			Provider:          session.Provider,
			ProviderSessionID: encode.Nullable(session.ProviderSessionID),
			Title:             encode.Nullable(session.Title),
			Project:           encode.Nullable(session.Project),
			Folder:            encode.Nullable(folder),
			FolderExists:      x.query.Exists(folder),
			Path:              file.Path,
			LastActiveAt:      max(file.Last, session.End),
			Prompts:           session.Prompts,
			Notes:             encode.List(x.notes[id]),
			Command:           encode.Nullable(command),
			NoCommandReason:   encode.Nullable(reason),
		})
	}
	return choices
}
