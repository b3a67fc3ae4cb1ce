package compat

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
)

// table is an array of a JSON export, or a table of the SQLite export.
type table struct {
	// name is in camel case, as in JSON.
	name string
	// rows yields pointers to the rows, in the order of their ids. It builds them when it is called,
	// so that an export holds only one table in memory at a time.
	rows iter.Seq[any]
}

// newTable makes a table of structs that have a string field ID. Of rows with the same id, only the
// first is kept.
func newTable[Row any](name string, build func() []Row) table {
	idField, _ := reflect.TypeFor[Row]().FieldByName("ID")
	type entry struct {
		id       string
		position int
	}
	rows := func(yield func(any) bool) {
		built := build()
		entries := make([]entry, len(built))
		for i := range built {
			id := reflect.ValueOf(&built[i]).Elem().FieldByIndex(idField.Index).String()
			entries[i] = entry{id: id, position: i}
		}
		slices.SortFunc(entries, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.position, b.position))
		})
		entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.id == b.id })
		for _, e := range entries {
			if !yield(&built[e.position]) {
				return
			}
		}
	}
	return table{name: name, rows: rows}
}

func emptyTable(name string) table {
	return table{name: name, rows: func(func(any) bool) {}}
}

// storeTables returns the tables of agent-session-store's database. hasTitle says which files carry
// their session's title in the tables of observations and labels.
func (b builder) storeTables(hasTitle func(*file) bool) []table {
	return []table{
		newTable("sources", b.sources),
		newTable("importRuns", b.importRuns),
		newTable("sessions", b.sessions),
		newTable("sessionObservations", func() []observationRow { return b.observations(hasTitle) }),
		// Events are too many for JSON. The SQLite export copies them from the store.
		emptyTable("events"),
		newTable("edges", b.edges),
		newTable("labels", func() []labelRow { return b.labels(hasTitle) }),
		newTable("aliases", b.pathAliases),
		newTable("classifications", b.classifications),
		newTable("evidence", b.evidence),
		newTable("backupObservations", b.backupObservations),
		newTable("repositories", b.repositories),
		newTable("artifacts", b.artifacts),
		newTable("checkpointArtifacts", b.checkpoints),
		newTable("observationMarks", b.marks),
		newTable("batchOperations", b.batches),
		newTable("logicalThreads", b.threads),
		newTable("threadMembers", b.threadMembers),
		newTable("threadEdges", b.threadEdges),
		newTable("threadResumeTargets", b.resumeTargets),
		// The status of a bucket depends on the disk; `astore inventory-buckets` reports it.
		emptyTable("bucketStatuses"),
		newTable("repoIdentities", b.repoIdentities),
		newTable("repoObservations", b.repoObservations),
		newTable("repoEvents", b.repoEvents),
	}
}

func everyFile(*file) bool { return true }
