package worktime_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"astore/transform/factstest"
	"astore/transform/totals"
	"astore/transform/worktime"
)

var byProject = worktime.Options{By: totals.ByProject}

func expect(t *testing.T, sheet worktime.Sheet, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range sheet.Entries {
		got = append(got, fmt.Sprint(entry.Date[len("2026-"):], " ", entry.Key, " ", entry.Booked.Minutes()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// twoClients overlap from minute 10 to 20. The first has two projects at once from minute 2 to 8.
func twoClients() (*factstest.Builder, totals.Query) {
	b := factstest.New()
	b.Session("shop", "/north/shop").Say(0, 20)
	b.Session("blog", "/north/blog").Say(2, 8)
	b.Session("app", "/south/app").Say(10, 36)
	return b, totals.Query{Zone: time.UTC, Groups: []totals.Set{
		{Name: "north", Patterns: []string{"/north"}},
		{Name: "south", Patterns: []string{"/south"}},
	}}
}

func TestAMomentIsSharedEqually(t *testing.T) {
	b, query := twoClients()
	expect(t, worktime.Book(b.Ledger(), query, byProject), "01-01 /north/blog 3", "01-01 /north/shop 12", "01-01 /south/app 21")
	expect(t, worktime.Book(b.Ledger(), query, worktime.Options{By: totals.ByGroup}), "01-01 north 15", "01-01 south 21")
}

func TestEachEntryIsRoundedUpUnlessItIsRound(t *testing.T) {
	b, query := twoClients()
	sheet := worktime.Book(b.Ledger(), query, worktime.Options{By: totals.ByGroup, Round: 15 * time.Minute})
	expect(t, sheet, "01-01 north 15", "01-01 south 30")
}

func TestWorkThatIsFilteredOutStillTakesItsShare(t *testing.T) {
	b, query := twoClients()
	query.Where = []totals.Filter{{By: totals.ByGroup, Patterns: []string{"south"}}}
	sheet := worktime.Book(b.Ledger(), query, byProject)
	expect(t, sheet, "01-01 /south/app 21")
	if got := sheet.Entries[0].Ceded; got != 5*time.Minute {
		t.Errorf("it ceded %v", got)
	}
}

func TestWorkIsCutAtMidnightInTheZone(t *testing.T) {
	b := factstest.New()
	b.Session("late", "/shop").Say(50, 75)
	query := totals.Query{Zone: time.FixedZone("ahead", 14*3600)}
	expect(t, worktime.Book(b.Ledger(), query, byProject), "01-01 /shop 10", "01-02 /shop 15")
}

func TestTwoPeopleDoNotShareTheirMoments(t *testing.T) {
	b := factstest.New()
	b.Session("here", "/shop").Say(0, 20)
	b.Session("there", "/shop").Say(0, 20).File.Host = "desk"
	query := totals.Query{Zone: time.UTC}
	expect(t, worktime.Book(b.Ledger(), query, byProject), "01-01 /shop 20")
	query.People = []totals.Set{{Name: "other", Patterns: []string{"desk"}}}
	expect(t, worktime.Book(b.Ledger(), query, byProject), "01-01 /shop 40")
}

func TestScriptedRunsAreLeftOutAndTakeNoShare(t *testing.T) {
	b := factstest.New()
	b.Session("typed", "/shop").Say(0, 20)
	nightly := b.Session("nightly", "/blog").Say(0, 1)
	nightly.Context.Entry = "sdk-cli"
	nightly.Respond(8, 700)
	nightly.Subagent("helper").Say(8, 10)
	query := totals.Query{Zone: time.UTC}

	sheet := worktime.Book(b.Ledger(), query, byProject)
	expect(t, sheet, "01-01 /shop 20")
	if left := sheet.Scripted; left.Time.Active != 10*time.Minute || left.Usage.Sum() != 700 {
		t.Errorf("left out %v and %d tokens", left.Time.Active, left.Usage.Sum())
	}
	withScripted := worktime.Options{By: totals.ByProject, WithScripted: true}
	expect(t, worktime.Book(b.Ledger(), query, withScripted), "01-01 /blog 5", "01-01 /shop 15")
}

func TestEntriesAddUpToTheTimeWorked(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		b := factstest.New()
		for i := range 12 {
			s := b.Session(fmt.Sprint("s", i), fmt.Sprint("/p", rng.IntN(5)))
			for minute := 800 + rng.IntN(120); len(s.Events) < 8; minute += rng.IntN(40) {
				s.Say(minute)
			}
		}
		l := b.Ledger()
		query := totals.Query{Zone: time.UTC}
		var total worktime.Entry
		for _, entry := range worktime.Book(l, query, byProject).Entries {
			total.Add(&entry)
		}
		if want := totals.Time(l, query).Total.Active; (total.Worked - want).Abs() > time.Microsecond {
			t.Errorf("seed %d: the entries add up to %v of %v", seed, total.Worked, want)
		}
	}
}
