// Package partial takes the facts and a choice of projects, and returns new facts that hold only one
// host's rows of those projects. They are what an export for a team is written from.
//
// Nothing is copied unless this package names it, so a new table or field stays at home. Rows keep their
// keys, and so count once beside any other copy. A row belongs to the project of its key's owner: a fork
// in a chosen project takes along nothing that it inherited from elsewhere.
package partial

import (
	"slices"
	"strconv"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/ownership"
	"astore/transform/projects"
	"astore/transform/repoidentity"
	"astore/transform/sessions"
)

// Root is the root of every file of a partial export.
const Root = "partial"

// Selection says what may leave the machine.
type Selection struct {
	// Projects are patterns, as for groups. Without any, all work is chosen.
	Projects []string
	// NoPaths leaves out folders and branches.
	NoPaths bool
}

// ID returns a hash of the selection, or "" for nil, which means a whole export.
func (s *Selection) ID() string {
	if s == nil {
		return ""
	}
	return record.PublicID("selection", append([]string{strconv.FormatBool(s.NoPaths)}, s.Projects...)...)
}

// Source is what to select from.
type Source struct {
	Facts *ledger.Facts
	// Events are the facts' events with all their columns, in the same order.
	Events []record.Event
	// LocalName is the name of this machine. Host is the one to export, as files record it.
	LocalName, Host string
	// Salt is hashed into the ids that were made from paths, so that a guessed path cannot be confirmed.
	Salt record.Key
}

// Result is what was selected.
type Result struct {
	Facts *ledger.Facts
	// Rows are the facts' rows with all their columns.
	Rows record.Rows
	// Unmatched are the patterns that chose nothing.
	Unmatched []string
}

// selector is the working state of Select.
type selector struct {
	Source
	selection Selection
	places    *places
	contexts  record.Numbering[record.Context]
	// firstFolders has the exported folder of each observation that has a chosen row.
	firstFolders map[record.Key]string
}

// Select returns the chosen rows of a host, with just enough about their sessions to count them.
func Select(source Source, selection Selection) *Result {
	facts := source.Facts
	summaries := sessions.Summarize(facts)
	// Projects are those that the user sees, which other hosts' curation has a say in.
	whole := sessions.NewGraph(&facts.Inventory, summaries, source.LocalName)
	timeline := projects.NewTimeline(&facts.Inventory, whole, repoidentity.Read(facts.RepoRecords))
	own := facts.Inventory
	own.Files = sliceutil.Filter(own.Files, func(file record.File) bool { return file.Host == source.Host })
	graph := sessions.NewGraph(&own, summaries, source.LocalName)
	owners := ownership.Assign(graph.Nodes, facts)

	s := &selector{
		Source:       source,
		selection:    selection,
		places:       newPlaces(selection, ownership.NewAttributor(facts.Contexts, timeline)),
		firstFolders: map[record.Key]string{},
	}
	result := &Result{Facts: &ledger.Facts{}}
	result.Rows = record.Rows{
		Events:  s.selectEvents(owners.Events),
		Usage:   s.selectUsage(owners.Usage),
		Tools:   s.selectTools(owners.Tools),
		Details: s.selectDetails(owners.Details),
	}
	s.addSessions(&result.Facts.Inventory, graph)
	s.places.addProjects(&result.Facts.Inventory, s.Salt)
	result.Facts.Contexts = s.contexts.Values()
	result.Facts.Kinds = facts.Kinds // An export has only those that its rows name.
	for i := range result.Rows.Events {
		result.Facts.Events = append(result.Facts.Events, result.Rows.Events[i].EventHeader)
	}
	result.Facts.Usage = result.Rows.Usage
	result.Facts.Tools = result.Rows.Tools
	result.Facts.Details = result.Rows.Details
	result.Unmatched = slices.DeleteFunc(slices.Clone(selection.Projects), s.places.hasMatched)
	return result
}
