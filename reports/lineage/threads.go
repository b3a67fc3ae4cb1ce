package lineage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/ledger"
)

// Threads lists the logical threads, the largest first.
type Threads struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Threads     []thread    `json:"threads"`
	ledger      *ledger.Ledger
}

type thread struct {
	ID        string                        `json:"id"`
	Label     string                        `json:"label"`
	Name      encode.Nullable               `json:"name"`
	Sessions  []string                      `json:"sessionIds"`
	Relations map[ledger.ThreadRelation]int `json:"relations"`
	Status    ledger.ResumeStatus           `json:"status"`
	// Recommended is a file, and Active the files to choose from.
	Recommended encode.Nullable `json:"recommendedPath"`
	Active      []string        `json:"activePaths"`
	FirstFolder encode.Nullable `json:"firstFolder"`
	LastFolder  encode.Nullable `json:"lastFolder"`
	End         record.Time     `json:"end"`
}

// NewThreads describes the threads.
func NewThreads(in *output.Inputs) *Threads {
	l := in.Ledger
	byID := l.SessionsByID()
	members := l.ThreadMembers()
	relations := map[string]map[ledger.ThreadRelation]int{}
	for _, stored := range l.Threads {
		relations[stored.ID] = map[ledger.ThreadRelation]int{}
	}
	for _, edge := range l.ThreadEdges {
		relations[edge.Thread][edge.Relation]++
	}
	list := make([]thread, len(l.Threads))
	for i, stored := range l.Threads {
		list[i] = newThread(stored, members[stored.ID], byID)
		list[i].Relations = relations[stored.ID]
	}
	slices.SortStableFunc(list, func(a, b thread) int {
		return cmp.Or(cmp.Compare(len(b.Sessions), len(a.Sessions)), cmp.Compare(b.End, a.End))
	})
	return &Threads{GeneratedAt: record.TimeOf(in.Now), Threads: list, ledger: l}
}

func newThread(stored ledger.Thread, members []*ledger.Session, byID map[string]*ledger.Session) thread {
	last := slices.MaxFunc(members, func(a, b *ledger.Session) int { return cmp.Compare(a.End, b.End) })
	t := thread{
		ID:          stored.ID,
		Label:       stored.Label,
		Name:        encode.Nullable(stored.Name),
		Status:      stored.Status,
		Active:      []string{},
		FirstFolder: encode.Nullable(members[0].Folder),
		LastFolder:  encode.Nullable(last.Folder),
		End:         last.End,
	}
	for _, member := range members {
		t.Sessions = append(t.Sessions, member.ID)
	}
	for _, id := range stored.Active {
		t.Active = append(t.Active, byID[id].Path)
	}
	if stored.Recommended != "" {
		t.Recommended = encode.Nullable(byID[stored.Recommended].Path)
	}
	return t
}

// Table counts the threads by status.
func (t *Threads) Table() render.Table {
	byStatus := map[ledger.ResumeStatus]int{}
	for i := range t.Threads {
		byStatus[t.Threads[i].Status]++
	}
	var counts tally
	counts.add("logical threads", len(t.Threads))
	counts.add("thread members", len(t.ledger.Sessions))
	counts.add("thread edges", len(t.ledger.ThreadEdges))
	for _, status := range slices.Sorted(maps.Keys(byStatus)) {
		counts.add("resume: "+string(status), byStatus[status])
	}
	counts.add("guessed edges, which join no thread", len(t.ledger.GuessedEdges))
	return counts.table()
}

// Write writes logical-threads.md.
func (t *Threads) Write(in *output.Inputs, files output.Files) error {
	shown := t.Threads[:min(len(t.Threads), render.MaxDocumentRows)]
	largest := render.NewTable(shown,
		render.TextColumn("Thread", "", func(t thread) string { return t.Label }),
		render.TextColumn("Pinned name", "", func(t thread) encode.Nullable { return t.Name }),
		render.CountColumn("Members", "", func(t thread) int { return len(t.Sessions) }),
		render.TextColumn("Edges", "", thread.describeEdges),
		render.TextColumn("Resume", "", func(t thread) ledger.ResumeStatus { return t.Status }),
		render.TextColumn("File to resume", "", func(t thread) encode.Nullable { return t.Recommended }),
		render.TextColumn("Other branches", "", thread.otherBranches),
		render.TextColumn("First folder", "", func(t thread) encode.Nullable { return t.FirstFolder }),
		render.TextColumn("Last folder", "", func(t thread) encode.Nullable { return t.LastFolder }),
	)
	if omitted := len(t.Threads) - len(shown); omitted > 0 {
		largest = largest.WithNotes(render.Count(omitted) + " more are in the store's table of threads.")
	}
	doc := newDocument(in, "Logical thread report")
	doc.Section("Counts", t.Table())
	doc.Section("Largest threads", largest)
	return writeInBothFolders(in, files, "logical-threads.md", doc)
}

func (t thread) describeEdges() string {
	var parts []string
	for _, relation := range slices.Sorted(maps.Keys(t.Relations)) {
		parts = append(parts, render.Count(t.Relations[relation])+" "+string(relation))
	}
	return strings.Join(parts, ", ")
}

// otherBranches lists the active files after the first, which is the recommended one.
func (t thread) otherBranches() string {
	if len(t.Active) == 0 {
		return ""
	}
	return strings.Join(t.Active[1:], ", ")
}

// WriteThreads is the report as an output of a run.
func WriteThreads(in *output.Inputs, files output.Files) error {
	return NewThreads(in).Write(in, files)
}
