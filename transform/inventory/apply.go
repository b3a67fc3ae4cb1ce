package inventory

import (
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform/accounts"
	"astore/transform/agentlog"
	"astore/transform/ledger"
)

// Changes are what a run found, apart from the rows of transcripts.
type Changes struct {
	Results []record.FileResult
	// Gone are files that are now absent.
	Gone []record.File
	// ScanProblems replace the earlier problems that belong to no file.
	ScanProblems []record.Problem
	// Dictionary is the one that NewDictionary returned, with what the new rows added.
	Dictionary *record.Dictionary
	// DropTitles removes the titles that no person set, also of files that are gone.
	DropTitles bool
	// Inspect returns what this machine now shows of the folders and processes that are named.
	Inspect func([]record.Context, *record.SidecarRecords, record.Machine, record.Time) record.Machine
	// LastUpdate is when the inventory was stored.
	LastUpdate record.Time
	Now        record.Time
}

// Effects are what changes imply for the stored rows.
type Effects struct {
	// Observations are all that the inventory now has.
	Observations []record.Observation
	// Withdrawn are the observations of files that turned out to be no sessions. Their rows go.
	Withdrawn []record.Observation
	// Reread are the observations whose files were read from the start again.
	Reread []RereadObservation
	// Carried are the observations that a new pass found unchanged, and did not read again.
	Carried []CarriedObservation
	// Moved are the observations whose rows now belong to others.
	Moved []accounts.MovedObservation
	// DroppedTitles means that the store's file must keep no trace of what was deleted.
	DroppedTitles bool
}

// RereadObservation says that an observation has rows of a new pass beside those of earlier ones.
type RereadObservation struct {
	Key  record.Key `db:"reread_key"`
	Pass int32      `db:"new_pass"`
}

// CarriedObservation says that an observation's rows of one pass now belong to a later one.
type CarriedObservation struct {
	Key      record.Key `db:"carried_key"`
	FromPass int32      `db:"from_pass"`
	ToPass   int32      `db:"to_pass"`
}

// NewDictionary returns a dictionary that goes on from the inventory's numbers.
func NewDictionary(inv *ledger.Inventory) *record.Dictionary {
	var dictionary record.Dictionary
	dictionary.Contexts.Restore(inv.Contexts)
	dictionary.Kinds.Restore(inv.Kinds)
	return &dictionary
}

// SaveDictionary takes a dictionary's values into the inventory.
func SaveDictionary(inv *ledger.Inventory, dictionary *record.Dictionary) {
	inv.Contexts = dictionary.Contexts.Values()
	inv.Kinds = dictionary.Kinds.Values()
}

// Apply brings an inventory up to date with what a run found. The order matters: the machine is
// inspected for the folders and processes that the files now name, and agents are compared with their
// history once it is known which processes live.
func Apply(inv *ledger.Inventory, changes Changes) Effects {
	effects := Effects{Reread: rereadObservations(inv.Observations, changes.Results), DroppedTitles: changes.DropTitles}
	effects.Carried = carryUnchanged(inv.Observations, changes.Results)
	effects.Withdrawn = withdrawObservations(inv, changes.Results)
	effects.Moved = followMendedHeaders(inv, changes.Results)
	applyFiles(inv, changes)
	applyProblems(inv, changes)
	applySidecars(inv, changes)
	SaveDictionary(inv, changes.Dictionary)
	if changes.DropTitles {
		dropGeneratedTitles(inv)
	}
	inv.Machine = changes.Inspect(inv.Contexts, &inv.SidecarRecords, inv.Machine, changes.LastUpdate)
	inv.AgentHistory = agentlog.Follow(inv, changes.Now)
	effects.Moved = append(effects.Moved, accounts.FollowMigrations(inv)...)
	effects.Observations = inv.Observations
	return effects
}

// DropExclusionTombstones removes the tombstones that followed from the exclude setting.
func DropExclusionTombstones(inv *ledger.Inventory) {
	inv.Tombstones = slices.DeleteFunc(inv.Tombstones, func(t record.Tombstone) bool { return t.Excluded })
}

func rereadObservations(known []record.Observation, results []record.FileResult) []RereadObservation {
	passes := make(map[record.Key]int32, len(known))
	for i := range known {
		passes[known[i].Key] = known[i].Pass
	}
	var reread []RereadObservation
	for i := range results {
		for _, observation := range results[i].Observations {
			if pass, isKnown := passes[observation.Key]; isKnown && pass < observation.Pass {
				reread = append(reread, RereadObservation{Key: observation.Key, Pass: observation.Pass})
			}
		}
	}
	return reread
}

