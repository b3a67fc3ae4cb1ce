package opencode

import (
	"database/sql"
	"maps"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// database is one reading of a database. It holds one session's messages at a time, and one row's text.
type database struct {
	client   Client
	sink     *source.Sink
	file     sqlitefile.File
	schema   schema
	sessions map[string]session
}

func (c Client) readDatabase(sink *source.Sink) error {
	d := database{client: c, sink: sink, file: sqlitefile.File{Path: sink.Path}}
	defer d.file.Close()
	err := d.file.Read(func(db *sql.DB) (err error) {
		d.schema, err = readSchema(db)
		if err == nil {
			d.sessions, err = d.schema.listSessions(db, sink.Options().Titles)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := d.file.ReportUnreadTables(sink, readTables...); err != nil {
		sink.Report(sink.Path, err)
	}
	for _, id := range slices.Sorted(maps.Keys(d.sessions)) {
		s := d.sessions[id]
		if d.isUnchanged(&s) {
			continue
		}
		if err := d.readSession(&s); err != nil {
			return err
		}
	}
	return nil
}

func (d *database) isUnchanged(s *session) bool {
	if !d.schema.canFingerprint() {
		return false
	}
	var fingerprint record.Key
	err := d.file.Read(func(db *sql.DB) (err error) {
		fingerprint, err = d.schema.fingerprint(db, s)
		return err
	})
	// After an error the session is read, which reports it.
	return err == nil && d.sink.SkipUnchanged(s.providerID(), "", fingerprint)
}

func (d *database) readSession(s *session) error {
	var loaded loader
	err := d.file.Read(func(db *sql.DB) error {
		loaded = loader{db: db, schema: d.schema}
		return loaded.load(s, d.firstAncestor(s))
	})
	if err != nil {
		fault := source.FaultOf(err)
		if fault.Code != sqlitefile.CodeBadDatabase {
			return err
		}
		loaded.faults = append(loaded.faults, fault) // A damaged page costs only its own session.
	}
	for _, fault := range loaded.faults {
		d.sink.ProblemAt(d.sink.Path, 0, fault.Code, "session "+s.providerID()+": "+fault.Message)
	}
	for _, row := range loaded.others {
		d.sink.UnknownValue(row.kind, row.text)
	}
	s.messages = loaded.messages
	s.record(d.sink, d.client)
	d.sink.EndSharedSession()
	return nil
}

// firstAncestor returns the id of the session that a chain of version 2 forks began with.
func (d *database) firstAncestor(s *session) string {
	id := s.id
	// The bound ends a loop of parents.
	for range len(d.sessions) {
		parent := d.sessions[id].forkedFrom
		if parent == "" {
			break
		}
		id = parent
	}
	return id
}
