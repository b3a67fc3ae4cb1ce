package e2e

import (
	"database/sql"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

//go:embed testdata/compat_columns.txt
var compatColumnsText string

// compatColumns returns the columns of each table of agent-session-store.
func compatColumns() map[string][]string {
	columns := map[string][]string{}
	for line := range strings.Lines(compatColumnsText) {
		if table, names, isTable := strings.Cut(line, ":"); isTable {
			columns[table] = strings.Fields(names)
		}
	}
	return columns
}

// exportSQLite exports to a name that is awkward in a DSN, and returns it.
func (h *compatHome) exportSQLite() string {
	path := h.path("out/100%?#.sqlite")
	h.run("export", "--format", "sqlite", "--out", path)
	expect(h.t, "files", len(h.files(h.path("out"))), 1)
	info, err := os.Stat(path)
	h.check(err)
	expect(h.t, "mode", info.Mode(), 0o600)
	return path
}

func (c *compatExports) openSQLite(t *testing.T) *sql.DB {
	database, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: c.sqlitePath}).EscapedPath())
	c.check(err)
	t.Cleanup(func() { database.Close() })
	return database
}

// selectTexts returns the one column of a query.
func (c *compatExports) selectTexts(database *sql.DB, query string, args ...any) []string {
	c.t.Helper()
	rows, err := database.Query(query, args...)
	c.check(err)
	defer rows.Close()
	var texts []string
	for rows.Next() {
		var text string
		c.check(rows.Scan(&text))
		texts = append(texts, text)
	}
	c.check(rows.Err())
	return texts
}

// checkTablesAgree compares the three forms of each table, value by value. withoutTitles,
// withoutClock and withoutWhatViewsLack take out what docs/switching.md says differs, and no more.
func (c *compatExports) checkTablesAgree(t *testing.T) {
	database := c.openSQLite(t)
	views := c.readViews()
	for table, columns := range compatColumns() {
		inSQLite := c.selectTexts(database, "SELECT name FROM pragma_table_info(?)", table)
		expect(t, "the columns of SQLite's "+table, inSQLite, columns)
		expect(t, "the columns of compat."+table, views["columns of "+table], []string{strings.Join(columns, " ")})

		var pairs []string
		for _, column := range columns {
			pairs = append(pairs, fmt.Sprintf("'%s', %[1]s", column))
		}
		objects := c.selectTexts(database, fmt.Sprintf("SELECT json_object(%s) FROM %s", strings.Join(pairs, ", "), table))
		array := camelCase(table)
		expect(t, "compat."+table,
			withoutClock(c.asExported(views[table])),
			withoutClock(withoutWhatViewsLack(c.asExported(objects))))
		if table != "events" {
			expect(t, "the store export's "+array,
				withoutClock(withoutTitles(array, normalised(c.store[array]))),
				withoutClock(withoutTitles(array, c.asExported(objects))))
		}
	}

	events := 0.0
	for _, session := range c.store["sessions"] {
		events += session["eventCount"].(float64)
	}
	got := c.selectTexts(database, "SELECT count(*) FROM events JOIN sessions s ON s.id = session_id")
	expect(t, "events", got, []string{fmt.Sprint(events)})
}

// readViews returns the rows of each view as JSON objects, and its columns under "columns of VIEW".
func (c *compatExports) readViews() map[string][]string {
	queries := []string{`SELECT 'columns of ' || table_name AS name, string_agg(column_name, ' ' ORDER BY column_index) AS text
		FROM duckdb_columns() WHERE schema_name = 'compat' GROUP BY table_name`}
	for table := range compatColumns() {
		queries = append(queries, fmt.Sprintf("SELECT '%s', to_json(t)::VARCHAR FROM compat.%[1]s t", table))
	}
	views := map[string][]string{}
	for _, row := range ask[[]struct{ Name, Text string }](c.testHome, "sql", "--no-refresh", strings.Join(queries, " UNION ALL ")) {
		views[row.Name] = append(views[row.Name], row.Text)
	}
	return views
}

