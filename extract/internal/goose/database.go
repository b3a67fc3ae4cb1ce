package goose

import (
	"database/sql"
	"fmt"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// database is the file, with the columns that its version of the client has.
type database struct {
	file                       sqlitefile.File
	sessions, messages, ledger sqlitefile.ColumnSet
}

func readDatabase(sink *source.Sink) error {
	d := database{file: sqlitefile.File{Path: sink.Path}}
	defer d.file.Close()
	var sessions []*session
	err := d.file.Read(func(db *sql.DB) (err error) {
		sessions, err = d.listSessions(db)
		return err
	})
	if err != nil {
		return err
	}
	if err := d.file.ReportUnreadTables(sink, "sessions", "usage_ledger"); err != nil {
		return err
	}
	for _, s := range sessions {
		if sink.SkipUnchanged(s.providerID(), "", s.fingerprint) {
			continue
		}
		var loaded history
		err := d.file.ReadSession(sink, s.id, func(db *sql.DB, faults *sqlitefile.Faults) error {
			loaded = history{}
			faults.CheckCounts(&s.total)
			return d.load(db, s.id, &loaded, faults)
		})
		if err != nil {
			return err
		}
		s.record(sink, &loaded)
		sink.EndSharedSession()
	}
	return nil
}

func (d *database) readColumns(db *sql.DB) (err error) {
	d.sessions, err = sqlitefile.SessionColumns(db, "sessions")
	if err != nil {
		return err
	}
	d.messages, err = sqlitefile.Columns(db, "messages")
	if err != nil {
		return err
	}
	d.ledger, err = sqlitefile.Columns(db, "usage_ledger")
	return err
}

func (d *database) listSessions(db *sql.DB) ([]*session, error) {
	if err := d.readColumns(db); err != nil || len(d.sessions) == 0 {
		return nil, err
	}
	query := fmt.Sprintf("SELECT %s, %s, %s, %s, %s FROM sessions s WHERE id <> '' GROUP BY id",
		d.sessions.Text("id", "session_type", "parent_session_id", "working_dir", "name", "created_at",
			"updated_at", "provider_name", "model_config_json"),
		d.sessions.Integers("accumulated_input_tokens", "accumulated_output_tokens",
			"accumulated_cache_read_tokens", "accumulated_cache_write_tokens"),
		d.sessions.Reals("accumulated_cost"),
		rowSummary("messages", d.messages), rowSummary("usage_ledger", d.ledger))
	var sessions []*session
	byID := map[string]*session{}
	err := sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var s session
		var updated, messages, requests string
		err := rows.Scan(&s.id, &s.kind, &s.parentID, &s.cwd, &s.name, &s.created, &updated, &s.biller, &s.modelConfig,
			&s.total.Input, &s.total.Output, &s.total.CacheRead, &s.total.CacheWrite, &s.total.ClientCost,
			&messages, &requests)
		s.fingerprint = record.NewKey(fmt.Sprint(s, updated, messages, requests))
		sessions = append(sessions, &s)
		byID[s.id] = &s
		return err
	}, query)
	for _, s := range sessions {
		if parent := byID[s.parentID]; parent != nil {
			s.parentIdentity = parent.identity()
		}
	}
	return sessions, err
}

// rowSummary returns SQL for a value that changes when a session's rows in a table do. A row that is
// written again gets a new rowid.
func rowSummary(table string, columns sqlitefile.ColumnSet) string {
	if !columns["session_id"] {
		return "''"
	}
	return "(SELECT count(*) || ' ' || total(rowid) FROM " + table + " WHERE session_id = s.id)"
}

func (d *database) load(db *sql.DB, id string, into *history, faults *sqlitefile.Faults) error {
	if err := d.loadRequests(db, id, into, faults); err != nil {
		return err
	}
	into.hasAllRequests = true
	metadata := "NULL"
	if d.messages["metadata_json"] {
		metadata = sqlitefile.BoundedBlob("metadata_json")
	}
	query := fmt.Sprintf("SELECT %s, %s, %s, %s FROM messages WHERE session_id = ? ORDER BY rowid",
		d.messages.Text("message_id", "role"), d.messages.Reals("created_timestamp"),
		sqlitefile.BoundedBlob("content_json"), metadata)
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var m message
		var created float64
		var content, metadata sql.RawBytes
		if err := rows.Scan(&m.id, &m.role, &created, &content, &metadata); err != nil {
			return err
		}
		m.time = record.EpochTime(created)
		m.place = source.RowPlace{Bytes: int32(len(content)), Hash: record.HashOf(content)}
		faults.ScanJSON(content, m.scanContent)
		faults.ScanJSON(metadata, m.scanMetadata)
		into.messages = append(into.messages, m)
		return nil
	}, query, id)
}

func (d *database) loadRequests(db *sql.DB, id string, into *history, faults *sqlitefile.Faults) error {
	if len(d.ledger) == 0 {
		return nil
	}
	query := fmt.Sprintf("SELECT rowid, %s, %s, %s FROM usage_ledger WHERE session_id = ? ORDER BY rowid",
		d.ledger.Text("model", "cost_source"), d.ledger.Reals("created_timestamp", "cost"),
		d.ledger.Integers("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "is_compaction"))
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var r request
		var costSource string
		var created float64
		var isCompaction int64
		err := rows.Scan(&r.id, &r.model, &costSource, &created, &r.counts.ClientCost,
			&r.counts.Input, &r.counts.Output, &r.counts.CacheRead, &r.counts.CacheWrite, &isCompaction)
		r.time = record.EpochTime(created)
		r.isCompaction = isCompaction != 0
		faults.CheckCounts(&r.counts)
		// Such a row is no request. It brings into the ledger what the session used before there was one.
		if costSource != "carried_forward" {
			into.requests = append(into.requests, r)
		}
		return err
	}, query, id)
}
