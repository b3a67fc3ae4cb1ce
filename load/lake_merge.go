package load

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"astore/extract/record"
	"astore/transform"
)

// restoredSuffix is added to the path of a sidecar that only an export still had. Under its own
// path the next run would find it gone, and drop what it said.
const restoredSuffix = ".restored"

// Import merges exports into the update and its inventory, which must have been read whole.
// Nothing that the store has is lost: where both have a file, the later account of it stands, and
// the rows that only the other has become absent.
func (u *Update) Import(inventory *transform.Inventory, arrivals *Arrivals) error {
	if !arrivals.Changes(inventory.Problems) {
		return nil
	}
	intake, err := u.ReadIntake()
	if err != nil {
		return u.failure(err)
	}
	var dictionary record.Dictionary
	dictionary.Contexts.Restore(inventory.Contexts)
	dictionary.Kinds.Restore(inventory.Kinds)
	if err := u.conn.Exec("SET memory_limit = '" + bulkMemoryLimit + "'"); err != nil {
		return u.failure(err)
	}
	for _, arrival := range arrivals.New {
		known := intake.of(arrival.storedHost)
		// What this machine reads itself is never older than an export of it.
		m := merge{Arrival: arrival, update: u, dictionary: &dictionary, isLater: arrival.storedHost != "" && arrival.manifest.ExportedAt >= known.ExportedAt}
		m.rekey(u.lock.Dir)
		if err := m.mergeRows(m.passLimits(inventory), known.Parts); err != nil {
			return u.failure(err)
		}
		m.mergeInventory(inventory)
		known.add(arrival, m.isLater)
	}
	inventory.Contexts, inventory.Kinds = dictionary.Contexts.Values(), dictionary.Kinds.Values()
	inventory.Problems = append(slices.DeleteFunc(slices.Clone(inventory.Problems), func(p record.Problem) bool { return p.File == importProblems }),
		arrivals.Problems...)
	return u.saveIntake(intake)
}

func (i *Imported) add(arrival *Arrival, isLater bool) {
	const remembered = 8
	i.Manifests = append(i.Manifests[max(len(i.Manifests)+1-remembered, 0):], arrival.manifest.checksum)
	if !slices.Contains(i.Folders, arrival.dir) {
		i.Folders = append(i.Folders, arrival.dir)
	}
	if isLater {
		i.ExportedAt, i.Parts = arrival.manifest.ExportedAt, nil
		for _, p := range arrival.manifest.Parts {
			if slices.ContainsFunc(travellingRows, func(t rowTable) bool { return t.exported == p.Table }) {
				i.Parts = append(i.Parts, filepath.Base(p.Path))
			}
		}
	}
}

// merge is one export on its way into the store.
type merge struct {
	*Arrival
	update     *Update
	dictionary *record.Dictionary
	// isLater means that the export's account of a file stands, and not the store's.
	isLater bool
	// exportedKeys has the key that the export's rows carry, for each observation.
	exportedKeys map[record.Key]record.Key
}

// rekey gives the export's records the host and the keys that they have in this store. Keys hash
// the host, and the machine that exported them had none for itself.
func (m *merge) rekey(storeDir Dir) {
	files, observations := map[record.Key]record.Key{}, map[record.Key]record.Key{}
	for i := range m.inventory.Files {
		file := &m.inventory.Files[i]
		isOfPath := file.Key == record.FileKey("", file.Path) || file.Key == record.FileKey(m.host, file.Path)
		if m.storedHost == "" && file.Present && filepath.Dir(file.Path) == string(storeDir) && filepath.Ext(file.Path) != restoredSuffix {
			if _, err := os.Stat(file.Path); err != nil {
				file.Path += restoredSuffix
			}
		}
		key := file.Key
		if isOfPath || m.storedHost != "" {
			key = record.FileKey(m.storedHost, file.Path)
		}
		files[file.Key], file.Key = key, key
	}
	m.exportedKeys = map[record.Key]record.Key{}
	for i := range m.inventory.Observations {
		seen := &m.inventory.Observations[i]
		key := seen.Key
		if file := files[seen.File]; key == seen.File.WithString(seen.ProviderID).WithString(seen.AgentID) {
			key = file.WithString(seen.ProviderID).WithString(seen.AgentID)
		} else if file != seen.File {
			key = file.WithInt(int64(key))
		}
		m.exportedKeys[key], observations[seen.Key], seen.Key = seen.Key, key, key
	}
	for _, t := range travellingTables(&m.inventory) {
		file, observation, host := t.column(fileColumn), t.column(observationColumn), t.column(hostColumn)
		for _, row := range t.rows.Seq2() {
			if file != nil {
				row.FieldByIndex(file).SetInt(int64(files[keyAt(row, file)]))
			}
			if observation != nil {
				row.FieldByIndex(observation).SetInt(int64(observations[keyAt(row, observation)]))
			}
			if host != nil {
				row.FieldByIndex(host).SetString(m.storedHost)
			}
		}
	}
}

