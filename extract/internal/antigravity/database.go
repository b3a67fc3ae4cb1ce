package antigravity

import (
	"database/sql"
	"path/filepath"
	"strings"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

var errNoProtobuf = source.Fault{Code: source.CodeBadRecord, Message: "a row is a damaged protobuf message"}

func readDatabase(sink *source.Sink) error {
	file := sqlitefile.File{Path: sink.Path}
	defer file.Close()
	// This also finds a file that is no database, which costs more than one session's rows.
	if err := file.ReportUnreadTables(sink); err != nil {
		return err
	}
	id := record.Clean(strings.TrimSuffix(filepath.Base(sink.Path), ".db"), record.MaxName)
	var c conversation
	err := file.ReadSession(sink, id, func(db *sql.DB, faults *sqlitefile.Faults) error {
		c = conversation{id: id}
		return c.load(db, faults)
	})
	if err == nil && len(c.steps)+len(c.generations) > 0 {
		c.record(sink)
	}
	return err
}

func (c *conversation) load(db *sql.DB, faults *sqlitefile.Faults) error {
	columns, err := sqlitefile.SessionColumns(db, "steps")
	if err != nil || len(columns) == 0 {
		return err
	}
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var s step
		var metadata sql.RawBytes
		err := rows.Scan(&s.index, &s.kind, &s.status, &metadata)
		s.parse(checked(metadata, faults))
		for i := range s.calls {
			faults.CheckCounts(&s.calls[i].amounts)
		}
		c.steps = append(c.steps, s)
		return err
	}, "SELECT "+columns.Integers("idx", "step_type", "status")+", "+sqlitefile.BoundedBlob("metadata")+" FROM steps ORDER BY idx")
	if err != nil {
		return err
	}
	err = eachMessage(db, "trajectory_metadata_blob", faults, func(m message) { c.header = parseHeader(m) })
	if err != nil {
		return err
	}
	return eachMessage(db, "gen_metadata", faults, func(m message) {
		g := parseGeneration(m)
		faults.CheckCounts(&g.call.amounts)
		c.generations = append(c.generations, g)
	})
}

// eachMessage calls parse on the column data of each row, if the table exists.
func eachMessage(db *sql.DB, table string, faults *sqlitefile.Faults, parse func(message)) error {
	columns, err := sqlitefile.Columns(db, table)
	if err != nil || !columns["data"] {
		return err
	}
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var data sql.RawBytes
		err := rows.Scan(&data)
		parse(checked(data, faults))
		return err
	}, "SELECT "+sqlitefile.BoundedBlob("data")+" FROM "+table+" ORDER BY rowid")
}

func checked(cell []byte, faults *sqlitefile.Faults) message {
	if !message(cell).isValid() {
		*faults = append(*faults, errNoProtobuf)
	}
	return cell
}
