package pipeline

import (
	"context"
	"testing"
	"time"

	"astore/fixtures"
	"astore/load"
	"astore/load/compat"
	"astore/transform"
)

func TestCompatSQLite(t *testing.T) {
	h := newTestHome(t)
	_, err := fixtures.WriteDemo(h.dir, time.Now())
	h.check(err)
	h.run("run")
	dir := load.Dir(h.storePath(""))
	lock, err := dir.Lock(context.Background(), true)
	h.check(err)
	defer lock.Unlock()
	store, err := dir.Open()
	h.check(err)
	defer store.Close()
	var ledger transform.Ledger
	h.check(store.ReadLedger(&ledger))
	edition := &load.Edition{Dir: dir, Ledger: &ledger, Now: time.Now()}
	h.check(compat.ExportSQLite(lock, store, edition, h.path("a%?#.sqlite")))
	expect(t, "a second export is refused", compat.ExportSQLite(lock, store, edition, h.path("a%?#.sqlite")) != nil, true)
}
