// Package forget takes the facts, the tombstones and the exclude setting, removes from the facts all
// that those cover, and returns what it removed.
//
// A person asks for sessions, projects or a time (requests.go). Apply then works outwards:
//
//  1. Rows (events.go, attached.go). Owners are assigned just as for the ledger, and the owner of a
//     key decides for all its copies. So a fork loses what it inherited from a forgotten session,
//     and forgetting a fork leaves its source alone. Usage, tool and detail records go with their row.
//  2. Observations (observations.go). One that has no row left goes. Its ids and paths, and the
//     folders in which no row is left, become names that are gone (names.go).
//  3. Mentions (sidecars.go, mentions.go). A record of a sidecar or of the agents' history goes if
//     it mentions a name that is gone.
//  4. Files and contexts (files.go) lose their paths and folders once nothing refers to them.
//
// The hashes of all removed rows and names become new tombstones, which keep out any later copy or
// mention. A name that something in the store still bears is never gone, whatever the tombstones
// say. An exclusion works the same way, but its tombstones stay in the store and end with the setting.
// Another host's tombstones stay in the store too, and Apply passes over them (hosts.go).
package forget

import (
	"maps"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/tombstone"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/projects"
	"astore/transform/repoidentity"
	"astore/transform/sessions"
)

// Rules say what must not be in the facts, beside what the facts' own tombstones cover.
type Rules struct {
	// Host is the name of this machine.
	Host       string
	Tombstones []record.Tombstone
	// Exclude lists folders below which no work is recorded.
	Exclude []string
	// ImportedHosts are those whose files this store does not read itself.
	ImportedHosts []string
	// CanReadAgain reports whether a file is still on disk or, if it was imported, still in an export.
	// It is needed only with Exclude.
	CanReadAgain func(*record.File) bool
}

// RowChange removes a row, or gives it another context.
type RowChange struct {
	record.Position
	Key     record.Key       `db:"key"`
	Context record.ContextID `db:"context_id"`
}

// RemovedRow is the Context of a RowChange that removes its row.
const RemovedRow record.ContextID = -1

// Removal is what Apply took out.
type Removal struct {
	// IsEmpty means that the facts are as they were.
	IsEmpty                       bool
	Events, Usage, Tools, Details []RowChange
	// AfterRemoved are the events that got the flag of that name.
	AfterRemoved []RowChange
	// Tombstones belong in the sidecar: the new ones of the rules, and those for the removed rows and names.
	Tombstones []record.Tombstone
	// Names are the ids and folders that are gone, in plain text.
	Names []string
	// Hosts lost something. Transcripts and Notes are the files of this machine that still have it.
	// All three are sorted.
	Hosts, Transcripts, Notes []string
}

// sweep is the working state of Apply.
type sweep struct {
	facts *ledger.Facts
	rules Rules
	graph *sessions.Graph
	index *tombstone.Index
	names *nameSet
	// contexts takes in those of the rows that must be given another.
	contexts record.Numbering[record.Context]

	removal   Removal
	isChanged bool
	// hosts, transcripts and sidecars collect the lists of the removal.
	hosts, transcripts, sidecars map[string]bool
}

// Apply removes from the facts all that tombstones and exclusions cover, with every mention of it.
// Rows are removed in place. A table of the inventory that changes becomes a new slice.
func Apply(facts *ledger.Facts, rules Rules) *Removal {
	requested := lacking(OfHost(facts.Tombstones, ""), rules.Tombstones)
	if len(requested)+len(rules.Exclude) == 0 && !slices.ContainsFunc(facts.Tombstones, coversAllHosts) {
		return &Removal{IsEmpty: true}
	}
	graph := sessions.NewGraph(&facts.Inventory, sessions.Summarize(facts), rules.Host)
	timeline := projects.NewTimeline(&facts.Inventory, graph, repoidentity.Read(facts.RepoRecords))
	owners := ownership.Assign(graph.Nodes, facts)
	index := tombstone.NewIndex(slices.Concat(facts.Tombstones, requested), rules.Exclude)
	s := &sweep{
		facts:       facts,
		rules:       rules,
		graph:       graph,
		index:       index,
		names:       newNameSet(&index.Names),
		hosts:       map[string]bool{},
		transcripts: map[string]bool{},
		sidecars:    map[string]bool{},
	}
	s.contexts.Restore(slices.Clip(facts.Contexts))

	places := newPlaceRules(index, ownership.NewAttributor(facts.Contexts, timeline))
	verdicts := s.judge(owners.Events, places)
	folderTombstones := places.removeEmptyFolders(s.names)
	losses := s.removeRows(owners, verdicts)
	s.removeObservations(verdicts, losses)
	s.removeMentions(timeline, places.surviving())
	s.blankFiles(losses)
	s.blankContexts()

	s.removal.Tombstones = slices.Concat(requested, folderTombstones, index.Added(tombstone.Forgotten))
	if excluded := index.Added(tombstone.Excluded); len(excluded) > 0 {
		facts.Tombstones = slices.Concat(facts.Tombstones, excluded)
		s.isChanged = true
	}
	return s.result()
}

// result returns a copy of the removal, so that the rest of the sweep can be freed.
func (s *sweep) result() *Removal {
	removal := s.removal
	removal.IsEmpty = !s.isChanged
	removal.Names = s.names.listGone()
	removal.Hosts = slices.Sorted(maps.Keys(s.hosts))
	removal.Transcripts = slices.Sorted(maps.Keys(s.transcripts))
	removal.Notes = slices.Sorted(maps.Keys(s.sidecars))
	return &removal
}

func (s *sweep) isImported(file *record.File) bool {
	return slices.Contains(s.rules.ImportedHosts, file.Host)
}
