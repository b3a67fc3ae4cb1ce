package hermes

import (
	"database/sql"
	"fmt"

	"astore/extract/internal/source"
	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

const usageTable = "session_model_usage"

func readDatabase(sink *source.Sink) error {
	file := sqlitefile.File{Path: sink.Path}
	defer file.Close()
	var sessions []*session
	err := file.Read(func(db *sql.DB) (err error) {
		sessions, err = listSessions(db)
		return err
	})
	if err != nil {
		return err
	}
	if err := file.ReportUnreadTables(sink, "sessions", usageTable); err != nil {
		return err
	}
	for _, s := range sessions {
		if sink.SkipUnchanged(s.providerID(), "", record.NewKey(fmt.Sprint(*s))) {
			continue
		}
		var messages []message
		err := file.ReadSession(sink, s.id, func(db *sql.DB, faults *sqlitefile.Faults) (err error) {
			faults.CheckCounts(&s.total.amounts)
			for i := range s.byModel {
				faults.CheckCounts(&s.byModel[i].amounts)
			}
			messages, err = loadMessages(db, s.id, faults)
			return err
		})
		if err != nil {
			return err
		}
		s.record(sink, messages)
		sink.EndSharedSession()
	}
	return nil
}

// listSessions returns each session with its totals, its lineage and a summary of its messages.
func listSessions(db *sql.DB) ([]*session, error) {
	columns, err := sqlitefile.SessionColumns(db, "sessions")
	if err != nil || len(columns) == 0 {
		return nil, err
	}
	query := fmt.Sprintf("SELECT %s, %s, %s FROM sessions WHERE id <> '' GROUP BY id",
		columns.Text("id", "source", "parent_session_id", "end_reason", "cwd", "git_branch", "title", "title_source", "model_config"),
		columns.Reals("started_at", "ended_at"), totalColumns(columns))
	var sessions []*session
	byID := map[string]*session{}
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var s session
		var config sql.RawBytes
		var started, ended float64
		err := s.total.scan(rows, &s.id, &s.entry, &s.parentID, &s.endReason, &s.cwd, &s.branch, &s.title, &s.titleSource,
			&config, &started, &ended)
		s.config = parseConfig(config)
		s.started = record.EpochTime(started)
		s.ended = record.EpochTime(ended)
		sessions = append(sessions, &s)
		byID[s.id] = &s
		return err
	}, query)
	if err != nil {
		return nil, err
	}
	for _, s := range sessions {
		s.relation = s.relationTo(byID[s.parentID])
	}
	if err := summariseMessages(db, byID); err != nil {
		return nil, err
	}
	return sessions, loadModelTotals(db, byID)
}

func summariseMessages(db *sql.DB, byID map[string]*session) error {
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var id, summary string
		err := rows.Scan(&id, &summary)
		if s := byID[id]; s != nil {
			s.messageSummary = summary
		}
		return err
	}, "SELECT coalesce(session_id, ''), count(*) || ' ' || total(rowid) FROM messages GROUP BY session_id")
}

func loadModelTotals(db *sql.DB, byID map[string]*session) error {
	columns, err := sqlitefile.Columns(db, usageTable)
	if err != nil || len(columns) == 0 {
		return err
	}
	query := fmt.Sprintf("SELECT %s, %s, %s AS since, %s FROM %s ORDER BY since, rowid",
		columns.Text("session_id", "task"), columns.Text("billing_base_url")+" || ' ' || "+columns.Text("billing_mode"),
		columns.Reals("first_seen"), totalColumns(columns), usageTable)
	return sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var t total
		var id, route string
		var since float64
		err := t.scan(rows, &id, &t.task, &route, &since)
		t.route = record.NewKey(route)
		if s := byID[id]; s != nil {
			s.byModel = append(s.byModel, t)
		}
		return err
	}, query)
}

// totalColumns selects the columns that sessions and session_model_usage share, as total.scan takes them.
func totalColumns(columns sqlitefile.ColumnSet) string {
	return columns.Text("model", "billing_provider") + ", " +
		columns.Integers("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens") + ", " +
		columns.Reals("actual_cost_usd", "estimated_cost_usd")
}

// scan reads a row that has the leading columns and then those of totalColumns.
func (t *total) scan(rows *sql.Rows, leading ...any) error {
	a := &t.amounts
	var estimate float64
	err := rows.Scan(append(leading, &t.model, &t.biller,
		&a.Input, &a.Output, &a.CacheRead, &a.CacheWrite, &a.Reasoning, &a.ClientCost, &estimate)...)
	if a.ClientCost == 0 {
		a.ClientCost = estimate
	}
	return err
}

func loadMessages(db *sql.DB, id string, faults *sqlitefile.Faults) ([]message, error) {
	columns, err := sqlitefile.Columns(db, "messages")
	if err != nil {
		return nil, err
	}
	// Only a tool's result has anything to be read in its content.
	query := fmt.Sprintf("SELECT %s, %s, %s, %s, CASE role WHEN 'tool' THEN %s END FROM messages WHERE session_id = ? ORDER BY rowid",
		columns.Text("role", "tool_call_id"), columns.Reals("timestamp"), columns.Integers("_compressed_summary"),
		sqlitefile.BoundedBlob("tool_calls"), sqlitefile.BoundedBlob("content"))
	var messages []message
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var m message
		var isSummary int64
		var calls, result sql.RawBytes
		if err := rows.Scan(&m.role, &m.callID, &m.seconds, &isSummary, &calls, &result); err != nil {
			return err
		}
		m.isSummary = isSummary != 0
		faults.ScanJSON(calls, m.scanCalls)
		m.result = parseResult(result)
		messages = append(messages, m)
		return nil
	}, query, id)
	return messages, err
}
