package source

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/klauspost/compress/zstd"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/record"
)

// Worker reads one file after another, and keeps its buffers between them.
type Worker struct {
	options    Options
	dictionary *record.Dictionary
	// exchange takes a full batch and gives an empty one.
	exchange func(*record.Rows) *record.Rows
	rows     *record.Rows

	kinds    map[string]record.KindID
	contexts map[record.Context]record.ContextID
	lines    jsonl.Reader
	scanner  jscan.Scanner
	zstd     *zstd.Decoder
	latest   record.Time
	unlisted int
}

// Job is one file to read.
type Job struct {
	// File has the new stamp, and the pass and cursor of the last reading.
	File   record.File
	Format *Format
	// Earlier are the observations of the last reading. It is empty if all must be read again.
	Earlier []*record.Observation
}

// NewWorker makes a worker that hands its rows to exchange, which returns the next batch to fill.
func NewWorker(options Options, dictionary *record.Dictionary, exchange func(*record.Rows) *record.Rows) *Worker {
	return &Worker{
		options: options, dictionary: dictionary, exchange: exchange, rows: &record.Rows{},
		kinds: map[string]record.KindID{}, contexts: map[record.Context]record.ContextID{},
		latest: latestBelievable(options.Now),
	}
}

// Flush hands on the rows that were gathered.
func (w *Worker) Flush() {
	if w.rows.Len() > 0 {
		w.rows = w.exchange(w.rows)
	}
}

// Close hands on the last rows and frees the decoder.
func (w *Worker) Close() {
	w.Flush()
	if w.zstd != nil {
		w.zstd.Close()
	}
}

// Read reads a file. Whatever goes wrong becomes a problem of the reading.
func (w *Worker) Read(ctx context.Context, job Job) record.FileResult {
	if len(job.Earlier) > 0 && job.Format.Lines != nil {
		if reading, ok := w.read(ctx, job, true); ok {
			return reading
		}
	}
	reading, _ := w.read(ctx, job, false)
	return reading
}

func (w *Worker) read(ctx context.Context, job Job, continued bool) (record.FileResult, bool) {
	reading := record.FileResult{File: job.File, Continued: continued}
	reading.File.Present = true
	reading.File.Unreadable = false
	if !continued {
		reading.File.Pass++
	}
	sink := &Sink{Path: job.File.Path, Records: &reading.Records, worker: w, format: job.Format, result: &reading}
	w.unlisted = 0
	var err error
	if job.Format.Lines != nil {
		err = readLines(ctx, sink, job.Earlier)
	} else {
		err = readWhole(sink, job)
	}
	if sink.rereading {
		return reading, false
	}
	sink.EndSession()
	if err == nil {
		return reading, true
	}
	reading.File.Cursor = ""
	if sink.last.Observation == 0 {
		// Nothing was learnt, so what the store has from this file still stands.
		reading.Failed = true
		reading.File.Pass = job.File.Pass
		reading.Records = record.SidecarRecords{}
		reading.Unchanged = nil
	}
	if reading.Failed && errors.Is(err, fs.ErrNotExist) {
		reading.File.Present = false // It was deleted since the scan, which is no problem.
		return reading, true
	}
	reading.File.Unreadable = FaultOf(err).Code == CodeUnreadable
	sink.Report(job.File.Path, err)
	return reading, true
}

var earliestBelievable = record.TimeOf(time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC))

func latestBelievable(now time.Time) record.Time { return record.TimeOf(now.AddDate(1, 0, 0)) }

func (w *Worker) isBelievable(t record.Time) bool { return t >= earliestBelievable && t <= w.latest }

func (w *Worker) contextID(context record.Context) record.ContextID {
	id, known := w.contexts[context]
	if !known {
		id = record.ContextID(w.dictionary.Contexts.Number(context))
		w.contexts[context] = id
	}
	return id
}

func (w *Worker) kindID(kind, subtype, role []byte) record.KindID {
	key := make([]byte, 0, 3*record.MaxLabel+6)
	for _, part := range [...][]byte{kind, subtype, role} {
		key = append(append(key, part[:min(len(part), record.MaxLabel+1)]...), 0)
	}
	id, known := w.kinds[string(key)]
	if !known {
		id = record.KindID(w.dictionary.Kinds.Number(record.Kind{
			Type:    record.Label(string(kind)),
			Subtype: record.Label(string(subtype)),
			Role:    record.Label(string(role)),
		}))
		w.kinds[string(key)] = id
	}
	return id
}
