package pipeline

import (
	"path/filepath"
	"time"

	"astore/load"
	"astore/reports/lineage"
)

// inquiry makes a report from the store, whose ledger the edition has.
type inquiry func(*load.Edition, *load.Store) (lineage.Report, error)

// inquire brings the store up to date, writes a report's files, and shows it. Unlike a plain
// question it waits for a run, since it writes.
func (q *question) inquire(a *app, ask inquiry) error {
	if err := q.check(); err != nil {
		return err
	}
	if q.noRefresh {
		last, err := a.lastStore()
		if err != nil {
			return err
		}
		last.close()
	}
	report, wrote, err := a.writeReport(ask, q.noRefresh)
	if err != nil {
		return err
	}
	if err := q.show(a, report); err != nil {
		return err
	}
	tell := a.say
	if !q.isTable() {
		tell = a.warn
	}
	for _, path := range wrote {
		tell("Wrote %s", path)
	}
	return nil
}

func (a *app) writeReport(ask inquiry, noRefresh bool) (report lineage.Report, wrote []string, err error) {
	lock, err := a.queueForLock()
	if err != nil {
		return nil, nil, err
	}
	defer lock.Unlock()
	if !noRefresh {
		result, err := a.refresh(lock, refresh{isQuestion: true})
		if err != nil {
			return nil, nil, err
		}
		result.close()
	}
	current, err := openSnapshot(a.dir)
	if err != nil {
		return nil, nil, err
	}
	defer current.close()
	ledger, err := current.read(nil)
	if err != nil {
		return nil, nil, err
	}
	edition, batch := a.newEdition(ledger, time.Now()), lock.NewBatch()
	defer batch.Discard()
	if report, err = ask(edition, current.store); err != nil {
		return nil, nil, err
	}
	err = report.Write(edition, func(path string, content load.Content) error {
		if !filepath.IsAbs(path) {
			path = lock.Path(path)
		}
		wrote = append(wrote, path)
		return batch.Add(path, content)
	})
	if err != nil {
		return nil, nil, err
	}
	return report, wrote, batch.Commit()
}
