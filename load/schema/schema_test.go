package schema

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"astore/load/internal/duck"
	"astore/transform/inventory"
)

// Stores that the release made have had step 1, so an edit would reach only new ones. The expected
// definitions are those of such a store.
func TestStepOneMakesTheReleasedTablesOfFacts(t *testing.T) {
	conn, err := duck.Open(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.Exec(Current.steps[0]); err != nil {
		t.Fatal(err)
	}
	var tables []struct {
		SQL  string `db:"sql"`
		Rows int64  `db:"estimated_size"`
	}
	if err := conn.Select(&tables, "SELECT sql, estimated_size FROM duckdb_tables() ORDER BY schema_name, table_name"); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, table := range tables {
		got.WriteString(table.SQL + "\n")
		if isIntake := strings.Contains(table.SQL, "internal.intake("); isIntake != (table.Rows == 1) {
			t.Errorf("%d rows after %s", table.Rows, table.SQL)
		}
	}
	want, err := os.ReadFile("testdata/step1_tables.txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("step 1 has changed (-released +now):\n%s", diff)
	}
}

func TestStepsMakeOnlyTablesOfFacts(t *testing.T) {
	allowed := []string{"internal", "store_info", "internal.intake", objectsTable}
	for _, table := range inventory.Tables {
		allowed = append(allowed, table.Name)
	}
	for _, found := range objectPattern.FindAllStringSubmatch(strings.Join(Current.steps, ""), -1) {
		if !slices.Contains(allowed, found[2]) {
			t.Errorf("a step makes %s: list it in inventory.Tables, or define it in the folder derived", found[2])
		}
	}
}

func TestCommentsBecomeStatements(t *testing.T) {
	for script, want := range map[string]string{
		"-- One\n-- thing.\nCREATE TABLE t (\n    a INT, -- It's a.\n    b INT\n);\n": "COMMENT ON TABLE t IS 'One thing.';\nCOMMENT ON COLUMN t.a IS 'It''s a.';\n",
		"-- V.\nCREATE VIEW v AS SELECT\n    t.a, -- A.\n    1 AS b -- B.\nFROM t;\n": "COMMENT ON VIEW v IS 'V.';\nCOMMENT ON COLUMN v.a IS 'A.';\nCOMMENT ON COLUMN v.b IS 'B.';\n",
		"ALTER TABLE s.t ADD COLUMN c INT; -- C.\n":                                   "COMMENT ON COLUMN s.t.c IS 'C.';\n",
		"ALTER TABLE t ADD IF NOT EXISTS c INT; -- C.\n":                              "COMMENT ON COLUMN t.c IS 'C.';\n",
		"ALTER TABLE t DROP COLUMN c; -- Why.\nUPDATE t SET a = 0; -- Why.\n":         "",
	} {
		if got := commentStatements(script); got != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}
