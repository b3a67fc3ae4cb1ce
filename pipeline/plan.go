package pipeline

import (
	"reflect"
	"sync"

	"astore/extract"
	"astore/extract/record"
	"astore/load/parquet"
	"astore/load/store"
	"astore/load/storedir"
	"astore/transform"
	"astore/transform/ledger"
)

// planned is what a refresh has to do.
type planned struct {
	staleness staleness
	// before is the store as it was found. Once the update has begun, only its Info is left.
	before *Snapshot
	// update is the next store, in the current schema. It is nil if the store is up to date.
	update *store.Update
	// info describes the next store.
	info store.Info
	scan *extract.Scan
	// scanDigest is 0 if there was no scan.
	scanDigest record.Key
	imports    *parquet.Pending
	// tombstones are the ones that were asked for, and those of one's own hosts.
	tombstones []record.Tombstone
}

// plan lists the files and the exports, compares them with the store, and begins an update if it is
// stale. An outdated store is migrated first, so that the comparison sees all that it knows.
func plan(j job) (_ *planned, err error) {
	// Listing the files and opening the store take about as long as each other.
	scans := make(chan *extract.Scan, 1)
	go func() { scans <- j.settings.Scope.Scan() }()
	before, err := Open(j.lock.Dir)
	if err != nil {
		return nil, err
	}
	p := &planned{before: before, info: nextInfo(before.Info, j)}
	defer func() {
		if err != nil {
			p.abandon()
		}
	}()
	if err := guardLostHistory(j, before.Info); err != nil {
		return nil, err
	}
	current := before.store
	if !before.IsReadable() {
		if err := p.begin(j.lock); err != nil {
			return nil, err
		}
		current = &p.update.Store
	}
	p.scan = <-scans
	if err := p.compare(j, current); err != nil {
		return nil, err
	}
	if p.staleness != upToDate && p.update == nil {
		return p, p.begin(j.lock)
	}
	return p, nil
}

var preparingHeap sync.Once

// begin starts the next store, as a migrated copy of the present one.
func (p *planned) begin(lock *storedir.Lock) (err error) {
	if !p.before.IsReadable() {
		preparingHeap.Do(prepareHeap) // A small update would only pay for it.
	}
	p.update, err = store.Begin(lock, p.before.store)
	p.before.store = nil // The update has taken it over.
	if err != nil {
		return err
	}
	return p.update.NoteExports()
}

func (p *planned) abandon() {
	p.before.Close()
	if p.update != nil {
		p.update.Close()
	}
}

// compare finds the exports to import, and whether the store is stale.
func (p *planned) compare(j job, current *store.Store) error {
	state, err := current.ReadImportState()
	if err != nil {
		return err
	}
	scope := j.settings.Scope
	state = state.WithExports(j.lock.Exports(), p.before.Info.Revision)
	p.imports, err = findImports(j, p.info.Host, state.Excluding(scope.ExclusionsHash()))
	if err != nil {
		return err
	}
	p.tombstones, err = tombstonesToAdd(j, current, p.imports)
	if err != nil {
		return err
	}
	p.scanDigest = p.scan.Digest(p.info.Titles)

	var known ledger.Inventory
	if err := current.ReadInventory(&known, &known.Contexts, &known.Problems); err != nil {
		return err
	}
	p.staleness, err = findStaleness(comparison{
		stored:           p.before.Info,
		wanted:           p.info,
		isMigrated:       p.update != nil,
		isFull:           j.Full,
		storedExclusions: state.Exclusions,
		wantedExclusions: scope.ExclusionsHash(),
		hasTombstones:    len(p.tombstones)+len(j.Declined) > 0,
		importsDiffer:    p.imports.Changes(known.Problems),
		problemsDiffer:   !p.scan.HasSameProblems(known.Problems),
		scanDigest:       p.scanDigest,
		hasFileNewerThan: p.scan.HasFileNewerThan,
		filesDiffer: func() (bool, error) {
			err := current.ReadInventory(&known, &known.Files)
			return !p.scan.Plan(known.Files, p.info.Titles, false).IsEmpty(), err
		},
		machineDiffers: func() (bool, error) {
			machine, err := current.ReadMachine()
			return !reflect.DeepEqual(scope.Inspect(known.Contexts, nil, machine, p.before.Info.UpdatedAt), machine), err
		},
	})
	return err
}

// nextInfo applies the settings that the stored ledger depends on.
func nextInfo(info store.Info, j job) store.Info {
	if j.Rename {
		info.Host = j.settings.HostName(info.Host)
	} else if info.Host == "" {
		info.Host = j.settings.DefaultHostName()
	}
	if j.settings.Titles != nil {
		info.Titles = *j.settings.Titles
	} else if j.ResetTitles {
		info.Titles = false
	}
	if !j.KeepViews || info.IdleMs == 0 {
		// The stored intervals do not tell shorter gaps apart.
		info.IdleMs = max(j.settings.Idle, transform.DefaultGrain).Milliseconds()
		info.Prices = j.settings.Prices().Digest
	}
	info.DerivedBy = programHash()
	return info
}
