package extract

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Reader reads the files of a plan.
type Reader struct {
	// Dictionary numbers the strings of the rows. It gains the new ones.
	Dictionary *record.Dictionary
	// Known are the stored observations, with which grown files go on.
	Known []record.Observation
	// Rows takes each batch, one at a time and in no fixed order. The batch is reused afterwards.
	Rows func(*record.Rows) error
	// Progress, if set, is told the size of each file that is done. Workers call it concurrently.
	Progress func(bytes int64)
}

// Read reads in parallel, and returns one reading per file in path order. It fails only when Rows
// does or the context ends: a bad file is a problem of its reading.
func (r Reader) Read(ctx context.Context, plan *Plan) ([]record.FileResult, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	workers := min(runtime.GOMAXPROCS(0), max(len(plan.tasks), 1))
	// Spare batches let parsing go on while the store is busy.
	const spareBatches = 4
	full := make(chan *record.Rows, workers+spareBatches)
	empty := make(chan *record.Rows, workers+spareBatches)
	for range spareBatches {
		empty <- &record.Rows{}
	}
	exchange := func(rows *record.Rows) *record.Rows {
		full <- rows
		return <-empty
	}

	readings := make([]record.FileResult, len(plan.tasks))
	known := r.byFile()
	queue := plan.queue()
	options := source.Options{Titles: plan.titles, Now: plan.now, HomeDir: plan.homeDir}
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			worker := source.NewWorker(options, r.Dictionary, exchange)
			defer worker.Close()
			for index := range queue {
				task := &plan.tasks[index]
				if ctx.Err() != nil {
					return
				}
				readings[index] = task.read(ctx, worker, known[task.file.Key])
				if r.Progress != nil {
					r.Progress(task.bytes)
				}
			}
		})
	}
	go func() {
		group.Wait()
		close(full)
	}()
	for rows := range full {
		if ctx.Err() == nil {
			if err := r.Rows(rows); err != nil {
				cancel(err)
			}
		}
		rows.Clear()
		empty <- rows
	}
	r.rememberFolders(readings)
	return readings, context.Cause(ctx)
}

// rememberFolders keeps a session's folder when the header or the file that named it is lost.
func (r Reader) rememberFolders(readings []record.FileResult) {
	unplaced := map[record.Key]*record.Observation{}
	for i := range readings {
		for j := range readings[i].Observations {
			if observation := &readings[i].Observations[j]; observation.Cwd == "" {
				unplaced[observation.Key] = observation
			}
		}
	}
	for i := range r.Known {
		if observation := unplaced[r.Known[i].Key]; observation != nil {
			observation.Cwd = r.Known[i].Cwd
		}
	}
}

// byFile groups the stored observations by file.
func (r Reader) byFile() map[record.Key][]*record.Observation {
	byFile := make(map[record.Key][]*record.Observation, len(r.Known))
	for i := range r.Known {
		observation := &r.Known[i]
		byFile[observation.File] = append(byFile[observation.File], observation)
	}
	return byFile
}

// queue returns the tasks' indexes. Large files come first, so that no worker is left alone with one at
// the end. The others keep the order of their paths: related sessions are derived together, which is
// fastest when their rows lie together.
func (p *Plan) queue() <-chan int {
	const largeBytes = 16 << 20
	size := func(index int) int64 { return max(p.tasks[index].bytes, largeBytes) }
	order := make([]int, len(p.tasks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(p.tasks[a].path, p.tasks[b].path))
	})
	queue := make(chan int, len(order))
	for _, index := range order {
		queue <- index
	}
	close(queue)
	return queue
}

func (t *task) read(ctx context.Context, worker *source.Worker, known []*record.Observation) record.FileResult {
	job := source.Job{File: t.file, Format: t.recognise(worker)}
	if job.Format == nil {
		// It is remembered, so that it is not opened again until it changes.
		job.File.Format = ""
		job.File.Present = true
		job.File.Cursor = ""
		job.File.Pass++
		return record.FileResult{File: job.File}
	}
	mayGoOn := t.action == readOn || t.action == readChanged && job.Format.Lines == nil
	if mayGoOn && job.Format.Name == t.file.Format {
		for _, observation := range known {
			if observation.Pass == t.file.Pass {
				job.Earlier = append(job.Earlier, observation)
			}
		}
	}
	job.File.Format = job.Format.Name
	return worker.Read(ctx, job)
}

// recognise picks the file's format. In a client's own folder, one that shows nothing is taken for
// the last of the formats that share the folder, so that its faults are reported.
func (t *task) recognise(worker *source.Worker) *source.Format {
	fallback := t.formats[len(t.formats)-1]
	if len(t.formats) == 1 && t.root.Kind == record.Live {
		return fallback
	}
	head, err := worker.Head(t.path)
	if err != nil {
		return fallback
	}
	for _, format := range t.formats {
		if format.Recognises != nil && format.Recognises(t.path, head) {
			return format
		}
	}
	if t.root.Kind == record.Live {
		return fallback
	}
	return nil
}
