package site

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"astore/reports/render"
	"astore/transform/totals"
)

const (
	minWeeks = 12
	maxWeeks = 53
	// maxSeries is how many keys get a colour of their own.
	maxSeries = 8
)

// dateOf returns a time's date as midnight UTC, where every day is as long as the next.
func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// daysSinceMonday returns 0 for a Monday and 6 for a Sunday.
func daysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func mondayOf(date time.Time) time.Time { return date.AddDate(0, 0, -daysSinceMonday(date)) }

// lastDay returns the day that the charts end on: today, unless nothing happened for a week.
func (s *site) lastDay() time.Time {
	today := dateOf(s.Now.In(s.Zone))
	for _, block := range slices.Backward(s.time.Blocks) {
		day := dateOf(block.End.In(s.Zone))
		if day.After(today) {
			continue // A wrong clock must not move the charts into the future.
		}
		if day.Before(today.AddDate(0, 0, -6)) {
			return day
		}
		break
	}
	return today
}

// chartWeeks returns the Mondays that the weekly charts show.
func (s *site) chartWeeks() []time.Time {
	const week = 7 * 24 * time.Hour
	last := mondayOf(s.lastDay())
	count := minWeeks
	if len(s.time.Blocks) > 0 {
		first := mondayOf(dateOf(s.time.Blocks[0].Start.In(s.Zone)))
		count = min(max(int(last.Sub(first)/week)+1, minWeeks), maxWeeks)
	}
	weeks := make([]time.Time, count)
	for i := range weeks {
		weeks[i] = last.AddDate(0, 0, -7*(count-1-i))
	}
	return weeks
}

func weekKeys(weeks []time.Time) []string {
	keys := make([]string, len(weeks))
	for i, week := range weeks {
		keys[i] = week.Format(time.DateOnly)
	}
	return keys
}

// weekSums has the amounts of each week and key.
type weekSums map[totals.GroupKey]weekSum

type weekSum struct {
	active   time.Duration
	cost     float64
	unpriced int64
}

func (s *site) sumWeeks(by *totals.Dimension) weekSums {
	query := s.Query(totals.ByWeek, by)
	sums := weekSums{}
	for _, group := range totals.Usage(s.Ledger, query).Groups {
		sums[group.Key] = weekSum{cost: group.Cost, unpriced: group.UnpricedTokens}
	}
	for _, group := range totals.Time(s.Ledger, query).Groups {
		amounts := sums[group.Key]
		amounts.active = group.Active
		sums[group.Key] = amounts
	}
	return sums
}

// series is one colour of the weekly charts, with a value for each week.
type series struct {
	name     string
	class    markup
	active   []time.Duration
	cost     []float64
	unpriced []int64
}

// series adds up some keys, week by week.
func (w weekSums) series(weeks []string, name string, class markup, keys ...string) *series {
	s := &series{
		name:     name,
		class:    class,
		active:   make([]time.Duration, len(weeks)),
		cost:     make([]float64, len(weeks)),
		unpriced: make([]int64, len(weeks)),
	}
	for i, week := range weeks {
		for _, key := range keys {
			amounts := w[totals.GroupKey{week, key}]
			s.active[i] += amounts.active
			s.cost[i] += amounts.cost
			s.unpriced[i] += amounts.unpriced
		}
	}
	return s
}

// largest returns a series for each of the largest keys, and one for all the rest. describe names
// and colours a key.
func (w weekSums) largest(weeks []string, describe func(key string, rank int) (string, markup)) []*series {
	keys := w.keysBySize(weeks)
	var all []*series
	for rank, key := range firstN(keys, maxSeries) {
		name, class := describe(key, rank)
		all = append(all, w.series(weeks, name, class, key))
	}
	if rest := keys[len(all):]; len(rest) > 0 {
		all = append(all, w.series(weeks, render.Plural(len(rest), "other"), "rest", rest...))
	}
	return all
}

// keysBySize returns the keys of the given weeks, by their share of the time plus their share of the cost.
func (w weekSums) keysBySize(weeks []string) []string {
	byKey := map[string]*series{}
	for group := range w {
		if week, key := group[0], group[1]; week >= weeks[0] && byKey[key] == nil {
			byKey[key] = w.series(weeks, key, "", key)
		}
	}
	keys := slices.Sorted(maps.Keys(byKey))
	all := w.series(weeks, "", "", keys...)
	sizes := map[string]float64{}
	for key, s := range byKey {
		sizes[key] = share(sum(s.active), sum(all.active)) + share(sum(s.cost), sum(all.cost))
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	return keys
}

func sum[T ~int64 | ~float64](values []T) T {
	var total T
	for _, value := range values {
		total += value
	}
	return total
}
