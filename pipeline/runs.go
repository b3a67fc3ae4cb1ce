package pipeline

import (
	"context"
	"os"
	"strings"
	"time"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/storedir"
)

// RunRecord is the record of a whole run, which is what gets scheduled, while that is under way.
type RunRecord struct {
	lock *storedir.Lock
	run  storedir.Run
}

// StartRun records that a run has begun. A record that cannot be written does not stop the run.
func StartRun(lock *storedir.Lock) *RunRecord {
	run := storedir.Run{StartedAt: record.TimeOf(time.Now()), Process: os.Getpid(), Outcome: storedir.Started}
	_ = lock.RecordRun(run) // Recording the end reports the same fault.
	return &RunRecord{lock: lock, run: run}
}

// Succeed records the end of a run that did its work.
func (r *RunRecord) Succeed(filesRead int, problems int64) error {
	r.run.FilesRead = filesRead
	r.run.Problems = problems
	return r.finish(storedir.Succeeded)
}

// Fail records the end of a run that failed, or was interrupted.
func (r *RunRecord) Fail(ctx context.Context, failure error) {
	reason, _, _ := strings.Cut(failure.Error(), "\n")
	if ctx.Err() != nil {
		reason = "interrupted"
	}
	r.run.Error = encode.Nullable(reason)
	_ = r.finish(storedir.Failed) // The run's own failure is the one to report.
}

func (r *RunRecord) finish(outcome storedir.Outcome) error {
	r.run.Outcome = outcome
	r.run.FinishedAt = record.TimeOf(time.Now())
	return r.lock.RecordRun(r.run)
}
