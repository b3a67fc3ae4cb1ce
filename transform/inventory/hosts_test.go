package inventory_test

import (
	"fmt"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/forget"
	"astore/transform/inventory"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// teamFacts has old work of this machine, of ed, and of both, and new work of ed.
func teamFacts() *ledger.Facts {
	b := factstest.New()
	b.Session("mine", "/w/app").Respond(0, 1)
	b.Session("ed-alone", "/w/hushhush").Respond(1, 10).File.Host = "ed"
	b.Session("both", "/w/app").Respond(2, 100).OnHost("ed")
	b.Session("recent", "/w/app").Respond(90, 1000).File.Host = "ed"
	b.Checkouts = []record.Checkout{{Folder: "/w/app"}, {Host: "ed", Folder: "/w/hushhush"}}
	return b.Facts()
}

var edForgets = forget.Received{Host: "ed", Path: "/share/manifest", Tombstones: forget.TimeTombstones(factstest.At(50))}

func TestAHostsTombstonesRemoveOnlyWhatItHeld(t *testing.T) {
	facts := teamFacts()
	forget.Receive(&facts.Inventory, edForgets, nil)
	factstest.Expect(t, "they cover no other host", forget.Apply(facts, forget.Rules{Host: factstest.Host}).IsEmpty, true)

	inventory.ForgetOnHost(facts, "ed")
	l := factstest.Derive(facts)
	factstest.Expect(t, "sessions", factstest.Tokens(l, totals.BySession), map[string]int64{"mine": 1, "both": 100, "recent": 1000})
	factstest.Expect(t, "hosts", factstest.Tokens(l, totals.ByHost), map[string]int64{factstest.Host: 101, "ed": 1000})
	factstest.Expect(t, "checkouts", facts.Checkouts, []record.Checkout{{Folder: "/w/app"}})
	factstest.Expect(t, "a trace", strings.Contains(fmt.Sprint(facts.Inventory), "hushhush"), false)
	factstest.Expect(t, "a repeat changes nothing", inventory.ForgetOnHost(facts, "ed").IsEmpty, true)

	inventory.KeepExportable(&facts.Inventory, nil, "")
	factstest.Expect(t, "tombstones in this machine's export", len(facts.Tombstones), 0)
}

func TestWiderTombstonesWaitForADecision(t *testing.T) {
	facts := teamFacts()
	fresh, _ := forget.Receive(&facts.Inventory, edForgets, nil)
	inventory.ForgetOnHost(facts, "ed")
	factstest.Expect(t, "they reach further", forget.WouldRemoveEvents(facts, factstest.Host, fresh), true)
	factstest.Expect(t, "events after the trial", len(facts.Events), 3)
	earlier := forget.TimeTombstones(factstest.At(-1))
	factstest.Expect(t, "earlier ones reach further", forget.WouldRemoveEvents(facts, factstest.Host, earlier), false)

	forget.MarkPending(&facts.Inventory, "ed", fresh)
	factstest.Expect(t, "the problem", factstest.Derive(facts).Problems[0].Code, forget.CodePending)
	factstest.Expect(t, "pending", forget.Pending(facts.Tombstones), edForgets.Tombstones)
	factstest.Expect(t, "pending of another host", len(forget.Pending(facts.Tombstones, "ana")), 0)
	forget.Settle(&facts.Inventory, fresh)
	factstest.Expect(t, "problems once it is decided", len(factstest.Derive(facts).Problems), 0)
}

func TestTombstonesAreAppliedWhenRowsMayHaveComeBack(t *testing.T) {
	var inv ledger.Inventory
	mustApply := func(export forget.Received) bool {
		_, must := forget.Receive(&inv, export, nil)
		return must
	}
	factstest.Expect(t, "new ones", mustApply(edForgets), true)
	factstest.Expect(t, "the same again", mustApply(edForgets), false)
	factstest.Expect(t, "an export from before them", mustApply(forget.Received{Host: "ed"}), true)

	// The first release copied a host's tombstones into the sidecar, where they cover all hosts.
	inv.Tombstones = forget.TimeTombstones(factstest.At(50))
	factstest.Expect(t, "those that the sidecar has", mustApply(edForgets), false)
}
