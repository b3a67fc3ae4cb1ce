package sqlitefile

import (
	"bytes"
	"database/sql"
	"slices"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/record"
)

// Faults gathers what is wrong with the rows of a session.
type Faults []source.Fault

// ReadSession runs load as Read does, and reports the faults that it gathers. A damaged page costs
// only the session, and is no error.
func (f *File) ReadSession(sink *source.Sink, id string, load func(*sql.DB, *Faults) error) error {
	var faults Faults
	err := f.Read(func(db *sql.DB) error {
		faults = nil
		return load(db, &faults)
	})
	if err != nil {
		fault := source.FaultOf(err)
		if fault.Code != CodeBadDatabase {
			return err
		}
		faults = append(faults, fault)
	}
	for _, fault := range faults {
		sink.ProblemAt(sink.Path, 0, fault.Code, "session "+record.Clean(id, record.MaxName)+": "+fault.Message)
	}
	return nil
}

// ScanJSON calls scan on a cell that holds JSON, unless it is empty.
func (f *Faults) ScanJSON(cell []byte, scan func(*jscan.Scanner)) {
	text, _ := jsonl.Trim(cell)
	if len(text) == 0 {
		return
	}
	var scanner jscan.Scanner
	scanner.Reset(text)
	scan(&scanner)
	if err := scanner.End(); err != nil {
		*f = append(*f, source.FaultOf(err))
	}
	*f = append(*f, source.AnomalyFaults(&scanner)...)
}

// CheckCounts sets each count that cannot be one to 0.
func (f *Faults) CheckCounts(amounts *record.UsageAmounts) {
	for _, count := range []*int64{&amounts.Input, &amounts.Output, &amounts.CacheRead, &amounts.CacheWrite, &amounts.Reasoning} {
		if !jscan.InRange(float64(*count)) {
			*count = 0
			*f = append(*f, source.Fault{Code: source.CodeBadCount, Message: "a token count is out of range, so it is taken as 0"})
		}
	}
	if !jscan.InRange(amounts.ClientCost) {
		amounts.ClientCost = 0
	}
}

// errNoSessions is the fault of a database that lacks the table which lists its sessions.
var errNoSessions = source.Fault{Code: CodeBadDatabase, Message: "the database has no table of sessions that astore knows"}

// SessionColumns is Columns for the table that lists the sessions. A database that has other tables
// but not this one is errNoSessions. One that has none yet returns no columns.
func SessionColumns(db *sql.DB, table string) (ColumnSet, error) {
	columns, err := Columns(db, table)
	if err != nil || len(columns) > 0 {
		return columns, err
	}
	var tables int
	if err := db.QueryRow("SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil || tables == 0 {
		return nil, err
	}
	return nil, errNoSessions
}

// RecognisesSchema returns a Recognises function for a database whose name is a common one. It
// accepts a file with any of these table or column names in its first pages.
func RecognisesSchema(names ...string) func(string, []byte) bool {
	return func(path string, head []byte) bool {
		hasName := func(name string) bool { return bytes.Contains(head, []byte(name)) }
		return Recognises(path, head) && slices.ContainsFunc(names, hasName)
	}
}