// withdrawObservations removes what an earlier parser saw in the files that are now known to be no sessions.
func withdrawObservations(inv *ledger.Inventory, results []record.FileResult) []record.Observation {
	isNoSession := map[record.Key]bool{}
	for i := range results {
		if results[i].NoSession {
			isNoSession[results[i].File.Key] = true
		}
	}
	var withdrawn []record.Observation
	inv.Observations = slices.DeleteFunc(inv.Observations, func(o record.Observation) bool {
		if isNoSession[o.File] {
			withdrawn = append(withdrawn, o)
		}
		return isNoSession[o.File]
	})
	return withdrawn
}

// carryUnchanged moves the observations that a reading skipped into its pass, so that they stay present.
func carryUnchanged(known []record.Observation, results []record.FileResult) []CarriedObservation {
	passes := map[record.Key]int32{}
	for i := range results {
		for _, key := range results[i].Unchanged {
			passes[key] = results[i].File.Pass
		}
	}
	var carried []CarriedObservation
	for i := range known {
		observation := &known[i]
		if pass, isUnchanged := passes[observation.Key]; isUnchanged && pass != observation.Pass {
			carried = append(carried, CarriedObservation{Key: observation.Key, FromPass: observation.Pass, ToPass: pass})
			observation.Pass = pass
		}
	}
	return carried
}

func applyFiles(inv *ledger.Inventory, changes Changes) {
	files := slices.Clone(changes.Gone)
	var observations []record.Observation
	for i := range changes.Results {
		files = append(files, changes.Results[i].File)
		observations = append(observations, changes.Results[i].Observations...)
	}
	// A file that changed is likely to change again, and the end of a table is the cheapest to write.
	isChanged := make(map[record.Key]bool, len(files))
	for i := range files {
		isChanged[files[i].Key] = true
	}
	inv.Files = append(slices.DeleteFunc(inv.Files, func(f record.File) bool { return isChanged[f.Key] }), files...)
	inv.Observations = upsert(inv.Observations, observations, func(o *record.Observation) record.Key { return o.Key })
}

// upsert puts changed rows in the place of those with their key, or after the rest.
func upsert[T any](rows, changed []T, key func(*T) record.Key) []T {
	if len(rows) == 0 {
		return changed
	}
	index := make(map[record.Key]int, len(rows))
	for i := range rows {
		index[key(&rows[i])] = i
	}
	for i := range changed {
		if at, found := index[key(&changed[i])]; found {
			rows[at] = changed[i]
		} else {
			rows = append(rows, changed[i])
		}
	}
	return rows
}

// applyProblems replaces the problems of the scan, and of the files that were read from their start.
func applyProblems(inv *ledger.Inventory, changes Changes) {
	const noFile = 0
	isReplaced := map[record.Key]bool{noFile: true}
	problems := slices.Clone(changes.ScanProblems)
	for i := range changes.Results {
		result := &changes.Results[i]
		isReplaced[result.File.Key] = !result.Continued
		problems = append(problems, result.Problems...)
	}
	for _, problem := range inv.Problems {
		if !isReplaced[problem.File] {
			problems = append(problems, problem)
		}
	}
	inv.Problems = problems
}

// applySidecars replaces the records of the files that were read or are gone. Those of a file that
// exists but could not be read stand.
func applySidecars(inv *ledger.Inventory, changes Changes) {
	isReplaced := map[record.Key]bool{}
	for i := range changes.Gone {
		isReplaced[changes.Gone[i].Key] = true
	}
	var read []reflect.Value
	for i := range changes.Results {
		result := &changes.Results[i]
		isReplaced[result.File.Key] = !result.Failed || !result.File.Present
		if records := reflect.ValueOf(&result.Records).Elem(); !records.IsZero() {
			read = append(read, records)
		}
	}
	for _, t := range Tables {
		index := fieldIndex(reflect.TypeFor[record.SidecarRecords](), "table", t.Name)
		if index == nil {
			continue
		}
		stored := t.In(inv)
		fresh := reflect.Zero(stored.Type())
		for _, records := range read {
			fresh = reflect.AppendSlice(fresh, records.FieldByIndex(index))
		}
		stored.Set(t.supersede(stored, fresh, func(file record.Key) bool { return isReplaced[file] }))
	}
}

// dropGeneratedTitles removes the titles that no person is known to have set.
func dropGeneratedTitles(inv *ledger.Inventory) {
	inv.Titles = nil
	for i := range inv.Observations {
		if !inv.Observations[i].TitleByUser {
			inv.Observations[i].Title = ""
		}
	}
	for _, state := range inv.AgentStates {
		for i := range state.Entries {
			state.Entries[i].Title = ""
		}
	}
}
