package store

import (
	"bytes"
	"os"
	"testing"
	"time"

	"astore/load/internal/duck"
	"astore/load/storedir"
)

func TestAQueryWritesNothing(t *testing.T) {
	t.Parallel()
	dir := storedir.Dir(t.TempDir())
	commitSession(t, dir, "only")
	before := must(os.ReadFile(dir.StorePath()))(t)
	entries := len(must(os.ReadDir(string(dir)))(t))

	queries := []string{
		"EXPORT DATABASE " + duck.Quote(dir.Path("exported")),
		"USE memory; DETACH store; ATTACH " + duck.Quote(dir.StorePath()) + " AS store; DELETE FROM store.sessions",
		"SET disabled_filesystems = ''",
	}
	for _, suffix := range []string{"", ".wal", ".wal.checkpoint", ".wal.recovery", ".csv"} {
		queries = append(queries, "COPY (SELECT 1) TO "+duck.Quote(dir.StorePath()+suffix)+" (use_tmp_file false)")
	}
	for _, query := range queries {
		if _, err := Query(t.Context(), dir, query, time.UTC); err == nil {
			t.Errorf("%s did not fail", query)
		}
	}
	if !bytes.Equal(must(os.ReadFile(dir.StorePath()))(t), before) || len(must(os.ReadDir(string(dir)))(t)) != entries {
		t.Error("the store or its folder changed")
	}
	if rows := must(Query(t.Context(), dir, "SELECT id FROM sessions", time.UTC))(t).Rows; rows[0][0] != "only" {
		t.Errorf("got %v", rows)
	}
}