// sides orders the store's inventory and the export's.
func (m *merge) sides(stored *transform.Inventory) (earlier, later *transform.Inventory) {
	if m.isLater {
		return stored, &m.inventory
	}
	return &m.inventory, stored
}

func passesOf(files []record.File) map[record.Key]int32 {
	passes := make(map[record.Key]int32, len(files))
	for i := range files {
		passes[files[i].Key] = files[i].Pass
	}
	return passes
}

// passLimit is the highest pass that an observation's rows from the earlier side may keep: below
// the file's own, so that they are absent.
type passLimit struct {
	Key record.Key `db:"own_key"`
	// ExportedKey is 0 for an observation that only the store has.
	ExportedKey record.Key `db:"exported_key"`
	Limit       int32      `db:"pass_limit"`
}

func (m *merge) passLimits(stored *transform.Inventory) (limits []passLimit) {
	_, later := m.sides(stored)
	passes := passesOf(later.Files)
	for i := range m.inventory.Observations {
		seen := &m.inventory.Observations[i]
		limit := passLimit{seen.Key, m.exportedKeys[seen.Key], math.MaxInt32}
		if pass, found := passes[seen.File]; found {
			limit.Limit = pass - 1
		}
		limits = append(limits, limit)
	}
	for i := range stored.Observations {
		seen := &stored.Observations[i]
		if pass, found := passes[seen.File]; found && m.isLater && m.exportedKeys[seen.Key] == 0 {
			limits = append(limits, passLimit{Key: seen.Key, Limit: pass - 1})
		}
	}
	return limits
}

// mergeInventory keeps all of the later side, and of the earlier what the later does not speak of.
func (m *merge) mergeInventory(stored *transform.Inventory) {
	merged := *stored
	earlier, later := m.sides(stored)
	passes, earlierTables, laterTables := passesOf(later.Files), travellingTables(earlier), travellingTables(later)
	for i, t := range travellingTables(&merged) {
		old, fresh := earlierTables[i].rows, laterTables[i].rows
		if t.is(&merged.Tombstones) || old.Len()+fresh.Len() == 0 {
			continue // Tombstones come in through the sidecar.
		}
		identity, file := identityColumns(t), t.column(fileColumn)
		isHistory := t.keep || file == nil || t.is(&merged.Observations)
		isSuperseded := make(map[[2]any]bool, fresh.Len())
		for _, row := range fresh.Seq2() {
			if isHistory {
				isSuperseded[identity(row)] = true
			}
		}
		t.rows.Set(old)
		t.filter(func(row reflect.Value) bool {
			if isHistory {
				return !isSuperseded[identity(row)]
			}
			_, isRetold := passes[keyAt(row, file)]
			return !isRetold
		})
		if t.is(&merged.Observations) {
			for j := range merged.Observations {
				if pass, found := passes[merged.Observations[j].File]; found {
					merged.Observations[j].Pass = min(merged.Observations[j].Pass, pass-1)
				}
			}
		}
		t.rows.Set(reflect.AppendSlice(t.rows, fresh))
	}
	merged.AgentHistory = stored.Adopt(m.inventory.AgentHistory, m.storedHost)
	*stored = merged
}

// identityColumns tells a table's rows apart: by their file or host, and their key or else their
// first other column.
func identityColumns(t table) func(row reflect.Value) [2]any {
	owner, key := t.column(fileColumn), t.column("key")
	if owner == nil {
		owner = t.column(hostColumn)
	}
	if key == nil {
		first := columnsOf(t.rows.Type().Elem(), hostColumn, fileColumn)[0]
		key = t.column(first[1 : len(first)-1])
	}
	return func(row reflect.Value) [2]any {
		return [2]any{row.FieldByIndex(owner).Interface(), row.FieldByIndex(key).Interface()}
	}
}
