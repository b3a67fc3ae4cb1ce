package resume

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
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
	// Command is null for a client that cannot be told which session to open.
	Command encode.Nullable `json:"command"`
}

// LedgerParts are the tables that New reads.
func LedgerParts(l *ledger.Ledger) []any {
	return []any{&l.Sessions, &l.Observations, &l.Projects, &l.Threads, &l.Marks, &l.Labels}
}

// New lists the threads that have a wanted session. Each is offered where it stands now,
// which may be in another folder.
func New(l *ledger.Ledger, query Query) *List {
	answer := &List{Scope: query.Scope, Threads: []resumable{}, zone: query.Zone}
	offers, members := newOffers(l, query), l.ThreadMembers()
	for i := range l.Threads {
		t := &l.Threads[i]
		if !slices.ContainsFunc(members[t.ID], func(s *ledger.Session) bool { return s.Messages > 0 && !s.IsSubagent }) ||
			!slices.ContainsFunc(members[t.ID], query.Wants) {
			continue
		}
		listed := resumable{ID: t.ID, Label: t.Label, Status: ledger.Deterministic, Choices: offers.of(t.Active)}
		if len(listed.Choices) > 1 {
			listed.Status = ledger.BranchChoices
		} else if len(listed.Choices) == 0 {
			listed.Status, listed.Choices = ledger.RecoverableOnly, offers.of(t.Recoverable)
		}
		switch {
		case len(listed.Choices) > 0:
			listed.Label = cmp.Or(t.Name, string(listed.Choices[0].Title), string(listed.Choices[0].Folder), t.Label)
			answer.Threads = append(answer.Threads, listed)
		case slices.ContainsFunc(t.Recoverable, offers.isElsewhere):
			answer.Elsewhere++
		default:
			answer.Gone++
		}
	}
	slices.SortStableFunc(answer.Threads, func(a, b resumable) int { return cmp.Compare(b.Choices[0].LastActiveAt, a.Choices[0].LastActiveAt) })
	if query.Limit > 0 && len(answer.Threads) > query.Limit {
		answer.Threads, answer.More = answer.Threads[:query.Limit], len(answer.Threads)-query.Limit
	}
	return answer
}

// offers describes sessions as choices.
type offers struct {
	Query
	sessions map[string]*ledger.Session
	files    map[record.Key]*ledger.Observation
	notes    map[string][]string
}

func newOffers(l *ledger.Ledger, query Query) *offers {
	o := &offers{query, l.SessionsByID(), map[record.Key]*ledger.Observation{}, map[string][]string{}}
	for i := range l.Observations {
		o.files[l.Observations[i].Key] = &l.Observations[i]
	}
	for _, label := range l.Labels {
		if label.Type == ledger.PinnedName {
			o.notes[label.SessionID] = append(o.notes[label.SessionID], "pinned as "+label.Value)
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
		if note != "" && !slices.Contains(o.notes[mark.SessionID], note) {
			o.notes[mark.SessionID] = append(o.notes[mark.SessionID], note)
		}
	}
	return o
}

func (o *offers) isElsewhere(id string) bool {
	file := o.files[o.sessions[id].Observation]
	return file.RootKind != record.Live || file.Host != o.Host
}

// of leaves out the sessions whose files are not where their client looks, as the disk is now.
func (o *offers) of(ids []string) (choices []choice) {
	for _, id := range ids {
		session := o.sessions[id]
		file := o.files[session.Observation]
		if o.isElsewhere(id) || !o.Exists(file.Path) {
			continue
		}
		folder := cmp.Or(file.Cwd, session.Folder)
		choices = append(choices, choice{
			SessionID: id, Provider: session.Provider, ProviderSessionID: encode.Nullable(session.ProviderSessionID),
			Title: encode.Nullable(session.Title), Project: encode.Nullable(session.Project), Folder: encode.Nullable(folder),
			FolderExists: o.Exists(folder), Path: file.Path, LastActiveAt: max(file.Last, session.End), Prompts: session.Prompts,
			Notes: encode.List(o.notes[id]), Command: encode.Nullable(render.ResumeCommand(folder, file.ResumeArgs)),
		})
	}
	return choices
}
