package limits

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/totals"
)

var at = factstest.At

func minuteOf(t record.Time) int { return int((t - at(0)) / minute) }

// spend adds a response of 100 tokens, at the client's own cost.
func spend(s *factstest.Session, minute int, dollars float64) {
	s.Bill(minute, record.UsageAmounts{Tokens: record.Tokens{Output: 100}, ClientCost: dollars})
}

func reading(percent float64, resetMinute int) record.DetailValues {
	return record.DetailValues{
		Type: record.QuotaReading, Name: "main", WindowMinutes: BlockMinutes, UsedPercent: percent, ResetsAt: at(resetMinute),
	}
}

func hit(resetMinute int) record.DetailValues {
	return record.DetailValues{Type: record.LimitHit, Name: "five", WindowMinutes: BlockMinutes, ResetsAt: at(resetMinute)}
}

// describe returns each block as its minutes and its cost, after a tilde if it is estimated.
func describe(blocks []*Block) (described []string) {
	for _, block := range blocks {
		text := fmt.Sprintf("%d-%d $%g", minuteOf(block.Start), minuteOf(block.End), block.Cost)
		if block.IsEstimated {
			text = "~" + text
		}
		described = append(described, text)
	}
	return described
}

func TestWhereBlocksLie(t *testing.T) {
	ofModel := reading(1, 500)
	ofModel.Name = "one model"
	weekly := reading(1, 200)
	weekly.WindowMinutes = 7 * 24 * 60
	for name, c := range map[string]struct {
		responses []int
		notes     map[int]record.DetailValues
		want      []string
	}{
		"from the full hour":     {responses: []int{40, 299, 300, 700}, want: []string{"~0-300 $2", "~300-600 $1", "~660-960 $1"}},
		"a hit fixes one":        {responses: []int{40, 310}, notes: map[int]record.DetailValues{200: hit(330)}, want: []string{"30-330 $2"}},
		"none overlaps the last": {responses: []int{40, 335}, notes: map[int]record.DetailValues{200: hit(330)}, want: []string{"30-330 $1", "~330-630 $1"}},
		"nor the next":           {responses: []int{10, 130}, notes: map[int]record.DetailValues{200: hit(420)}, want: []string{"~0-120 $1", "120-420 $1"}},
		"a reset moves back":     {responses: []int{40, 100}, notes: map[int]record.DetailValues{40: reading(1, 330), 100: reading(2, 290)}, want: []string{"-10-290 $2"}},
		"a reset jitters":        {responses: []int{40, 100}, notes: map[int]record.DetailValues{40: reading(1, 340), 100: reading(2, 341)}, want: []string{"40-341 $2"}},
		"an early reset":         {responses: []int{40, 200}, notes: map[int]record.DetailValues{40: reading(1, 330), 200: reading(0, 500)}, want: []string{"30-200 $1", "200-500 $1"}},
		"a reset in the past":    {responses: []int{40}, notes: map[int]record.DetailValues{40: reading(1, 20)}, want: []string{"~0-300 $1"}},
		"a weekly reset":         {responses: []int{40}, notes: map[int]record.DetailValues{40: weekly}, want: []string{"~0-300 $1"}},
		"a model's own limit":    {responses: []int{40, 250}, notes: map[int]record.DetailValues{40: reading(1, 330), 41: reading(1, 330), 250: ofModel}, want: []string{"30-330 $2"}},
	} {
		b := factstest.New()
		work := b.Session("work", "/a")
		for _, minute := range c.responses {
			spend(work, minute, 1)
		}
		for minute, values := range c.notes {
			b.Session(fmt.Sprint("note", minute), "/a").Note(minute, values)
		}
		factstest.Expect(t, name, describe(Blocks(b.Ledger(), totals.Query{})), c.want)
	}
}

func TestABlockIsOneProvidersOverAllMachinesAndProjects(t *testing.T) {
	b := factstest.New()
	spend(b.Session("shop", "/shop"), 10, 1)
	spend(b.Session("blog", "/blog").OnHost("desktop"), 130, 3)
	other := b.Session("other", "/shop")
	other.Observation.Provider = "other"
	spend(other, 70, 5)
	l := b.Ledger()

	blocks := Blocks(l, totals.Query{})
	factstest.Expect(t, "blocks", describe(blocks), []string{"~0-300 $4", "~60-360 $5"})
	first := blocks[0].Projects()[0]
	factstest.Expect(t, "the largest part", fmt.Sprint(first.Project, " ", first.Share), "/blog 0.75")
	factstest.Expect(t, "one project", describe(Blocks(l, totals.Query{Projects: []string{"/blog"}})), []string{"~0-300 $3"})

	rate, _ := blocks[0].BurnRate()
	projection, _ := blocks[0].Projection(at(180))
	factstest.Expect(t, "rate and projection", []float64{rate, projection}, []float64{2, 8})
	_, isProjected := blocks[0].Projection(at(300))
	_, hasRate := blocks[1].BurnRate()
	factstest.Expect(t, "a projection after the end, a rate of one response", []bool{isProjected, hasRate}, []bool{false, false})
}

func TestARangeOfTimeHasTheBlocksOfAllHistory(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := factstest.New()
		work := b.Session("work", "/a")
		last := 0
		for range 150 {
			// With the lower seeds, the work never pauses for long.
			last += 1 + random.IntN(200+20*int(seed))
			spend(work, last, 1)
			if random.IntN(30) == 0 {
				work.Note(last, hit(last+1+random.IntN(BlockMinutes)))
			}
		}
		l := b.Ledger()
		all := Blocks(l, totals.Query{})
		responses := 0
		for i, block := range all {
			responses += block.Responses
			if i > 0 && block.Start < all[i-1].End {
				t.Errorf("seed %d: blocks overlap: %v", seed, describe(all[i-1:i+1]))
			}
		}
		factstest.Expect(t, "responses", responses, 150)

		since := at(random.IntN(last))
		want := slices.DeleteFunc(all, func(block *Block) bool { return block.End <= since || block.Start >= since+day })
		got := Blocks(l, totals.Query{Since: since, Until: since + day})
		factstest.Expect(t, fmt.Sprint("seed ", seed), describe(got), describe(want))
	}
}

