package quota

import (
	"strings"
	"testing"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/totals"
)

var at = factstest.At

// morning has a quota that two projects fill until it refuses them, and a client without readings or prices.
func morning() *ledger.Ledger {
	spend := func(s *factstest.Session, minute int, dollars float64) *factstest.Session {
		return s.Bill(minute, record.UsageAmounts{Tokens: record.Tokens{Output: 100}, ClientCost: dollars})
	}
	reading := func(percent float64) record.DetailValues {
		return record.DetailValues{Type: record.QuotaReading, Name: "spark", WindowMinutes: 300, UsedPercent: percent, ResetsAt: at(300)}
	}
	b := factstest.New()
	shop := b.Session("shop", "/shop").Note(0, reading(0))
	spend(b.Session("blog", "/blog"), 1, 1)
	spend(shop, 61, 3).Note(61, reading(80))
	shop.Note(120, record.DetailValues{Type: record.LimitHit, Name: "five", WindowMinutes: 300, ResetsAt: at(300)})
	b.Session("other", "/shop").Respond(70, 50).Observation.Provider = "other"
	return b.Ledger()
}

// expectShown checks that a pipe gets these lines among others, however their columns are padded.
func expectShown(t *testing.T, answer render.Answer, lines ...string) {
	t.Helper()
	var out strings.Builder
	if err := (render.Screen{}).Write(&out, answer.Table()); err != nil {
		t.Fatal(err)
	}
	shown := strings.Join(strings.Fields(out.String()), " ")
	for _, line := range lines {
		if !strings.Contains(shown, line) {
			t.Errorf("%q is not in:\n%s", line, out.String())
		}
	}
}

func TestBlocksShowTheirProjectsAndHowTheyWillEnd(t *testing.T) {
	expectShown(t, NewBlocks(morning(), totals.Query{}, at(120), false),
		"2026-01-01 09:00 14:00 client 200 $4.00 $4.00 shop 75%, blog 25%",
		"2026-01-01 10:00 ~15:00 other 50 unpriced shop",
		"client has 3h 00m left, until 14:00. At $4.00 an hour it will come to $16.00.",
	)
	expectShown(t, NewBlocks(morning(), totals.Query{}, at(120), true), "client: 3h 00m left", "blog 1 100 $1.00 25%")
	expectShown(t, NewBlocks(morning(), totals.Query{}, at(360), true), "No block is running.")
}

func TestALimitKeepsTheNewestBlocks(t *testing.T) {
	blocks := NewBlocks(morning(), totals.Query{}, at(310), false)
	blocks.Limit(1)
	factstest.Expect(t, "blocks", []any{len(blocks.Blocks), blocks.Blocks[0].Provider, blocks.OmittedRows}, []any{1, "other", 1})
}

func TestLimitsShowPaceUsersAndLockouts(t *testing.T) {
	expectShown(t, NewLimits(morning(), totals.Query{}, at(150)),
		"client spark, 5 hours 80% 30% over 14:00, in 2h 30m 1h 29m ago",
		"runs out at 12:07",
		"No quota readings were recorded by other.",
		"shop 60% blog 20%",
		"1 lockout, 30m in all",
		"2026-01-01 11:00 client, 5 hours 30m $4.00 shop 75%, blog 25%",
		"client is locked out until 14:00",
	)
	expectShown(t, NewLimits(morning(), totals.Query{}, at(3*factstest.Day)), "was 80% expired 2d 19h ago", "1 lockout, 3h 00m in all")
}
