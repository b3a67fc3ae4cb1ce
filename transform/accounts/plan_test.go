package accounts_test

import (
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/accounts"
	"astore/transform/factstest"
)

// installed returns an installation that is signed in, unless the email is empty.
func installed(label, email, accountKey string, changes ...func(*record.Installation)) record.Installation {
	in := record.Installation{Label: label, Release: label, Dir: "/versions/" + label, HasBinary: true, Busy: new(false)}
	in.Login = record.Login{HasCredential: email != "", Email: email, AccountKey: accountKey}
	for _, change := range changes {
		change(&in)
	}
	return in
}

func isolated(in *record.Installation)      { in.Isolated = true }
func busy(in *record.Installation)          { in.Busy = new(true) }
func withoutBinary(in *record.Installation) { in.HasBinary = false }
func withSessions(in *record.Installation)  { in.Sessions = 1 }
func unopened(in *record.Installation)      { in.Doubt = record.MayBeAnyone }

func leasedElsewhere(in *record.Installation) {
	in.Busy = nil
	in.HasLease = true
}

func TestPlans(t *testing.T) {
	tied := []record.Account{{ID: "a1", IdentityKey: "key1", Label: "1.0", SlotOccupied: true}}
	type installations = []record.Installation
	for name, test := range map[string]struct {
		harness record.Harness
		want    string
	}{
		"the newest of one account stays, and versions compare by number": {
			record.Harness{Default: "4.0", Installations: installations{
				installed("2.10", "a@x", "key1"), installed("2.9", "a@x", "key1"), installed("3.0", "A@x", ""),
				installed("4.0", "", ""), installed("5.0", "a@x", "key1", isolated),
			}},
			"keeps 2.10, 2.9 trash, 2.10 slot, 3.0 trash, 4.0 trash, 5.0 skip, default_repointed",
		},
		"a home without a key stays alone among several accounts": {
			record.Harness{Default: "1", Installations: installations{
				installed("1", "a@x", "key1"), installed("2", "a@x", "key2"), installed("3", "a@x", ""),
			}},
			"keeps 1, 1 slot, 2 slot, 3 slot",
		},
		"one in use is deferred, and a lease on another machine cannot be judged": {
			record.Harness{Installations: installations{installed("1", "", "", leasedElsewhere), installed("2", "b@x", "key2", busy)}},
			"keeps 2, 1 unknown, 2 defer",
		},
		"without a login the newest stays": {
			record.Harness{Installations: installations{installed("1", "", ""), installed("2", "", "")}},
			"keeps 2, 1 trash, 2 canonical",
		},
		"two homes want one slot, which is taken": {
			record.Harness{Accounts: tied, Installations: installations{
				installed("1.0", "a@x", "key1"), installed("2.0", "a@x", "key1", withoutBinary),
			}},
			"keeps 2.0, 1.0 slot, 2.0 slot, slot_occupied, slot_occupied, slot_collision",
		},
		"a trashed folder is a prefix of one that stays": {
			record.Harness{Installations: installations{
				installed("2.1.2", "", "", withSessions), installed("2.1.20", "a@x", "key1", withSessions),
			}},
			"keeps 2.1.20, 2.1.2 trash, 2.1.20 slot, sessions_to_trash, prefix_hazard",
		},
		"a home that is tied to another account fails the plan": {
			record.Harness{Accounts: tied, Installations: installations{installed("1.0", "b@x", "key2")}},
			"identity_mismatch",
		},
		"what depends on an unopened credential is unknown": {
			record.Harness{Installations: installations{
				installed("1", "", ""), installed("2", "", "", unopened), installed("3", "", "", unopened), installed("4", "", ""),
			}},
			"keeps , 1 trash, 2 unknown, 3 unknown, 4 unknown",
		},
	} {
		plan := accounts.NewPlan(record.Installations{Harnesses: []record.Harness{test.harness}})
		var got []string
		for _, harness := range plan.Harnesses {
			got = append(got, "keeps "+harness.Canonical)
			for _, action := range harness.Actions {
				got = append(got, action.Label+" "+action.Kind)
			}
		}
		for _, finding := range plan.Findings {
			got = append(got, finding.Code)
		}
		factstest.Expect(t, name, strings.Join(got, ", "), test.want)
	}
}

func TestRowsFollowAFileThatAMigrationMoved(t *testing.T) {
	b := factstest.New()
	before := b.Session("a", "/w").Say(0)
	after := before.BackUp("/slots/a1")
	before.Delete()
	b.Session("deleted", "/w").Say(1).Delete()
	b.AccountMigrations = []record.AccountMigration{{Moves: []record.PathMove{{From: factstest.LiveRoot, To: "/slots/a1"}}}}
	facts := b.Facts()
	moved := accounts.FollowMigrations(&facts.Inventory)
	factstest.Expect(t, "moved", moved, []accounts.MovedObservation{{From: before.Observation.Key, To: after.Observation.Key}})
	factstest.Expect(t, "files and observations", []int{len(facts.Files), len(facts.Observations)}, []int{2, 2})
}
