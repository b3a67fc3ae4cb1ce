package opencode

import (
	"database/sql"
	"fmt"
	"strings"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

var (
	// boundedData is NULL for a value past the limit, which SQLite then does not load.
	boundedData = fmt.Sprintf("CASE WHEN octet_length(data) <= %d THEN CAST(data AS BLOB) END", jsonl.MaxRow)

	messagesQuery = "SELECT id, " + boundedData + " FROM message WHERE session_id = ?"
	// Of the parts that are all text, only a prompt's is needed. The others never leave SQLite,
	// as long as their type comes first.
	partsQuery = "SELECT message_id, " + boundedData + ` FROM part WHERE session_id = ? AND (octet_length(data) > ` +
		fmt.Sprint(jsonl.MaxRow) + ` OR substr(data, 1, 14) NOT IN ('{"type":"reaso', '{"type":"step-', '{"type":"patch', '{"type":"file"'))`
)

// readDatabase holds one session's metadata at a time, and one row's text.
func readDatabase(sink *source.Sink) error {
	file := sqlitefile.File{Path: sink.Path}
	defer file.Close()
	var sessions []session
	var unknown int
	err := file.Read(func(db *sql.DB) (err error) {
		if sessions, err = listSessions(db, sink.Options().Titles); err == nil {
			unknown, err = countUnknown(db)
		}
		return err
	})
	if err != nil {
		return err
	}
	if unknown > 0 {
		sink.Problem(source.CodeBadRecord, fmt.Sprintf("%d sessions have their messages only in the table session_message, whose format is unknown", unknown))
	}
	for _, s := range sessions {
		var loaded loader
		err := file.Read(func(db *sql.DB) error {
			loaded = loader{}
			return loaded.load(db, s.id)
		})
		if err != nil {
			// A damaged page costs only its own session.
			if fault := source.FaultOf(err); fault.Code == sqlitefile.CodeBadDatabase {
				loaded.faults = append(loaded.faults, fault)
			} else {
				return err
			}
		}
		for _, fault := range loaded.faults {
			sink.ProblemAt(sink.Path, 0, fault.Code, "session "+record.Clean(s.id, record.MaxName)+": "+fault.Message)
		}
		s.messages = loaded.messages
		s.record(sink)
		sink.EndSharedSession()
	}
	return nil
}

// listSessions takes a column that this version of the client lacks as empty.
func listSessions(db *sql.DB, titles bool) (sessions []session, err error) {
	has, err := sqlitefile.Columns(db, "session")
	if err != nil || len(has) == 0 {
		return nil, err
	}
	has["title"] = has["title"] && titles
	var columns []string
	for _, name := range []string{"id", "parent_id", "directory", "title", "version", "time_created"} {
		if !has[name] {
			name = "NULL"
		}
		columns = append(columns, "coalesce(CAST("+name+" AS TEXT), '')")
	}
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var s session
		var created string
		if err := rows.Scan(&s.id, &s.parent, &s.cwd, &s.title, &s.version, &created); err != nil {
			return err
		}
		var scanner jscan.Scanner
		scanner.Reset([]byte(`"` + created + `"`))
		s.created = scanner.Time()
		sessions = append(sessions, s)
		return nil
	}, "SELECT "+strings.Join(columns, ", ")+" FROM session WHERE id <> '' GROUP BY id")
	return sessions, err
}

// countUnknown counts the sessions of a newer format, which would otherwise look empty.
func countUnknown(db *sql.DB) (count int, err error) {
	has, err := sqlitefile.Columns(db, "session_message")
	if err != nil || !has["session_id"] || !has["type"] {
		return 0, err
	}
	err = db.QueryRow(`SELECT count(DISTINCT session_id) FROM session_message
		WHERE type = 'assistant' AND session_id NOT IN (SELECT session_id FROM message)`).Scan(&count)
	return count, err
}

// loader gathers the messages of one session, and what was wrong with its rows.
type loader struct {
	messages []*message
	faults   []source.Fault
}

func (l *loader) load(db *sql.DB, sessionID string) error {
	byID := map[string]*message{}
	err := l.eachText(db, messagesQuery, sessionID, func(id string, text []byte) {
		m := &message{id: id}
		m.scanText(text, func(scanner *jscan.Scanner) {
			if l.isValid(scanner) {
				byID[id], l.messages = m, append(l.messages, m)
			}
		})
	})
	if err != nil || len(byID) == 0 {
		return err
	}
	return l.eachText(db, partsQuery, sessionID, func(messageID string, text []byte) {
		var p part
		var scanner jscan.Scanner
		scanner.Reset(text)
		if p.scan(&scanner); l.isValid(&scanner) && byID[messageID] != nil {
			byID[messageID].add(&p)
		}
	})
}

func (l *loader) eachText(db *sql.DB, query, sessionID string, read func(id string, text []byte)) error {
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var id, data sql.RawBytes
		if err := rows.Scan(&id, &data); err != nil {
			return err
		}
		if data == nil {
			l.faults = append(l.faults, source.Fault{Code: source.CodeTooLarge, Message: "a row has no data, or more than 256 MiB"})
		} else if text, _ := jsonl.Trim(data); len(text) > 0 {
			read(string(id), text)
		}
		return nil
	}, query, sessionID)
}

func (l *loader) isValid(scanner *jscan.Scanner) bool {
	if err := scanner.End(); err != nil {
		l.faults = append(l.faults, source.FaultOf(err))
		return false
	}
	l.faults = append(l.faults, source.AnomalyFaults(scanner)...)
	return true
}
