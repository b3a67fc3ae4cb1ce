package lineage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
)

// largestThreads is how many threads a table shows.
const largestThreads = 100

// Threads lists the logical threads, the largest first.
type Threads struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Threads     []thread    `json:"threads"`
	ledger      *transform.Ledger
}

type thread struct {
	ID        string                           `json:"id"`
	Label     string                           `json:"label"`
	Name      load.Nullable                    `json:"name"`
	Sessions  []string                         `json:"sessionIds"`
	Relations map[transform.ThreadRelation]int `json:"relations"`
	Status    transform.ResumeStatus           `json:"status"`
	// Recommended is a file, and Active the files to choose from.
	Recommended load.Nullable `json:"recommendedPath"`
	Active      []string      `json:"activePaths"`
	FirstFolder load.Nullable `json:"firstFolder"`
	LastFolder  load.Nullable `json:"lastFolder"`
	End         record.Time   `json:"end"`
}

// NewThreads describes the threads.
func NewThreads(edition *load.Edition) *Threads {
	ledger := edition.Ledger
	sessions, members := ledger.SessionsByID(), ledger.ThreadMembers()
	relations := map[string]map[transform.ThreadRelation]int{}
	for _, t := range ledger.Threads {
		relations[t.ID] = map[transform.ThreadRelation]int{}
	}
	for _, edge := range ledger.ThreadEdges {
		relations[edge.Thread][edge.Relation]++
	}
	threads := make([]thread, 0, len(ledger.Threads))
	for _, t := range ledger.Threads {
		last := slices.MaxFunc(members[t.ID], func(a, b *transform.Session) int { return cmp.Compare(a.End, b.End) })
		listed := thread{
			ID: t.ID, Label: t.Label, Name: load.Nullable(t.Name), Relations: relations[t.ID], Status: t.Status, Active: []string{},
			FirstFolder: load.Nullable(members[t.ID][0].Folder), LastFolder: load.Nullable(last.Folder), End: last.End,
		}
		for _, member := range members[t.ID] {
			listed.Sessions = append(listed.Sessions, member.ID)
		}
		for _, id := range t.Active {
			listed.Active = append(listed.Active, sessions[id].Path)
		}
		if t.Recommended != "" {
			listed.Recommended = load.Nullable(sessions[t.Recommended].Path)
		}
		threads = append(threads, listed)
	}
	slices.SortStableFunc(threads, func(a, b thread) int {
		return cmp.Or(cmp.Compare(len(b.Sessions), len(a.Sessions)), cmp.Compare(b.End, a.End))
	})
	return &Threads{record.TimeOf(edition.Now), threads, ledger}
}

// Table counts the threads by status.
func (t *Threads) Table() render.Table {
	counts := []count{{"logical threads", len(t.Threads)}, {"thread members", len(t.ledger.Sessions)}, {"thread edges", len(t.ledger.ThreadEdges)}}
	byStatus := map[transform.ResumeStatus]int{}
	for i := range t.Threads {
		byStatus[t.Threads[i].Status]++
	}
	for _, status := range slices.Sorted(maps.Keys(byStatus)) {
		counts = append(counts, count{"resume: " + string(status), byStatus[status]})
	}
	return tally(append(counts, count{"guessed edges, which join no thread", len(t.ledger.GuessedEdges)})...)
}

// Write writes logical-threads.md.
func (t *Threads) Write(edition *load.Edition, files load.Files) error {
	table := newTable("Thread", "Pinned name", " Members", "Edges", "Resume", "File to resume", "Other branches", "First folder", "Last folder")
	for _, listed := range t.Threads[:min(len(t.Threads), largestThreads)] {
		var edges []string
		for _, relation := range slices.Sorted(maps.Keys(listed.Relations)) {
			edges = append(edges, render.Count(listed.Relations[relation])+" "+string(relation))
		}
		table.Rows = append(table.Rows, []string{
			listed.Label, string(listed.Name), render.Count(len(listed.Sessions)), strings.Join(edges, ", "), string(listed.Status),
			string(listed.Recommended), strings.Join(listed.Active[min(len(listed.Active), 1):], ", "),
			string(listed.FirstFolder), string(listed.LastFolder),
		})
	}
	if rest := len(t.Threads) - len(table.Rows); rest > 0 {
		table.Notes = []string{render.Count(rest) + " more are in the store's table of threads."}
	}
	return writeTwice(edition, files, "logical-threads.md",
		page(edition, "Logical thread report", section{"Counts", t.Table()}, section{"Largest threads", table}))
}

// WriteThreads is the report as an output of a run.
func WriteThreads(edition *load.Edition, files load.Files) error {
	return NewThreads(edition).Write(edition, files)
}
