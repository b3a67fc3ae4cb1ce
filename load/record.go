package load

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/transform"
)

// Changes are what a run found, apart from the rows that went to AddRows.
type Changes struct {
	Readings []record.FileResult
	// Gone are files that are now absent.
	Gone []record.File
	// ScanProblems replace the earlier problems that belong to no file.
	ScanProblems []record.Problem
	Dictionary   *record.Dictionary
	// Titles false removes the titles that no person set, also of files that are gone.
	Titles bool
}

// Record applies changes to the update and to its inventory, which must have been read whole.
func (u *Update) Record(inventory *transform.Inventory, changes Changes) error {
	if err := u.finishRows(); err != nil {
		return u.failure(err)
	}
	before := *inventory
	if err := u.dropReplacedRows(before.Observations, changes.Readings); err != nil {
		return u.failure(err)
	}
	files, observations := slices.Clone(changes.Gone), []record.Observation(nil)
	for i := range changes.Readings {
		files = append(files, changes.Readings[i].File)
		observations = append(observations, changes.Readings[i].Observations...)
	}
	inventory.Files = upsert(before.Files, files, func(f *record.File) record.Key { return f.Key })
	inventory.Observations = upsert(before.Observations, observations, func(o *record.Observation) record.Key { return o.Key })
	inventory.Problems = mergeProblems(before.Problems, changes)
	inventory.SidecarRecords = mergeNotes(before.SidecarRecords, changes)
	inventory.Contexts, inventory.Kinds = changes.Dictionary.Contexts.Values(), changes.Dictionary.Kinds.Values()
	if u.Info.Titles && !changes.Titles {
		dropGeneratedTitles(inventory)
		u.mustCompact = true
	}
	return nil
}

// dropReplacedRows deletes the rows that a new pass over their file has brought again. The others
// stay, and are absent by their pass.
func (u *Update) dropReplacedRows(known []record.Observation, readings []record.FileResult) error {
	passes := make(map[record.Key]int32, len(known))
	for i := range known {
		passes[known[i].Key] = known[i].Pass
	}
	var reread []string
	for i := range readings {
		for _, observation := range readings[i].Observations {
			if pass, isKnown := passes[observation.Key]; isKnown && pass < observation.Pass {
				reread = append(reread, "("+strconv.FormatInt(int64(observation.Key), 10)+")")
			}
		}
	}
	if len(reread) == 0 {
		return nil
	}
	script := "CREATE OR REPLACE TEMP TABLE reread AS SELECT col0::BIGINT AS key FROM (VALUES " + strings.Join(reread, ",") + ");"
	for _, name := range rowTables {
		// A call and its result share a key, but neither replaces the other.
		identity := "observation_key, key"
		if name == "internal.tools" {
			identity += ", failed, succeeded"
		}
		script += fmt.Sprintf(`DELETE FROM %[1]s WHERE rowid IN (
			SELECT rowid FROM %[1]s WHERE observation_key IN (SELECT key FROM reread)
			QUALIFY pass < max(pass) OVER (PARTITION BY %[2]s));`, name, identity)
	}
	return u.conn.Exec(script)
}

// upsert gives a new list in which changed rows replace those with their key, or follow the rest.
func upsert[T any](rows, changed []T, key func(*T) record.Key) []T {
	if len(changed) == 0 {
		return rows
	}
	if len(rows) == 0 {
		return changed
	}
	index := make(map[record.Key]int, len(rows))
	for i := range rows {
		index[key(&rows[i])] = i
	}
	merged := slices.Clone(rows)
	for i := range changed {
		if at, found := index[key(&changed[i])]; found {
			merged[at] = changed[i]
		} else {
			merged = append(merged, changed[i])
		}
	}
	return merged
}

func mergeProblems(before []record.Problem, changes Changes) []record.Problem {
	merged, isReplaced := slices.Clone(changes.ScanProblems), map[record.Key]bool{0: true}
	for i := range changes.Readings {
		reading := &changes.Readings[i]
		isReplaced[reading.File.Key] = !reading.Continued
		merged = append(merged, reading.Problems...)
	}
	for _, problem := range before {
		if !isReplaced[problem.File] {
			merged = append(merged, problem)
		}
	}
	return merged
}

// mergeNotes replaces the notes of the files that were read or are gone.
func mergeNotes(before record.SidecarRecords, changes Changes) record.SidecarRecords {
	isReplaced := map[record.Key]bool{}
	for i := range changes.Gone {
		isReplaced[changes.Gone[i].Key] = true
	}
	var merged record.SidecarRecords
	tables := tablesOf(&merged)
	for i := range changes.Readings {
		reading := &changes.Readings[i]
		isReplaced[reading.File.Key] = !reading.Failed || !reading.File.Present
		if reflect.ValueOf(&reading.Records).Elem().IsZero() {
			continue
		}
		for j, read := range tablesOf(&reading.Records) {
			tables[j].rows.Set(reflect.AppendSlice(tables[j].rows, read.rows))
		}
	}
	for i, old := range tablesOf(&before) {
		fresh := tables[i].rows
		isReadAgain := map[[2]record.Key]bool{}
		for _, note := range fresh.Seq2() {
			origin := originOf(note)
			isReadAgain[[2]record.Key{origin.File, origin.Key}] = true
		}
		kept := reflect.MakeSlice(fresh.Type(), 0, old.rows.Len()+fresh.Len())
		for _, note := range old.rows.Seq2() {
			if origin := originOf(note); !isReplaced[origin.File] || old.keep && !isReadAgain[[2]record.Key{origin.File, origin.Key}] {
				kept = reflect.Append(kept, note)
			}
		}
		fresh.Set(reflect.AppendSlice(kept, fresh))
	}
	return merged
}

func originOf(note reflect.Value) *record.SourceLine {
	return note.FieldByName("SourceLine").Addr().Interface().(*record.SourceLine)
}

func dropGeneratedTitles(inventory *transform.Inventory) {
	inventory.Titles, inventory.Observations = nil, slices.Clone(inventory.Observations)
	for i := range inventory.Observations {
		if observation := &inventory.Observations[i]; !observation.TitleByUser {
			observation.Title = ""
		}
	}
	inventory.AgentStates = slices.Clone(inventory.AgentStates)
	for i := range inventory.AgentStates {
		state := &inventory.AgentStates[i]
		state.Entries = slices.Clone(state.Entries)
		for j := range state.Entries {
			state.Entries[j].Title = ""
		}
	}
}
