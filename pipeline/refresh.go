package pipeline

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strings"

	"astore/extract"
	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

// refresh says how to bring the store up to date.
type refresh struct {
	full bool
	// sync exchanges exports with the folder that the config file names.
	sync bool
	// imports are folders of exports to merge. One that cannot be used fails the refresh.
	imports []string
	// exportTo is a folder that an export is about to be written to. What another store left there
	// under this host's name is merged first, so that replacing it loses nothing.
	exportTo string
	// tombstones are added to the store's.
	tombstones []record.Tombstone
	// scanned is the digest of the scan that is being read.
	scanned record.Key
	// isQuestion leaves the titles setting as the last run had it, and says nothing under cron.
	isQuestion bool
	// outputs are written along with a store that changed, and afterwards if they are stale.
	outputs []*output
}

// refreshed is a store that is up to date, and what it took.
type refreshed struct {
	*snapshot
	scan *extract.Scan
	plan *extract.Plan
	// arrivals is nil unless exports were looked at.
	arrivals *load.Arrivals
	// wrote lists the files of the outputs that were written.
	wrote []string
}

// refresh reads what changed into the store. The caller closes the result.
func (a *app) refresh(lock *load.Lock, how refresh) (*refreshed, error) {
	// Listing the files and opening the store take about as long as each other.
	scans := make(chan *extract.Scan, 1)
	go func() { scans <- a.scope.Scan() }()
	before, err := openSnapshot(a.dir)
	if err != nil {
		return nil, err
	}
	result, err := a.refreshFrom(lock, before, scans, how)
	if err == nil {
		err = a.writeStaleOutputs(lock, result, how.outputs)
	}
	if err == nil && how.sync {
		err = a.finishSync(lock, result)
	}
	if err != nil {
		before.close()
		return nil, err
	}
	return result, nil
}

func (a *app) refreshFrom(lock *load.Lock, before *snapshot, scans <-chan *extract.Scan, how refresh) (*refreshed, error) {
	known, intake, err := readKnown(before)
	if err != nil {
		return nil, err
	}
	result, info := &refreshed{snapshot: before, scan: <-scans}, a.nextInfo(before.info, how)
	if result.arrivals, err = a.survey(info, intake.Excluding(a.exclusions()), how); err != nil {
		return nil, err
	}
	how.tombstones = slices.Concat(how.tombstones, result.arrivals.Tombstones())
	how.scanned = result.scan.Digest(info.Titles)
	// A file written since the last run spares reading the stored files only to learn that one changed.
	isSurelyStale := how.full || how.scanned != info.Scanned && info.Scanned != 0 && result.scan.HasFileNewerThan(info.UpdatedAt)
	if before.isReadable() && !isSurelyStale && info == before.info && intake.Exclusions == a.exclusions() &&
		len(how.tombstones) == 0 && !result.arrivals.Changes(known.Problems) {
		if result.plan = new(extract.Plan); how.scanned != info.Scanned {
			if err := before.store.ReadInventory(&known, &known.Files); err != nil {
				return nil, err
			}
			result.plan = result.scan.Plan(known.Files, info.Titles, false)
		}
		if result.plan.IsEmpty() && slices.Equal(result.scan.Problems, scanProblems(known.Problems)) &&
			reflect.DeepEqual(a.scope.Inspect(known.Contexts, nil, known.Machine), known.Machine) {
			return result, nil
		}
	}
	result.snapshot, result.wrote, err = a.rebuild(lock, before, how, func(update *load.Update, inventory *transform.Inventory, info load.Info) error {
		// What other exclusions kept out may be in any file.
		areOther, err := update.SetExclusions(inventory, a.exclusions())
		if err != nil {
			return err
		}
		if err := update.Import(inventory, result.arrivals); err != nil {
			return err
		}
		result.plan = result.scan.Plan(inventory.Files, info.Titles, how.full || areOther)
		return a.readPlan(update, inventory, result, info, how)
	})
	return result, err
}

// readKnown gives as much of a store as shows whether it is up to date.
func readKnown(from *snapshot) (known transform.Inventory, intake load.Intake, err error) {
	if !from.isReadable() {
		return known, intake, nil
	}
	if known.Machine, err = from.store.ReadMachine(); err != nil {
		return known, intake, err
	}
	if intake, err = from.store.ReadIntake(); err != nil {
		return known, intake, err
	}
	err = from.store.ReadInventory(&known, &known.Contexts, &known.Problems)
	return known, intake, err
}

// exclusions stands for the excluded folders, in any order. It is 0 without any.
func (a *app) exclusions() (key record.Key) {
	for _, folder := range slices.Sorted(slices.Values(a.scope.Exclude)) {
		key = key.WithString(folder)
	}
	return key
}

// nextInfo applies the settings that the stored ledger depends on.
func (a *app) nextInfo(info load.Info, how refresh) load.Info {
	if info.Host = cmp.Or(a.hostName, info.Host); info.Host == "" {
		name, _ := os.Hostname()
		name, _, _ = strings.Cut(name, ".")
		info.Host = cmp.Or(strings.ToLower(name), "localhost")
	}
	if a.titles != nil {
		info.Titles = *a.titles
	} else if !how.isQuestion {
		info.Titles = false
	}
	info.DerivedBy = programStamp()
	return info
}

func scanProblems(problems []record.Problem) []record.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p record.Problem) bool { return p.File != 0 })
}

// readPlan runs extract, and hands what it finds to load.
func (a *app) readPlan(update *load.Update, inventory *transform.Inventory, result *refreshed, info load.Info, how refresh) error {
	var dictionary record.Dictionary
	dictionary.Contexts.Restore(inventory.Contexts)
	dictionary.Kinds.Restore(inventory.Kinds)
	advance, finish := a.startProgress(result.plan, how.isQuestion)
	reader := extract.Reader{Dictionary: &dictionary, Known: inventory.Observations, Rows: update.AddRows, Progress: advance}
	readings, err := reader.Read(a.ctx, result.plan)
	if finish(); err != nil {
		return err
	}
	err = update.Record(inventory, load.Changes{
		Readings: readings, Gone: result.plan.Gone, ScanProblems: result.scan.Problems, Dictionary: &dictionary, Titles: info.Titles,
	})
	if err != nil {
		return err
	}
	inventory.Machine = a.scope.Inspect(inventory.Contexts, &inventory.SidecarRecords, inventory.Machine)
	a.followAgents(inventory)
	return update.MoveRows(transform.FollowMigrations(inventory))
}
