package cli

import (
	"errors"
	"time"

	"astore/extract/record"
	"astore/load/output"
	"astore/load/storedir"
	"astore/pipeline"
	"astore/reports/identities"
	"astore/reports/render"
	"astore/transform/ledger"
)

// identityPlan returns the lines that the sidecar of repo identities lacks.
type identityPlan func(l *ledger.ProjectTables, now record.Time) ([]record.RepoLine, error)

// curateIdentities appends a plan's lines to the sidecar. It holds the lock from the reading to the
// writing, so that two commands at once do not both add a line.
func curateIdentities(in *invocation, isConfirmed bool, plan identityPlan) error {
	lock, err := waitForLock(in)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	l, err := refreshIdentities(in, lock)
	if err != nil {
		return err
	}
	lines, err := plan(l, record.TimeOf(time.Now()))
	if err != nil {
		return err
	}
	if !isConfirmed {
		for _, line := range lines {
			in.warn("Would add: %s", identities.DescribeLine(line))
		}
		return withExitCode(ExitRefused, errors.New("refusing to write without --yes"))
	}
	if len(lines) == 0 {
		in.say("Nothing to add to %s", lock.Path(record.IdentityFile))
		return nil
	}
	if err := storedir.AppendSidecar(lock, record.IdentityFile, lines...); err != nil {
		return err
	}
	in.say("Appended %s to %s", render.Plural(len(lines), "record"), lock.Path(record.IdentityFile))
	_, err = refreshIdentities(in, lock, pipeline.IdentitiesOutput, pipeline.CandidatesOutput)
	return err
}

// refreshIdentities brings the store up to date, and reads what it says of projects.
func refreshIdentities(in *invocation, lock *storedir.Lock, outputs ...*output.Output) (*ledger.ProjectTables, error) {
	result, err := refresh(in, lock, pipeline.Options{Outputs: outputs})
	if err != nil {
		return nil, err
	}
	defer result.Close()
	l, err := pipeline.Read[ledger.ProjectTables](result.Snapshot)
	if err != nil {
		return nil, err
	}
	// If the sidecar cannot be read, all that it says might be added again.
	for _, problem := range l.Problems {
		if problem.Path == lock.Path(record.IdentityFile) && problem.Line == 0 {
			return nil, errors.New(problem.Path + ": " + problem.Message)
		}
	}
	return l, nil
}
