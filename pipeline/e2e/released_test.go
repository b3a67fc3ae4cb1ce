package e2e

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // The database/sql driver.
	json "github.com/goccy/go-json"
	"github.com/rogpeppe/go-internal/txtar"

	"astore/fixtures"
	"astore/fixtures/providers"
	"astore/load/storedir"
)

// released holds what the first release stored. Its README says how that was made.
const released = "testdata/release1"

// releasedHost is the name of the machine that it ran on.
const releasedHost = "laptop"

func (h *testHome) unzipReleased(name, dir string) {
	h.t.Helper()
	archive, err := zip.OpenReader(filepath.Join(released, name))
	h.check(err)
	h.check(errors.Join(os.CopyFS(dir, archive), archive.Close()))
}

func (h *testHome) readReleased(name string) []byte {
	h.t.Helper()
	data, err := os.ReadFile(filepath.Join(released, name))
	h.check(err)
	return data
}

type releasedTotals struct {
	Tokens                      map[string]fixtures.Tokens
	ActiveSeconds, AgentSeconds float64
	Sessions, ToolCalls         int
}

func (h *testHome) expectReleasedTotals() {
	h.t.Helper()
	var want releasedTotals
	h.check(json.Unmarshal(h.readReleased("answers.json"), &want))
	const counts = "SELECT (SELECT count(*) FROM sessions) AS sessions, count(*) AS toolCalls FROM tool_calls"
	got := ask[[]releasedTotals](h, "sql", "--no-refresh", counts)[0]
	got.Tokens = h.tokens("provider", "--no-refresh")
	maps.DeleteFunc(got.Tokens, func(_ string, tokens fixtures.Tokens) bool { return tokens == fixtures.Tokens{} })
	total := ask[timeAnswer](h, "time", "--no-refresh").Total
	got.ActiveSeconds = total.ActiveSeconds
	got.AgentSeconds = total.AgentSeconds
	expect(h.t, "totals", got, want)
}

// expectReleasedRows checks that the store has each row of some tables of the released store, in the
// columns that the release had, apart from those ignored.
func (h *testHome) expectReleasedRows(tables []string, ignored string) {
	h.t.Helper()
	h.unzipReleased("store.zip", h.path("released"))
	database, err := sql.Open("duckdb", "")
	h.check(err)
	defer database.Close()
	_, err = database.Exec(fmt.Sprintf("ATTACH '%s' AS old (READ_ONLY); ATTACH '%s' AS new (READ_ONLY)",
		h.path("released/"+storedir.StoreName), h.storePath(storedir.StoreName)))
	h.check(err)
	for _, table := range tables {
		var columns string
		const list = `SELECT string_agg('"' || column_name || '"', ', ') FROM (DESCRIBE old.%s) WHERE NOT regexp_full_match(column_name, ?)`
		h.check(database.QueryRow(fmt.Sprintf(list, table), ignored).Scan(&columns))
		var lost int
		const compare = "SELECT count(*) FROM (SELECT %[1]s FROM old.%[2]s EXCEPT ALL SELECT %[1]s FROM new.%[2]s)"
		h.check(database.QueryRow(fmt.Sprintf(compare, columns, table)).Scan(&lost))
		expect(h.t, "rows lost from "+table, lost, 0)
	}
}

// releasedHistory are the tables of history in which the released store has rows.
var releasedHistory = []string{
	"internal.files", "internal.observations", "internal.events", "internal.usage", "internal.tools", "internal.relocations",
}

func TestTheReleasedStoreOpensWhole(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"usage --no-refresh", "run"} {
		t.Run(first, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			h.unzipReleased("store.zip", h.storePath(""))
			original := h.files(h.storePath(""))[storedir.StoreName]
			h.run(strings.Fields(first)...)
			h.expectReleasedTotals()
			h.expectReleasedRows(append([]string{"internal.contexts", "internal.kinds", "internal.intake"}, releasedHistory...), "")
			if !bytes.Equal(h.files(h.storePath(""))[storedir.StoreName+".v1.bak"], original) {
				t.Error("the backup is not the released store")
			}
		})
	}
}

func TestTheReleasedExportImportsWhole(t *testing.T) {
	t.Parallel()
	// The dictionary's numbers and the cursors do not travel. Another host's files get other keys too.
	for host, ignored := range map[string]string{
		releasedHost: "context_id|kind_id|cursor",
		"another":    "context_id|kind_id|cursor|host|key|file_key|observation_key",
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			h.env["ASTORE_HOST"] = host
			h.unzipReleased("export.zip", h.path("export"))
			h.run("import", "--strict", "--adopt", h.path("export"))
			h.expectReleasedTotals()
			h.expectReleasedRows(releasedHistory, ignored)
			const unset = "SELECT count(*) AS count FROM internal.tools WHERE succeeded IS NULL OR duration_ms IS NULL"
			expect(t, "rows without the later columns", ask[[]struct{ Count int }](h, "sql", "--no-refresh", unset)[0].Count, 0)
		})
	}
}

