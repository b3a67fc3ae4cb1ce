//go:build e2e

package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

// duckDBPackages are the versions of @duckdb/node-api that have the oldest DuckDB that docs/schema.md
// names, and the newest. Each begins with its DuckDB's version.
var duckDBPackages = []string{"1.2.2-alpha.19", "2.0.0-r.1"}

//go:embed testdata/read_store.cjs
var readStoreScript string

func TestE2EOtherDuckDBVersionsReadEveryTableAndView(t *testing.T) {
	h := newCompatHome(t)
	type textRow struct{ Text string }
	var names, queries []string
	for _, row := range ask[[]textRow](h.testHome, "sql", "--no-refresh",
		"SELECT table_schema || '.' || table_name AS text FROM information_schema.tables ORDER BY text") {
		names = append(names, row.Text)
		queries = append(queries, checksumQuery(row.Text))
	}
	expect(t, "the store has its tables and views", len(names) > len(compatColumns()), true)
	want := map[string]bool{}
	for _, row := range ask[[]textRow](h.testHome, "sql", "--no-refresh", strings.Join(queries, " UNION ALL ")) {
		want[row.Text] = true
	}

	for _, packageVersion := range duckDBPackages {
		t.Run(packageVersion, func(t *testing.T) {
			answers := askDuckDB(t, packageVersion, h.storePath("session-store.duckdb"), append(queries, "SELECT version()"))
			version, _, _ := strings.Cut(packageVersion, "-")
			expect(t, "version", answers[len(queries)], "v"+version)
			for i, name := range names {
				if !want[answers[i]] {
					t.Errorf("%s is not read as astore reads it: %s", name, answers[i])
				}
			}
		})
	}
}

// checksumQuery returns a query for one text with a table's name, its number of rows and a hash of all its values.
func checksumQuery(table string) string {
	return fmt.Sprintf(`SELECT concat_ws(' ', '%s', count(*), md5(string_agg(line, '' ORDER BY line))) AS text
		FROM (SELECT to_json(whole_row)::VARCHAR AS line FROM %[1]s whole_row)`, table)
}

// askDuckDB installs a version of @duckdb/node-api into a folder of the test's, and runs queries with it.
func askDuckDB(t *testing.T, packageVersion, storePath string, queries []string) []string {
	dir := t.TempDir()
	run := func(stdin, program string, args ...string) []byte {
		command := exec.Command(program, args...)
		command.Dir = dir
		command.Stdin = strings.NewReader(stdin)
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v", program, err)
		}
		return output
	}
	run("", "npm", "install", "--silent", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund",
		"--prefix", dir, "@duckdb/node-api@"+packageVersion)
	output := run(readStoreScript, "node", append([]string{"-", storePath}, queries...)...)
	var answers []string
	if err := json.Unmarshal(output, &answers); err != nil {
		t.Fatal(err)
	}
	return answers
}