// usedBy returns the parts of a window that are not zero.
func usedBy(w *Window) map[string]float64 {
	parts := map[string]float64{"elsewhere": w.Elsewhere, "before": w.BeforeReadings}
	for _, part := range w.UsedBy {
		parts[part.Project] = math.Round(part.Points*1e6) / 1e6
	}
	for name, points := range parts {
		if points == 0 {
			delete(parts, name)
		}
	}
	return parts
}

func TestARiseIsSharedByCostAndIsUseElsewhereWithoutResponses(t *testing.T) {
	b := factstest.New()
	shop := b.Session("shop", "/shop")
	blog := b.Session("blog", "/blog")
	spend(shop, 5, 9)
	shop.Note(5, reading(10, 300))
	spend(blog, 8, 1)
	spend(shop, 10, 3)
	shop.Note(10, reading(30, 300))
	shop.Note(50, reading(37, 300))
	spend(blog, 60, 1) // No reading has seen it yet.

	window := Windows(b.Ledger(), totals.Query{})[0]
	factstest.Expect(t, "parts", usedBy(window), map[string]float64{"before": 10, "/shop": 15, "/blog": 5, "elsewhere": 7})
}

func TestAfterAResetOnlyTheNewPeriodCountsAndItBeginsEmpty(t *testing.T) {
	b := factstest.New()
	shop := b.Session("shop", "/shop")
	blog := b.Session("blog", "/blog")
	spend(shop, 5, 1)
	shop.Note(5, reading(3, 300))
	blog.Respond(400, 30).Note(400, reading(8, 700))
	// Without prices, tokens share a rise. A reading above a later one was out of order.
	blog.Respond(410, 10).Note(410, reading(21, 700))
	shop.Respond(411, 30).Note(411, reading(20, 700))

	window := Windows(b.Ledger(), totals.Query{})[0]
	factstest.Expect(t, "parts", usedBy(window), map[string]float64{"/blog": 11, "/shop": 9})
}

func TestTheNewestReadingIsTheStateThoughItsResetMovedBack(t *testing.T) {
	b := factstest.New()
	b.Session("one", "/a").Note(10, reading(70, 300)).Note(20, reading(60, 240))
	window := Windows(b.Ledger(), totals.Query{})[0]
	factstest.Expect(t, "state", fmt.Sprint(window.UsedPercent, minuteOf(window.ResetsAt)), "60 240")

	pace, _ := window.Pace(at(30))
	factstest.Expect(t, "pace", pace, 30)
	factstest.Expect(t, "runs out", minuteOf(window.RunsOutAt(at(30))), 90)
	factstest.Expect(t, "runs out when behind", window.RunsOutAt(at(200)), 0)
	_, hasPace := window.Pace(at(240))
	factstest.Expect(t, "expired", []bool{window.IsExpired(at(239)), window.IsExpired(at(240)), hasPace}, []bool{false, true, false})
}

func TestAReadingWithoutAResetLastsOneWindow(t *testing.T) {
	b := factstest.New()
	b.Session("one", "/a").Note(10, record.DetailValues{Type: record.QuotaReading, WindowMinutes: 60, UsedPercent: 5})
	window := Windows(b.Ledger(), totals.Query{})[0]
	_, hasPace := window.Pace(at(20))
	factstest.Expect(t, "expired", []bool{window.IsExpired(at(69)), window.IsExpired(at(70)), hasPace}, []bool{false, true, false})
}

func TestALockoutLastsToTheResetTheNextAnswerOrThePresent(t *testing.T) {
	unknown := record.DetailValues{Type: record.LimitHit, Name: "rate"}
	b := factstest.New()
	shop := b.Session("shop", "/shop")
	blog := b.Session("blog", "/blog")
	spend(shop, 10, 3)
	spend(blog, 20, 1)
	shop.Note(200, hit(300))
	spend(blog, 202, 7) // It was under way.
	blog.Note(210, hit(300)).Note(220, unknown)
	shop.Note(500, hit(600))
	spend(shop, 530, 1)
	shop.Note(700, unknown).Note(702, unknown).Note(800, hit(900))

	lockouts := Lockouts(b.Ledger(), totals.Query{}, at(810))
	var got []string
	for _, l := range lockouts {
		got = append(got, fmt.Sprintf("%d for %v, %d hits, $%g", minuteOf(l.Start), l.Length(), l.Hits, l.UsedUpBy.Cost))
	}
	factstest.Expect(t, "lockouts", got, []string{
		"200 for 1h40m0s, 3 hits, $4", "500 for 30m0s, 1 hits, $0", "700 for 0s, 2 hits, $0", "800 for 10m0s, 1 hits, $0",
	})
	factstest.Expect(t, "in all", LockedOut(lockouts), 140*time.Minute)
}

func TestLockoutsThatOverlapCountOnce(t *testing.T) {
	lockouts := []*Lockout{
		{Provider: "a", Start: at(0), End: at(100)},
		{Provider: "a", Start: at(10), End: at(20)},
		{Provider: "b", Start: at(50), End: at(60)},
		{Provider: "a", Start: at(90), End: at(120)},
	}
	factstest.Expect(t, "time", LockedOut(lockouts), 130*time.Minute)
}
