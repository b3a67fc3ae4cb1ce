package openclaw

import (
	"database/sql"
	"fmt"
	"regexp"

	"astore/extract/internal/sqlitefile"
	"astore/extract/record"
)

// window is a row of session_windows: one session of the conversation that its key names.
type window struct {
	id, key, spawnedBy string
	created            record.Time
	// changes is a summary that differs whenever the session's events do.
	changes string
	// parentID is that of a sub-agent's parent, if that is in the same database.
	parentID string
	// isLatest marks the session that its key leads to.
	isLatest bool
}

func listWindows(db *sql.DB) ([]window, error) {
	columns, err := sqlitefile.Columns(db, "session_windows")
	if err != nil || len(columns) == 0 {
		return nil, err
	}
	query := fmt.Sprintf(`SELECT %s, %s AS born, %s || ' ' ||
		(SELECT count(*) || ' ' || total(seq) FROM transcript_events WHERE session_id = w.session_id)
		FROM session_windows w WHERE session_id <> '' GROUP BY session_id ORDER BY born, session_id`,
		columns.Text("session_id", "session_key", "spawned_by"), columns.Reals("created_at"), columns.Text("transcript_updated_at"))
	var windows []window
	// latest has, for each key, the index of its newest session so far.
	latest := map[string]int{}
	err = sqlitefile.EachRow(db, func(rows *sql.Rows) error {
		var w window
		var created float64
		err := rows.Scan(&w.id, &w.key, &w.spawnedBy, &created, &w.changes)
		w.created = record.EpochTime(created)
		if parent, isKnown := latest[w.spawnedBy]; isKnown && w.spawnedBy != "" {
			w.parentID = windows[parent].id
		}
		latest[w.key] = len(windows)
		windows = append(windows, w)
		return err
	}, query)
	for _, index := range latest {
		windows[index].isLatest = true
	}
	return windows, err
}

func (w *window) session(clientVersion string) record.Session {
	id := record.Clean(w.id, record.MaxName)
	session := record.Session{Identity: id, ProviderID: id, Born: w.created, ClientVersion: record.ShortName(clientVersion)}
	if w.spawnedBy != "" {
		parent := record.Clean(w.parentID, record.MaxName)
		session.Lineage = record.Lineage{Relation: record.Subagent, Parent: parent, Evidence: "spawned_by"}
	}
	return session
}

// plainKey is agent:AGENT:NAME. A longer key names a chat channel and its people, and is not kept.
var plainKey = regexp.MustCompile(`^agent(:[a-z][\w-]{0,63}){2}$`)

func (w *window) resumeArgs() []string {
	if !w.isLatest || !plainKey.MatchString(w.key) {
		return nil
	}
	return []string{"openclaw", "tui", "--session", w.key}
}
