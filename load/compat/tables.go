package compat

import (
	"cmp"
	"reflect"
	"slices"

	"astore/load/internal/rowjson"
)

// tables are the tables of the layout, in its order. Each gives a slice of pointers to its rows.
type tables struct {
	Sources             rowjson.Lazy `json:"sources"`
	ImportRuns          rowjson.Lazy `json:"importRuns"`
	Sessions            rowjson.Lazy `json:"sessions"`
	SessionObservations rowjson.Lazy `json:"sessionObservations"`
	Events              rowjson.Lazy `json:"events"`
	Edges               rowjson.Lazy `json:"edges"`
	Labels              rowjson.Lazy `json:"labels"`
	Aliases             rowjson.Lazy `json:"aliases"`
	Classifications     rowjson.Lazy `json:"classifications"`
	Evidence            rowjson.Lazy `json:"evidence"`
	BackupObservations  rowjson.Lazy `json:"backupObservations"`
	Repositories        rowjson.Lazy `json:"repositories"`
	Artifacts           rowjson.Lazy `json:"artifacts"`
	CheckpointArtifacts rowjson.Lazy `json:"checkpointArtifacts"`
	ObservationMarks    rowjson.Lazy `json:"observationMarks"`
	BatchOperations     rowjson.Lazy `json:"batchOperations"`
	LogicalThreads      rowjson.Lazy `json:"logicalThreads"`
	ThreadMembers       rowjson.Lazy `json:"threadMembers"`
	ThreadEdges         rowjson.Lazy `json:"threadEdges"`
	ThreadResumeTargets rowjson.Lazy `json:"threadResumeTargets"`
	BucketStatuses      rowjson.Lazy `json:"bucketStatuses"`
	RepoIdentities      rowjson.Lazy `json:"repoIdentities"`
	RepoObservations    rowjson.Lazy `json:"repoObservations"`
	RepoEvents          rowjson.Lazy `json:"repoEvents"`
}

func (l *layout) tables() tables {
	return tables{
		Sources: byID(l.sources), ImportRuns: byID(l.importRuns), Sessions: byID(l.sessions), SessionObservations: byID(l.observations),
		Events: byID(none[event]), Edges: byID(l.edges), Labels: byID(l.labels), Aliases: byID(l.pathAliases),
		Classifications: byID(l.classifications), Evidence: byID(l.evidence), BackupObservations: byID(l.backupObservations),
		Repositories: byID(l.repositories), Artifacts: byID(l.artifacts), CheckpointArtifacts: byID(l.checkpoints),
		ObservationMarks: byID(l.marks), BatchOperations: byID(l.batches), LogicalThreads: byID(l.threads),
		ThreadMembers: byID(l.threadMembers), ThreadEdges: byID(l.threadEdges), ThreadResumeTargets: byID(l.resumeTargets),
		BucketStatuses: byID(none[bucketStatus]), RepoIdentities: byID(l.repoIdentities), RepoObservations: byID(l.repoObservations),
		RepoEvents: byID(l.repoEvents),
	}
}

func none[Row any]() []Row { return nil }

// byID makes a table of rows whose first field is their id. The first row of an id wins.
func byID[Row any](list func() []Row) rowjson.Lazy {
	return func() any { return sortedByID(list()) }
}

func sortedByID[Row any](rows []Row) []*Row {
	type entry struct {
		id string
		at int
	}
	entries, index := make([]entry, len(rows)), rowjson.FieldsOf(reflect.TypeFor[Row]())[0].Index
	for i := range rows {
		entries[i] = entry{reflect.ValueOf(&rows[i]).Elem().FieldByIndex(index).String(), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.id, b.id), a.at-b.at) })
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.id == b.id })
	return mapped(entries, func(e *entry) *Row { return &rows[e.at] })
}
