package forget

import (
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// What one person forgets must not erase another's history. So the tombstones in another host's export
// are stored under that host's name, and remove only that host's rows. Those that would remove more are
// pending. If a person accepts them, they are added to the sidecar, and cover all hosts from then on.

// CodePending is the code of the problem that pending tombstones are.
const CodePending = "pending_forget"

// Received are the tombstones of one export.
type Received struct {
	// Host is as files record it: empty for this machine.
	Host string
	// Path is that of the export's manifest.
	Path       string
	Tombstones []record.Tombstone
}

func coversAllHosts(t record.Tombstone) bool { return t.Host == "" }

// forAllHosts returns a tombstone as the sidecar would have it.
func forAllHosts(t record.Tombstone) record.Tombstone {
	return record.Tombstone{Kind: t.Kind, Before: t.Before, Hashes: t.Hashes}
}

// Receive stores an export's tombstones under its host, but for those that cover all hosts already or
// are about to be added. It returns the new ones. It also reports whether the host may now have rows
// that its tombstones cover: some of them are new, or the export is from before some of them.
func Receive(inv *ledger.Inventory, export Received, added []record.Tombstone) (fresh []record.Tombstone, mustApply bool) {
	known := OfHost(inv.Tombstones, export.Host)
	fresh = lacking(slices.Concat(known, OfHost(inv.Tombstones, ""), added), export.Tombstones)
	for _, t := range fresh {
		t.SourceLine = record.SourceLine{Path: export.Path, Key: t.Identity().WithString(export.Host)}
		t.Host = export.Host
		t.Pending = false
		inv.Tombstones = append(inv.Tombstones, t)
	}
	return fresh, len(fresh) > 0 || len(lacking(export.Tombstones, known)) > 0
}

// OfHost returns the tombstones that are stored under a host, as ones that Apply obeys.
func OfHost(stored []record.Tombstone, host string) []record.Tombstone {
	var found []record.Tombstone
	for _, t := range stored {
		if t.Host == host && !t.Excluded {
			found = append(found, forAllHosts(t))
		}
	}
	return found
}

// lacking returns those of the offered tombstones that are not among the known ones, each once.
func lacking(known, offered []record.Tombstone) []record.Tombstone {
	isKnown := identitiesOf(known)
	var fresh []record.Tombstone
	for _, t := range offered {
		if key := t.Identity(); !isKnown[key] {
			isKnown[key] = true
			fresh = append(fresh, t)
		}
	}
	return fresh
}

func identitiesOf(tombstones []record.Tombstone) map[record.Key]bool {
	identities := make(map[record.Key]bool, len(tombstones))
	for i := range tombstones {
		identities[tombstones[i].Identity()] = true
	}
	return identities
}

// WouldRemoveEvents reports whether tombstones cover any event of the facts, which it leaves as they are.
func WouldRemoveEvents(facts *ledger.Facts, host string, tombstones []record.Tombstone) bool {
	trial := &ledger.Facts{
		Inventory: facts.Inventory,
		Events:    slices.Clone(facts.Events),
		Usage:     slices.Clone(facts.Usage),
		Tools:     slices.Clone(facts.Tools),
		Details:   slices.Clone(facts.Details),
	}
	Apply(trial, Rules{Host: host, Tombstones: tombstones})
	return len(trial.Events) < len(facts.Events)
}

// MarkPending makes some of a host's stored tombstones pending.
func MarkPending(inv *ledger.Inventory, host string, tombstones []record.Tombstone) {
	isMeant := identitiesOf(tombstones)
	for i := range inv.Tombstones {
		if t := &inv.Tombstones[i]; t.Host == host && isMeant[t.Identity()] {
			t.Pending = true
		}
	}
}

// Settle ends the wait of the tombstones that were accepted or declined, and reports whether any was waiting.
func Settle(inv *ledger.Inventory, decided []record.Tombstone) (wasPending bool) {
	isDecided := identitiesOf(decided)
	for i := range inv.Tombstones {
		if t := &inv.Tombstones[i]; t.Pending && isDecided[t.Identity()] {
			t.Pending = false
			wasPending = true
		}
	}
	return wasPending
}

// Pending returns the tombstones that wait for a decision, as ones that Apply obeys. With hosts, it
// returns only theirs.
func Pending(stored []record.Tombstone, hosts ...string) []record.Tombstone {
	var pending []record.Tombstone
	for _, t := range stored {
		if t.Pending && (len(hosts) == 0 || slices.Contains(hosts, t.Host)) {
			pending = append(pending, forAllHosts(t))
		}
	}
	return pending
}

// PendingProblems returns a problem for each host that has pending tombstones.
func PendingProblems(stored []record.Tombstone) []record.Problem {
	var problems []record.Problem
	isListed := map[string]bool{}
	for _, t := range stored {
		if !t.Pending || isListed[t.Host] {
			continue
		}
		isListed[t.Host] = true
		problems = append(problems, record.Problem{
			Path: t.Path,
			Code: CodePending,
			Message: fmt.Sprintf("host %s has forgotten work that other hosts have too, and theirs was kept; "+
				"`astore forget --pending` shows it, and then --yes removes it or --keep keeps it", t.Host),
		})
	}
	return problems
}
