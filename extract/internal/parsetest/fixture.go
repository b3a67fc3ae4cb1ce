package parsetest

import (
	"database/sql"
	"path/filepath"
	"testing"

	"astore/fixtures/providers"
)

// WriteFixture writes a provider's invented files below a new home, and returns that home.
func WriteFixture(t testing.TB, provider string) string {
	t.Helper()
	files, _, err := providers.Home(provider)
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	for name, data := range files {
		Write(t, home, name, string(data))
	}
	return home
}

// Execute runs statements on the SQLite database at a slash path below home, as its client would.
func Execute(t testing.TB, home, name, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite3", filepath.Join(home, filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(statements); err != nil {
		t.Fatal(err)
	}
}

// SessionIDs lists the ids of the sessions that were read, in order.
func (r *Result) SessionIDs() []string {
	var ids []string
	for _, observation := range r.Observations {
		ids = append(ids, observation.ProviderID)
	}
	return ids
}
