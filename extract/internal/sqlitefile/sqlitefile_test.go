package sqlitefile

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"astore/extract/internal/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// owner opens a database as its program would. One row is in the file, and one in the log alone.
func owner(t *testing.T) (*sql.DB, string) {
	path := filepath.Join(t.TempDir(), "live.db")
	db := must(sql.Open("sqlite3", fileURI(filepath.ToSlash(path), "_journal_mode=WAL")))
	t.Cleanup(func() { _ = db.Close() })
	must(db.Exec("CREATE TABLE t (v); INSERT INTO t VALUES ('secret'); PRAGMA wal_checkpoint(TRUNCATE); INSERT INTO t VALUES (2)"))
	return db, path
}

func listing(dir string) (files []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		info := must(entry.Info())
		files = append(files, fmt.Sprint(info.Name(), info.Size(), info.ModTime()))
	}
	return files
}

func TestReadsTheLogAndLeavesTheFolderAlone(t *testing.T) {
	_, live := owner(t)
	log := must(os.ReadFile(live + "-wal"))
	for name, c := range map[string]struct {
		log  []byte
		rows int
	}{
		"log": {log, 2}, "no log": {nil, 1}, "empty log": {[]byte{}, 1}, "header only": {log[:32], 1},
		"cut log": {log[:len(log)-9], 1}, "garbage": {[]byte(strings.Repeat("x", 9000)), 1},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "100%25 a?mode=rw#é.db")
			if runtime.GOOS == "windows" {
				path = strings.ReplaceAll(path, "?", "") // No name may have one there.
			}
			must(0, os.WriteFile(path, must(os.ReadFile(live)), 0o600))
			if c.log != nil {
				must(0, os.WriteFile(path+"-wal", c.log, 0o600))
			}
			before, rows := listing(dir), 0
			err := Read(path, func(db *sql.DB) error { return db.QueryRow("SELECT count(*) FROM t").Scan(&rows) })
			if err != nil || rows != c.rows {
				t.Errorf("got %d rows and %v, want %d", rows, err, c.rows)
			}
			if diff := cmp.Diff(before, listing(dir)); diff != "" {
				t.Errorf("the folder changed:\n%s", diff)
			}
		})
	}
}

func TestReadsAgainOnlyWhenPagesWereOverwritten(t *testing.T) {
	for change, want := range map[string][]int{
		"INSERT INTO t VALUES (3)":                                  {2},
		"INSERT INTO t VALUES (3); PRAGMA wal_checkpoint(TRUNCATE)": {2, 3},
	} {
		writer, path := owner(t)
		var seen []int
		err := Read(path, func(db *sql.DB) error {
			var rows int
			err := db.QueryRow("SELECT count(*) FROM t").Scan(&rows)
			if seen = append(seen, rows); len(seen) == 1 {
				must(writer.Exec(change))
			}
			return err
		})
		if err != nil || !cmp.Equal(seen, want) {
			t.Errorf("%s: saw %v and %v, want %v", change, seen, err, want)
		}
	}
}

func TestErrorsQuoteNothing(t *testing.T) {
	_, path := owner(t)
	text := filepath.Join(t.TempDir(), "text.db")
	must(0, os.WriteFile(text, []byte(strings.Repeat("secret ", 900)), 0o600))
	for _, path := range []string{path, text} {
		err := Read(path, func(db *sql.DB) error { return db.QueryRow("SELECT v FROM t").Scan(new(int)) })
		if err == nil || source.FaultOf(err).Code != CodeBadDatabase || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestFileURIHasNoHost(t *testing.T) {
	for path, want := range map[string]string{
		"/home/demo/a b#1?.db":   "file:///home/demo/a%20b%231%3F.db?mode=ro",
		"C:/Users/demo/100%.db":  "file:///C:/Users/demo/100%25.db?mode=ro",
		"//server/share/live.db": "file:////server/share/live.db?mode=ro",
	} {
		if got := fileURI(path, "mode=ro"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFindsTokenCountsInUnknownTables(t *testing.T) {
	db, _ := owner(t)
	must(db.Exec(`
		CREATE TABLE known (input_tokens); INSERT INTO known VALUES (5);
		CREATE TABLE login (access_token, token_expiry); INSERT INTO login VALUES ('7secret', 99);
		CREATE TABLE unused (output_tokens); INSERT INTO unused VALUES (0), (NULL);
		CREATE TABLE "side ""calls" (note, tokens_input); INSERT INTO "side ""calls" VALUES ('secret', 7);
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'search', 'search', 0, 'CREATE VIRTUAL TABLE search USING absent(text)');
		PRAGMA writable_schema = RESET`))
	got := must(columnsWithCounts(db, []string{"known"}))
	if want := (tableColumn{table: `side "calls`, column: "tokens_input"}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want only %v", got, want)
	}
}

func TestAMissingColumnIsSelectedAsEmpty(t *testing.T) {
	db, _ := owner(t)
	columns := must(Columns(db, "t"))
	var text, missingText string
	var number, missingNumber int64
	query := "SELECT " + columns.Text("v", "gone") + ", " + columns.Integers("v", "gone") + " FROM t WHERE v = 2"
	must(0, db.QueryRow(query).Scan(&text, &missingText, &number, &missingNumber))
	if text != "2" || missingText != "" || number != 2 || missingNumber != 0 {
		t.Errorf("got %q, %q, %d and %d", text, missingText, number, missingNumber)
	}
}
