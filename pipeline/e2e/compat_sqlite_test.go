package e2e

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

// compatLayout has each table's columns after id, in the order that pi-session-move inserts them.
var compatLayout = map[string]string{
	"sources":               "provider kind uri label first_observed_at last_observed_at metadata_json",
	"import_runs":           "source_id started_at finished_at tool status stats_json notes",
	"sessions":              "provider provider_session_id canonical_key first_seen_at last_seen_at start_timestamp end_timestamp event_count line_count byte_count content_sha256 prefix_sha256 metadata_json",
	"session_observations":  "session_id source_id path provider_session_id observed_at snapshot_label file_birthtime file_mtime file_size line_count first_event_at last_event_at content_sha256 prefix_sha256 metadata_json",
	"events":                "session_id observation_id source_id provider provider_event_id event_type timestamp ordinal row_number role tool_name byte_offset byte_count content_sha256 metadata_json",
	"edges":                 "source_session_id target_session_id edge_type timestamp source_observation_id target_observation_id confidence provenance metadata_json",
	"labels":                "target_type target_id label_type value valid_from valid_to confidence source_id evidence_id metadata_json",
	"aliases":               "alias_type from_value to_value valid_from valid_to confidence evidence_id notes",
	"classifications":       "target_type target_id classification confidence source evidence_id notes metadata_json",
	"evidence":              "kind source_id target_type target_id timestamp confidence summary data_json",
	"backup_observations":   "source_id session_observation_id snapshot_label snapshot_timestamp path presence file_mtime file_birthtime file_size line_count metadata_json",
	"repositories":          "source_id path name remote_url vcs first_commit_at last_commit_at first_commit last_commit metadata_json",
	"artifacts":             "kind path generated_at generator input_hash metadata_json",
	"checkpoint_artifacts":  "thread_id session_id observation_id kind path generated_at generator input_hash privacy_status summary metadata_json",
	"observation_marks":     "observation_id mark_type reason replacement_observation_id source timestamp confidence manual_review_required metadata_json",
	"batch_operations":      "operation_type source_path destination_path timestamp source status metadata_json",
	"logical_threads":       "label confidence source metadata_json",
	"thread_members":        "thread_id session_id observation_id role ordinal metadata_json",
	"thread_edges":          "thread_id source_session_id target_session_id relation edge_id confidence source metadata_json",
	"thread_resume_targets": "thread_id status recommended_session_id recommended_observation_id active_leaf_session_ids_json recoverable_session_ids_json reasons_json metadata_json",
	"bucket_statuses":       "root bucket decoded_path status confidence session_count earliest latest reasons_json metadata_json",
	"repo_identities":       "stable_name display_name description confidence source metadata_json",
	"repo_observations":     "repo_identity_id path bucket remote_url valid_from valid_to confidence source evidence_id metadata_json",
	"repo_events":           "event_type repo_identity_id related_repo_identity_id from_path to_path timestamp confidence source evidence_id manual_review_required summary metadata_json",
	"prune_operations":      "timestamp source_path replacement_path action status reason trash_path current_lines event_lines current_bytes event_bytes source metadata_json",
}

// exportSQLite exports to a name that is awkward in a DSN, and opens the file.
func (h compatHome) exportSQLite(t *testing.T) *sql.DB {
	path := h.path("out/100%?#.sqlite")
	h.run("export", "--format", "sqlite", "--out", path)
	expect(t, "files", len(h.files(h.path("out"))), 1)
	info, err := os.Stat(path)
	h.check(err)
	expect(t, "mode", info.Mode(), 0o600)
	database, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: path}).EscapedPath())
	h.check(err)
	t.Cleanup(func() { database.Close() })
	return database
}

func (h compatHome) column(database *sql.DB, query string, args ...any) (values []string) {
	h.t.Helper()
	rows, err := database.Query(query, args...)
	h.check(err)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		h.check(rows.Scan(&values[len(values)-1]))
	}
	h.check(rows.Err())
	return values
}

// tableRows decodes rows into the shape of the JSON export, leaving out what depends on the clock.
func (h compatHome) tableRows(objects []string) (rows []map[string]any) {
	for _, object := range objects {
		var columns map[string]any
		h.check(json.Unmarshal([]byte(object), &columns))
		row := map[string]any{}
		for name, value := range columns {
			if stem, isJSON := strings.CutSuffix(name, "_json"); isJSON {
				name = stem
				h.check(json.Unmarshal([]byte(value.(string)), &value))
			} else if name == "manual_review_required" {
				value = value == 1.0
			} else if name == "generated_at" || name == "started_at" || name == "finished_at" {
				continue
			}
			row[camelCase(name)] = value
		}
		rows = append(rows, row)
	}
	return rows
}