// asExported turns rows of a database, each a JSON object, into the form of the store export.
func (c *compatExports) asExported(objects []string) []jsonRow {
	var rows []jsonRow
	for _, object := range objects {
		var columns jsonRow
		c.check(json.Unmarshal([]byte(object), &columns))
		row := jsonRow{}
		for column, value := range columns {
			name, isJSON := strings.CutSuffix(column, "_json")
			if isJSON {
				var decoded any
				c.check(json.Unmarshal([]byte(value.(string)), &decoded))
				value = decoded
			}
			if name == "manual_review_required" {
				value = value == 1.0
			}
			row[camelCase(name)] = value
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, compareIDs)
	return normalised(rows)
}

var underscoreAndLetter = regexp.MustCompile(`_.`)

func camelCase(name string) string {
	return underscoreAndLetter.ReplaceAllStringFunc(name, func(match string) string { return strings.ToUpper(match[1:]) })
}

// normalised returns a copy of rows in which an empty value has one form: its key is left out.
func normalised(rows []jsonRow) []jsonRow {
	copies := make([]jsonRow, len(rows))
	for i, row := range rows {
		copies[i] = withoutEmptyValues(row)
	}
	return copies
}

func withoutEmptyValues(object jsonRow) jsonRow {
	kept := jsonRow{}
	for key, value := range object {
		inner, isObject := value.(jsonRow)
		switch {
		case isObject && len(inner) > 0:
			kept[key] = withoutEmptyValues(inner)
		case !isObject && value != nil:
			kept[key] = value
		}
	}
	return kept
}

// withoutTitles removes the titles that the store export has only for Pi's files.
func withoutTitles(array string, rows []jsonRow) []jsonRow {
	if array == "sessionObservations" {
		for _, row := range rows {
			delete(metadataOf(row), "displayName")
		}
	}
	return slices.DeleteFunc(rows, func(row jsonRow) bool { return row["labelType"] == "display_name" })
}

// withoutClock removes the times at which an export or the store was written.
func withoutClock(rows []jsonRow) []jsonRow {
	for _, row := range rows {
		delete(row, "startedAt")
		delete(row, "finishedAt")
		if row["kind"] == "temporal_work_burst" || row["kind"] == "active_time_metric" {
			delete(row, "generatedAt")
		}
	}
	return rows
}

func withoutWhatViewsLack(rows []jsonRow) []jsonRow {
	for _, row := range rows {
		delete(metadataOf(row), "activeTime")
		delete(metadataOf(row), "visitRowMetrics")
		delete(metadataOf(row), "rowMetrics")
	}
	return slices.DeleteFunc(rows, func(row jsonRow) bool { return row["kind"] == "active_time_metric" })
}

// checkMoverQueries asks the SQLite export what pi-session-move asks, and writes as it does.
func (c *compatExports) checkMoverQueries(t *testing.T) {
	database := c.openSQLite(t)
	source := c.piFile("old", "c")
	destination := c.movedFile("new", "c")
	info, err := os.Stat(source)
	c.check(err)
	replacements := c.selectTexts(database, `
		SELECT b.path FROM observation_marks m
		JOIN edges e ON e.source_observation_id = m.observation_id AND e.target_observation_id = m.replacement_observation_id
		JOIN session_observations a ON a.id = m.observation_id
		JOIN session_observations b ON b.id = m.replacement_observation_id
		WHERE a.path = ? AND m.mark_type = 'deletion_candidate' AND m.confidence = 'authoritative'
			AND a.path NOT IN (SELECT source_path FROM prune_operations)
			AND e.metadata_json ->> 'sourceLinesAtEvent' = 3 AND e.metadata_json ->> 'sourceBytesAtEvent' = ?`,
		source, info.Size())
	expect(t, "the replacement of what may be pruned", replacements, []string{destination})

	sessionsBefore := c.selectTexts(database, "SELECT count(*) FROM sessions")
	_, err = database.Exec("INSERT OR REPLACE INTO sessions VALUES ('movers_id', 'pi', NULL, ?"+
		strings.Repeat(", NULL", 9)+", '{}')", destination)
	c.check(err)
	targets := c.selectTexts(database, `
		SELECT s.id || ' ' || o.path || ' ' || active_leaf_session_ids_json FROM sessions s
		JOIN thread_members m ON m.session_id = s.id
		JOIN thread_resume_targets t ON t.thread_id = m.thread_id AND t.recommended_session_id = s.id
		JOIN session_observations o ON o.session_id = s.id
		WHERE s.canonical_key = ?`, destination)
	expect(t, "the resume target", targets, []string{"movers_id " + destination + ` ["movers_id"]`})
	expect(t, "sessions", c.selectTexts(database, "SELECT count(*) FROM sessions"), sessionsBefore)
}
