package site

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"astore/reports/render"
	"astore/transform/totals"
)

const (
	minWeeks, maxWeeks = 12, 53
	maxSeries          = 8
)

// civil is a date as midnight UTC, where every day is as long as the next.
func civil(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

func mondayOf(date time.Time) time.Time { return date.AddDate(0, 0, -(int(date.Weekday())+6)%7) }

// lastDay is the day that the charts end on: today, unless nothing happened for a week.
func (s *site) lastDay() time.Time {
	today := civil(s.Now.In(s.Zone))
	for _, block := range slices.Backward(s.time.Blocks) {
		// A wrong clock must not move the charts into the future.
		if day := civil(block.End.In(s.Zone)); day.Before(today.AddDate(0, 0, -6)) {
			return day
		} else if !day.After(today) {
			break
		}
	}
	return today
}

// newWeeks lists the Mondays that the weekly charts show.
func (s *site) newWeeks() []time.Time {
	last, count := mondayOf(s.lastDay()), 0
	if len(s.time.Blocks) > 0 {
		count = int(last.Sub(mondayOf(civil(s.time.Blocks[0].Start.In(s.Zone)))).Hours()/(24*7)) + 1
	}
	weeks := make([]time.Time, min(max(count, minWeeks), maxWeeks))
	for i := range weeks {
		weeks[i] = last.AddDate(0, 0, -7*(len(weeks)-1-i))
	}
	return weeks
}

// weekSums has the time and usage of each week and key.
type weekSums struct {
	times map[totals.GroupKey]*totals.TimeSum
	usage map[totals.GroupKey]*totals.UsageSum
}

func (s *site) sumWeeks(by *totals.Dimension) weekSums {
	query := s.Query(totals.ByWeek, by)
	times, usage := totals.Time(s.Ledger, query).Groups, totals.Usage(s.Ledger, query).Groups
	sums := weekSums{make(map[totals.GroupKey]*totals.TimeSum, len(times)), make(map[totals.GroupKey]*totals.UsageSum, len(usage))}
	for i := range times {
		sums.times[times[i].Key] = &times[i]
	}
	for i := range usage {
		sums.usage[usage[i].Key] = &usage[i]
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
	// weight is its share of the time plus its share of the cost.
	weight float64
}

func (w weekSums) series(weeks []string, name string, class markup, keys ...string) *series {
	s := &series{name: name, class: class, active: make([]time.Duration, len(weeks)), cost: make([]float64, len(weeks)), unpriced: make([]int64, len(weeks))}
	for i, week := range weeks {
		for _, key := range keys {
			if sum := w.times[totals.GroupKey{week, key}]; sum != nil {
				s.active[i] += sum.Active
			}
			if sum := w.usage[totals.GroupKey{week, key}]; sum != nil {
				s.cost[i], s.unpriced[i] = s.cost[i]+sum.Cost, s.unpriced[i]+sum.UnpricedTokens
			}
		}
	}
	return s
}

// largest gives a series to each of the largest keys, and one to all the rest.
func (w weekSums) largest(weeks []string, describe func(key string, rank int) (string, markup)) []*series {
	found := map[string]bool{}
	for key := range w.times {
		found[key[1]] = found[key[1]] || key[0] >= weeks[0]
	}
	for key := range w.usage {
		found[key[1]] = found[key[1]] || key[0] >= weeks[0]
	}
	var all []*series
	var active time.Duration
	var cost float64
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if found[key] {
			s := w.series(weeks, key, "", key)
			all, active, cost = append(all, s), active+sum(s.active), cost+sum(s.cost)
		}
	}
	for _, s := range all {
		s.weight = share(sum(s.active), active) + share(sum(s.cost), cost)
	}
	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Compare(b.weight, a.weight) })
	var rest []string
	for rank, s := range all {
		if rank < maxSeries {
			s.name, s.class = describe(s.name, rank)
		} else {
			rest = append(rest, s.name)
		}
	}
	if rest != nil {
		all = append(all[:maxSeries], w.series(weeks, render.Plural(len(rest), "other"), "rest", rest...))
	}
	return all
}

