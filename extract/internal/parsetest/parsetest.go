// Package parsetest runs one format over files in a test, and returns the records that it made.
package parsetest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Result is one reading of one file.
type Result struct {
	record.FileResult
	record.Rows

	// Home is the folder that stands in for the user's home.
	Home       string
	format     *source.Format
	dictionary *record.Dictionary
}

// Read writes text to a slash path below a new home, and reads it.
func Read(t testing.TB, format *source.Format, name, text string) *Result {
	t.Helper()
	home := t.TempDir()
	Write(t, home, name, text)
	return ReadFile(t, format, home, name)
}

// Write makes a file at a slash path below home.
func Write(t testing.TB, home, name, text string) {
	t.Helper()
	path := filepath.Join(home, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// ReadFile reads the file at a slash path below home.
func ReadFile(t testing.TB, format *source.Format, home, name string) *Result {
	t.Helper()
	path := filepath.Join(home, filepath.FromSlash(name))
	unread := Result{Home: home, format: format, dictionary: &record.Dictionary{}}
	unread.File = record.File{Key: record.FileKey("", path), Path: path, Root: home, RootKind: record.Live}
	return unread.Again(t)
}

// Again reads the file as the next run would after a change, and returns only what that run brings.
func (r *Result) Again(t testing.TB) *Result {
	t.Helper()
	next := &Result{Home: r.Home, format: r.format, dictionary: r.dictionary}
	options := source.Options{Now: time.Now(), HomeDir: r.Home}
	worker := source.NewWorker(options, r.dictionary, func(rows *record.Rows) *record.Rows {
		next.Events = append(next.Events, rows.Events...)
		next.Usage = append(next.Usage, rows.Usage...)
		next.Tools = append(next.Tools, rows.Tools...)
		next.Details = append(next.Details, rows.Details...)
		return &record.Rows{}
	})
	job := source.Job{File: r.File, Format: r.format}
	for i := range r.Observations {
		job.Earlier = append(job.Earlier, &r.Observations[i])
	}
	for _, key := range r.Unchanged {
		job.Earlier = append(job.Earlier, &record.Observation{Key: key})
	}
	next.FileResult = worker.Read(t.Context(), job)
	worker.Close()
	return next
}

// Context returns the folder, model and attributes that a record refers to.
func (r *Result) Context(id record.ContextID) record.Context {
	return r.dictionary.Contexts.Values()[id]
}

// Kind returns the type of an event, or the name and server of a tool call.
func (r *Result) Kind(id record.KindID) record.Kind { return r.dictionary.Kinds.Values()[id] }

// Codes lists the codes of the problems, in order.
func (r *Result) Codes() []string {
	var codes []string
	for _, problem := range r.Problems {
		codes = append(codes, problem.Code)
	}
	return codes
}

// Total sums the largest usage record of each key in some readings, as the ledger does.
func Total(results ...*Result) record.Tokens {
	largest := map[record.Key]record.UsageAmounts{}
	for _, result := range results {
		for _, usage := range result.Usage {
			largest[usage.Key] = record.LargerUsage(largest[usage.Key], usage.UsageAmounts)
		}
	}
	var total record.Tokens
	for _, amounts := range largest {
		total.Add(amounts.Tokens)
	}
	return total
}

// Call is a tool call with its result.
type Call struct {
	Name, Server string
	record.ToolResult
}

// Calls lists each call of some readings once, with the largest figures of its results.
func Calls(results ...*Result) []Call {
	var calls []Call
	index := map[record.Key]int{}
	for _, result := range results {
		for _, use := range result.Tools {
			at, isKnown := index[use.Key]
			switch {
			case !isKnown && !use.IsResult():
				kind := result.Kind(use.Name)
				index[use.Key] = len(calls)
				calls = append(calls, Call{Name: kind.Type, Server: kind.Subtype})
			case isKnown && use.IsResult():
				call := &calls[at]
				call.Failed = call.Failed || use.Failed
				call.DurationMs = max(call.DurationMs, use.DurationMs)
				call.ResultBytes = max(call.ResultBytes, use.ResultBytes)
				call.LinesAdded = max(call.LinesAdded, use.LinesAdded)
				call.LinesRemoved = max(call.LinesRemoved, use.LinesRemoved)
			}
		}
	}
	return calls
}
