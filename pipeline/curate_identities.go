package pipeline

import (
	"errors"
	"time"

	"astore/extract/record"
	"astore/load"
	"astore/reports"
	"astore/transform"
)

// curate appends to the sidecar of repo identities what plan finds missing from it. It holds the
// lock from the reading to the writing, so that two commands at once do not both add a line.
func (a *app) curate(isConfirmed bool, plan func(*transform.Ledger, record.Time) ([]record.RepoLine, error)) error {
	lock, err := a.queueForLock()
	if err != nil {
		return err
	}
	defer lock.Unlock()
	ledger, err := a.curatedLedger(lock, nil)
	if err != nil {
		return err
	}
	lines, err := plan(ledger, record.TimeOf(time.Now()))
	if err != nil {
		return err
	}
	if !isConfirmed {
		for _, line := range lines {
			a.warn("Would add: %s", reports.DescribeRepoLine(line))
		}
		return exitError{exitRefused, errors.New("refusing to write without --yes")}
	}
	if len(lines) == 0 {
		a.say("Nothing to add to %s", lock.Path(record.IdentityFile))
		return nil
	}
	if err := load.AppendSidecar(lock, record.IdentityFile, lines...); err != nil {
		return err
	}
	a.say("Appended %s to %s", reports.Plural(len(lines), "record"), lock.Path(record.IdentityFile))
	_, err = a.curatedLedger(lock, []*output{repoIdentitiesOutput, candidatesOutput})
	return err
}

// curatedLedger brings the store up to date, and reads what it says of projects.
func (a *app) curatedLedger(lock *load.Lock, outputs []*output) (*transform.Ledger, error) {
	result, err := a.refresh(lock, refresh{isQuestion: true, outputs: outputs})
	if err != nil {
		return nil, err
	}
	defer result.close()
	ledger, err := result.read(identityParts)
	if err != nil {
		return nil, err
	}
	// What the sidecar says is then unknown, and all of it might be added again.
	for _, problem := range ledger.Problems {
		if problem.Path == lock.Path(record.IdentityFile) && problem.Line == 0 {
			return nil, errors.New(problem.Path + ": " + problem.Message)
		}
	}
	return ledger, nil
}