func sum[T ~int64 | ~float64](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

func weekKeys(weeks []time.Time) []string {
	keys := make([]string, len(weeks))
	for i, week := range weeks {
		keys[i] = week.Format(time.DateOnly)
	}
	return keys
}

// weeklyCharts draws time and cost side by side.
func (p *page) weeklyCharts(weeks []time.Time, all []*series, height float64) {
	hours := barChart{"Active time by week", height, make([]bar, len(weeks)), func(v float64) string { return tick(v) + "h" }}
	costs := barChart{"Estimated cost by week", height, make([]bar, len(weeks)), func(v float64) string { return "$" + tick(v) }}
	var unpriced int64
	for i, week := range weeks {
		heading := "Week of " + week.Format(dateLayout)
		hourLines, costLines := []string{heading}, []string{heading}
		for _, s := range all {
			name := render.Shorten(s.name, 40) + ": "
			if s.active[i] > 0 {
				hours.bars[i].segments = append(hours.bars[i].segments, segment{s.class, s.active[i].Hours()})
				hourLines = append(hourLines, name+render.Duration(s.active[i]))
			}
			if s.cost[i] > 0 {
				costs.bars[i].segments = append(costs.bars[i].segments, segment{s.class, s.cost[i]})
				costLines = append(costLines, name+render.Dollars(s.cost[i]))
			}
			if s.unpriced[i] > 0 {
				unpriced, costLines = unpriced+s.unpriced[i], append(costLines, name+render.ShortCount(s.unpriced[i])+" tokens unpriced")
			}
		}
		if len(hourLines) > 1 {
			hours.bars[i].tip = tip(hourLines...)
		}
		if len(costLines) > 1 {
			costs.bars[i].tip = tip(costLines...)
		}
		if week.Day() <= 7 && (len(weeks) < 36 || week.Month()%2 == 1) {
			hours.bars[i].label, costs.bars[i].label = week.Format("Jan"), week.Format("Jan")
		}
	}
	p.add(`<div class="pair"><div><h3>Active time</h3>`)
	p.barChart(hours)
	p.add(`</div><div><h3>Estimated cost{}</h3>`, when(unpriced > 0, warning("Leaves out "+render.ShortCount(unpriced)+" tokens without a price.")))
	p.barChart(costs)
	p.add(`</div></div>`)
}

func tick(value float64) string {
	if value >= 1000 {
		return strconv.FormatFloat(value/1000, 'f', -1, 32) + "k"
	}
	return strconv.FormatFloat(value, 'f', -1, 32)
}

func (s *site) weeklyCard(p *page, weeks []time.Time, byProject weekSums) {
	keys := weekKeys(weeks)
	panes := [][]*series{
		byProject.largest(keys, func(key string, rank int) (string, markup) { return s.project(key).name, colour(rank) }),
		s.sumWeeks(totals.ByProvider).largest(keys, func(key string, _ int) (string, markup) { return key, colour(s.providerRank(key)) }),
		s.sumWeeks(totals.ByModel).largest(keys, func(key string, rank int) (string, markup) { return cmp.Or(key, unknown), colour(rank) }),
	}
	// Where the largest projects are not even half of the work, the chart would be mostly grey.
	chosen := 0
	if projects := panes[0]; len(projects) > maxSeries && sum(projects[maxSeries].active) > s.time.Active/2 {
		chosen = 1
	}
	p.card("", "Week by week", "Where the time and the money went. Parallel work counts in each colour.", func() {
		p.tabs("Group by", []string{"Project", "Provider", "Model"}, chosen, nil, func(i int) {
			p.weeklyCharts(weeks, panes[i], 210)
			p.add(`<ul class="legend">`)
			for _, one := range panes[i] {
				p.add(`<li><i class="{}"></i>{}</li>`, one.class, render.Shorten(one.name, 60))
			}
			p.add(`</ul>`)
		})
	})
}
