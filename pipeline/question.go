package pipeline

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"astore/load"
	"astore/reports"
)

// question has the flags that all questions share.
type question struct {
	display
	noRefresh bool
}

func newQuestion(flags *pflag.FlagSet) *question {
	q := &question{}
	q.declare(flags)
	flags.BoolVar(&q.noRefresh, "no-refresh", false, "answer from the store as it is, without reading files first")
	return q
}

// answer brings the store up to date, asks it, and shows the answer.
func (q *question) answer(a *app, ask func(*snapshot) (reports.Answer, error)) error {
	if err := q.check(); err != nil {
		return err
	}
	current, err := a.current(q.noRefresh)
	if err != nil {
		return err
	}
	defer current.close()
	answer, err := ask(current)
	if err != nil {
		return err
	}
	return q.show(a, answer)
}

// current gives the store to answer from. It does not wait for a run if there is a store to read.
func (a *app) current(noRefresh bool) (*snapshot, error) {
	if noRefresh {
		return a.lastStore()
	}
	lock, err := a.dir.Lock(a.ctx, false)
	if errors.Is(err, load.ErrBusy) {
		last, openErr := openSnapshot(a.dir)
		if openErr != nil {
			return nil, openErr
		}
		if last.isReadable() {
			a.warn("A run is in progress, so this answer is from the store of %s.", last.info.UpdatedAt.In(a.zone).Format(reports.MinuteLayout))
			return last, nil
		}
		last.close()
		lock, err = a.queueForLock()
	}
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	result, err := a.refresh(lock, refresh{isQuestion: true})
	if err != nil {
		return nil, err
	}
	if counts, err := result.counts(); err == nil && counts.Sessions == 0 && a.group != groupAgents {
		a.explainEmpty(result.scan)
	}
	return result.snapshot, nil
}

// lastStore opens the store as it is, but for migrating an older one.
func (a *app) lastStore() (*snapshot, error) {
	last, err := openSnapshot(a.dir)
	switch {
	case err != nil || last.isReadable():
		return last, err
	case last.store == nil:
		return nil, fmt.Errorf("there is no store in %s yet; run `astore run`, or leave out --no-refresh", a.dir)
	}
	last.close()
	lock, err := a.queueForLock()
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	if last, err = openSnapshot(a.dir); err != nil {
		return nil, err
	}
	migrated, _, err := a.rebuild(lock, last, refresh{isQuestion: true}, nil)
	return migrated, err
}
