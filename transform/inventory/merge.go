package inventory

import (
	"math"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

// restoredSuffix is added to the path of a sidecar that only an export still had. Under its own
// path the next run would find it gone, and drop what it said.
const restoredSuffix = ".restored"

// Export is the inventory of one host's export.
type Export struct {
	Inventory ledger.Inventory
	// Host is the name of the machine that wrote it.
	Host string
	// StoredHost is that machine as this store's files record it: empty if it is this one.
	StoredHost string
	// IsLater means that where both know a file, the export's account stands and not the store's.
	IsLater bool
	// IsMissingSidecar reports whether a path lies beside this store, and has no file.
	IsMissingSidecar func(path string) bool
}

// ObservationMatch says how the rows of one observation are merged.
type ObservationMatch struct {
	Key record.Key `db:"own_key"`
	// ExportedKey is the key that the export's rows carry, or 0 if only the store has the observation.
	ExportedKey record.Key `db:"exported_key"`
	// PassLimit is the highest pass that a row may keep if only the earlier side has it. It is below the
	// file's own pass, so that the row is absent.
	PassLimit int32 `db:"pass_limit"`
}

// Merge takes an export into an inventory, and returns how to merge their rows. Nothing that either
// has is lost: where both know a file, the later account of it stands, and the history that only the
// earlier one has stays as absent. Tombstones are left to package forget.
func Merge(stored *ledger.Inventory, export *Export) []ObservationMatch {
	exportedKeys := export.rekey()
	export.dropStaleCursors(stored)
	earlier := &export.Inventory
	later := stored
	if export.IsLater {
		earlier, later = later, earlier
	}
	laterPasses := make(map[record.Key]int32, len(later.Files))
	for i := range later.Files {
		laterPasses[later.Files[i].Key] = later.Files[i].Pass
	}
	matches := export.match(stored, exportedKeys, laterPasses)

	for i := range earlier.Observations {
		observation := &earlier.Observations[i]
		if pass, found := laterPasses[observation.File]; found {
			observation.Pass = min(observation.Pass, pass-1)
		}
	}
	isKnownLater := func(file record.Key) bool {
		_, found := laterPasses[file]
		return found
	}
	for _, t := range tablesOf(OfHost, OfFile) {
		t.In(stored).Set(t.supersede(t.In(earlier), t.In(later), isKnownLater))
	}
	stored.AgentHistory = stored.Adopt(export.Inventory.AgentHistory, export.StoredHost)
	return matches
}

// dropStaleCursors has a file read from its start if the export saw it in another state. Reading on
// would add a second time the rows that the export brings.
func (e *Export) dropStaleCursors(stored *ledger.Inventory) {
	exported := e.Inventory.FilesByKey()
	for i := range stored.Files {
		file := &stored.Files[i]
		if other := exported[file.Key]; other != nil && other.Stamp != file.Stamp {
			file.Cursor = ""
		}
	}
}

func (e *Export) match(
	stored *ledger.Inventory, exportedKeys map[record.Key]record.Key, laterPasses map[record.Key]int32,
) []ObservationMatch {
	var matches []ObservationMatch
	for i := range e.Inventory.Observations {
		observation := &e.Inventory.Observations[i]
		match := ObservationMatch{Key: observation.Key, ExportedKey: exportedKeys[observation.Key], PassLimit: math.MaxInt32}
		if pass, found := laterPasses[observation.File]; found {
			match.PassLimit = pass - 1
		}
		matches = append(matches, match)
	}
	for i := range stored.Observations {
		observation := &stored.Observations[i]
		if pass, found := laterPasses[observation.File]; found && e.IsLater && exportedKeys[observation.Key] == 0 {
			matches = append(matches, ObservationMatch{Key: observation.Key, PassLimit: pass - 1})
		}
	}
	return matches
}

// rekey gives the export's records the host and the keys that they have in this store. Keys hash the
// host, and the machine that exported them had none for itself. It returns each observation's exported
// key by its new one.
func (e *Export) rekey() map[record.Key]record.Key {
	fileKeys := e.rekeyFiles()
	exportedKeys := map[record.Key]record.Key{}
	for i := range e.Inventory.Observations {
		observation := &e.Inventory.Observations[i]
		exported := observation.Key
		file := fileKeys[observation.File]
		if exported == observationKey(observation.File, observation) {
			observation.Key = observationKey(file, observation)
		} else if file != observation.File {
			// Its ids were forgotten, so any key will do that no other host's has.
			observation.Key = file.WithInt(int64(exported))
		}
		exportedKeys[observation.Key] = exported
	}
	for _, t := range tablesOf(OfHost, OfFile) {
		owner := t.column(t.OwnerColumn())
		for _, row := range t.In(&e.Inventory).Seq2() {
			if t.Scope == OfHost {
				owner(row).SetString(e.StoredHost)
			} else {
				owner(row).SetInt(int64(fileKeys[record.Key(owner(row).Int())]))
			}
		}
	}
	return exportedKeys
}

// rekeyFiles returns each file's new key by its exported one.
func (e *Export) rekeyFiles() map[record.Key]record.Key {
	keys := map[record.Key]record.Key{}
	isOwn := e.StoredHost == ""
	for i := range e.Inventory.Files {
		file := &e.Inventory.Files[i]
		exported := file.Key
		isKeyedByPath := exported == record.FileKey("", file.Path) || exported == record.FileKey(e.Host, file.Path)
		if isOwn && file.Present && !strings.HasSuffix(file.Path, restoredSuffix) && e.IsMissingSidecar(file.Path) {
			file.Path += restoredSuffix
		}
		if isKeyedByPath || !isOwn {
			file.Key = record.FileKey(e.StoredHost, file.Path)
		}
		keys[exported] = file.Key
	}
	return keys
}

// observationKey is the key that extract gives a session in a file.
func observationKey(file record.Key, observation *record.Observation) record.Key {
	return file.WithString(observation.ProviderID).WithString(observation.AgentID)
}

// importProblems takes the place of a file's key in the problems that the last import found.
var importProblems = record.NewKey("import")

// WithImportProblems returns the problems with those of a new import in place of the last one's.
func WithImportProblems(stored, found []record.Problem) []record.Problem {
	problems := slices.DeleteFunc(slices.Clone(stored), func(p record.Problem) bool { return p.File == importProblems })
	for _, problem := range found {
		problem.File = importProblems
		problems = append(problems, problem)
	}
	return problems
}

// HasImportProblems reports whether the last import found just these problems.
func HasImportProblems(stored, found []record.Problem) bool {
	last := slices.DeleteFunc(slices.Clone(stored), func(p record.Problem) bool { return p.File != importProblems })
	return slices.Equal(last, WithImportProblems(nil, found))
}