// Short ids got other keys after the release, so its records would count beside the corrected ones.
func TestAnExportFromBeforeACorrectionCountsNothingTwice(t *testing.T) {
	t.Parallel()
	laptop := newTestHome(t)
	laptop.env["ASTORE_HOST"] = releasedHost
	laptop.unzipReleased("store.zip", laptop.storePath(""))
	laptop.unzipReleased("export.zip", laptop.path("before"))
	laptop.writeReleasedHome("claude")
	laptop.run("export", "--out", laptop.path("after"))
	want := laptop.tokens("provider", "--no-refresh")

	lead := newTestHome(t)
	lead.run("import", laptop.path("before"))
	lead.run("import", laptop.path("after"))
	expect(t, "tokens after the earlier export and the later one", lead.tokens("provider", "--no-refresh"), want)

	laptop.run("import", "--adopt", laptop.path("before"))
	expect(t, "tokens after its own earlier export", laptop.tokens("provider", "--no-refresh"), want)
}

// The name of the host is only in the store here, so a run that planned before it migrated would take
// its own export for another machine's.
func TestAMigratingRunKnowsItsOwnExport(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	delete(h.env, "ASTORE_HOST")
	h.unzipReleased("store.zip", h.storePath(""))
	h.unzipReleased("export.zip", h.path("sync"))
	h.write(".config/astore/config.yaml", []byte("sync: ~/sync\n"))
	said := h.run("run")
	if strings.Contains(said, "Imported") || !strings.Contains(said, "Exported host "+releasedHost) {
		t.Errorf("the run said:\n%s", said)
	}
	h.expectReleasedTotals()

	// The export is now in the current layout, and still whole.
	other := newTestHome(t)
	other.run("import", "--strict", h.path("sync"))
	other.expectReleasedTotals()
}

// changedKeys returns the released keys of a home that a corrected rule no longer gives. In their file,
// the reason stands above them. Such a change must come with a way to replace what the old rule stored.
func (h *testHome) changedKeys(home string) []string {
	h.t.Helper()
	text, err := os.ReadFile(filepath.Join(released, "changed", home+".txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	h.check(err)
	if !bytes.HasPrefix(text, []byte("# ")) {
		h.t.Fatalf("the changed keys of %s have no reason", home)
	}
	return strings.Split(string(text), "\n")
}

// A row that is read again under another key counts twice, since the old one stays as history.
func TestParsersGiveTheReleasedKeys(t *testing.T) {
	t.Parallel()
	homes, err := filepath.Glob(released + "/homes/*.txtar")
	if err != nil || len(homes) == 0 {
		t.Fatalf("no homes: %v", err)
	}
	for _, home := range homes {
		provider := strings.TrimSuffix(filepath.Base(home), ".txtar")
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			h.writeReleasedHome(provider)
			changed := h.changedKeys(provider)
			isGiven := map[string]bool{}
			for _, row := range ask[[]struct{ Key string }](h, "sql", `
				SELECT printf('event %016x', key) AS key FROM internal.events
				UNION SELECT printf('usage %016x', key) FROM internal.usage
				UNION SELECT printf('tool %016x', key) FROM internal.tools`) {
				isGiven[row.Key] = true
			}
			for line := range strings.Lines(string(h.readReleased("keys/" + provider + ".txt"))) {
				fields := strings.Fields(line)
				key := fields[0] + " " + fields[1]
				isListed := slices.Contains(changed, key)
				if !isGiven[key] && !isListed {
					t.Errorf("%q, of %s, is no longer given", key, fields[2])
				} else if isGiven[key] && isListed {
					t.Errorf("%q is listed as changed, but is still given", key)
				}
			}
		})
	}
}

func (h *testHome) writeReleasedHome(provider string) {
	h.t.Helper()
	for _, file := range txtar.Parse(h.readReleased("homes/" + provider + ".txtar")).Files {
		switch {
		case file.Name == "want.json":
		case strings.HasSuffix(file.Name, ".db.sql"):
			database, err := providers.Database(string(file.Data))
			h.check(err)
			h.write(strings.TrimSuffix(file.Name, ".sql"), database)
		default:
			h.write(file.Name, file.Data)
		}
	}
}