var snakeJoint = regexp.MustCompile(`_.`)

func camelCase(name string) string {
	return snakeJoint.ReplaceAllStringFunc(name, func(joint string) string { return strings.ToUpper(joint[1:]) })
}

// expectSQLiteMatches compares the three forms of each table: JSON, SQLite, and the schema compat.
func expectSQLiteMatches(t *testing.T, h compatHome, store exportedTables) {
	database, views := h.exportSQLite(t), map[string][]string{}
	var queries []string
	for table := range compatLayout {
		queries = append(queries, fmt.Sprintf("(SELECT '%s' AS name, to_json(t)::VARCHAR AS text FROM compat.%[1]s t ORDER BY id)", table))
	}
	queries = append(queries, `SELECT 'columns of ' || table_name, string_agg(column_name, ' ' ORDER BY column_index)
		FROM duckdb_columns() WHERE schema_name = 'compat' GROUP BY table_name`)
	for _, row := range ask[[]struct{ Name, Text string }](h.testHome, "sql", strings.Join(queries, " UNION ALL ")) {
		views[row.Name] = append(views[row.Name], row.Text)
	}
	for table, columns := range compatLayout {
		names := strings.Fields("id " + columns)
		expect(t, "SQLite's "+table, h.column(database, "SELECT name FROM pragma_table_info(?)", table), names)
		expect(t, "the view "+table, views["columns of "+table], []string{"id " + columns})
		for i, name := range names {
			names[i] = fmt.Sprintf("'%s', %[1]s", name)
		}
		query := "SELECT json_object(" + strings.Join(names, ", ") + ") FROM " + table
		rows := h.tableRows(h.column(database, query+" ORDER BY id"))
		if inJSON := store[camelCase(table)]; table != "events" {
			expect(t, "rows of "+table, len(rows), len(inJSON))
			for i, row := range inJSON {
				delete(row, "generatedAt")
				delete(row, "startedAt")
				delete(row, "finishedAt")
				expectWithin(t, table, map[string]any(row), rows[i])
			}
		}
		if table == "artifacts" {
			rows = h.tableRows(h.column(database, query+" WHERE kind <> 'active_time_metric' ORDER BY id"))
		}
		// A view has every column, and some of the metadata.
		expect(t, "rows of the view "+table, len(views[table]), len(rows))
		for i, row := range h.tableRows(views[table]) {
			expectWithin(t, "compat."+table, row, rows[i])
		}
	}
	events := 0.0
	for _, session := range store["sessions"] {
		events += session["eventCount"].(float64)
	}
	expect(t, "events", h.column(database, "SELECT count(*) FROM events JOIN sessions s ON s.id = session_id"), []string{fmt.Sprint(events)})
}

// Defect 22: pi-session-move finds what it may prune, and its own writes keep the resume target.
func TestCompatDefect22(t *testing.T) {
	h := compatHome{newTestHome(t)}
	h.pi("old", "a", 0, 10)
	source, destination := h.move("old", "new", "a", "move", 11, "")
	database := h.exportSQLite(t)
	info, err := os.Stat(source)
	h.check(err)
	expect(t, "what may be pruned", h.column(database, `
		SELECT a.path || ' ' || b.path FROM observation_marks m
		JOIN edges e ON e.source_observation_id = m.observation_id AND e.target_observation_id = m.replacement_observation_id
		JOIN session_observations a ON a.id = m.observation_id JOIN session_observations b ON b.id = m.replacement_observation_id
		WHERE m.mark_type = 'deletion_candidate' AND m.confidence = 'authoritative' AND a.path NOT IN (SELECT source_path FROM prune_operations)
		AND e.metadata_json ->> 'sourceLinesAtEvent' = 3 AND e.metadata_json ->> 'sourceBytesAtEvent' = ?`, info.Size()), []string{source + " " + destination})

	_, err = database.Exec("INSERT OR REPLACE INTO sessions VALUES ('movers_id', 'pi', NULL, ?"+strings.Repeat(", NULL", 9)+", '{}')", destination)
	h.check(err)
	expect(t, "the resume target", h.column(database, `
		SELECT s.id || ' ' || o.path || ' ' || active_leaf_session_ids_json FROM sessions s JOIN thread_members m ON m.session_id = s.id
		JOIN thread_resume_targets t ON t.thread_id = m.thread_id AND t.recommended_session_id = s.id
		JOIN session_observations o ON o.session_id = s.id WHERE s.canonical_key = ?`, destination), []string{"movers_id " + destination + ` ["movers_id"]`})
	expect(t, "sessions", h.column(database, "SELECT count(*) FROM sessions"), []string{"2"})
}
