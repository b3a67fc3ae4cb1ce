package site

import (
	"cmp"
	"slices"
	"time"

	"astore/reports/render"
	"astore/transform/totals"
)

func (s *site) weeklyCard(p *page, weeks []time.Time, byProject weekSums) {
	const height, maxLegendRunes = 210, 60
	keys := weekKeys(weeks)
	projectSeries := byProject.largest(keys, func(key string, rank int) (string, markup) {
		return s.projectsByKey[key].name, colour(rank)
	})
	providerSeries := s.sumWeeks(totals.ByProvider).largest(keys, func(key string, _ int) (string, markup) {
		return key, colour(s.providerRank(key))
	})
	modelSeries := s.sumWeeks(totals.ByModel).largest(keys, func(key string, rank int) (string, markup) {
		return cmp.Or(key, render.Unknown), colour(rank)
	})
	panes := [][]*series{projectSeries, providerSeries, modelSeries}
	groupings := tabs{
		name:   "Group by",
		labels: []string{"Project", "Provider", "Model"},
		pane: func(i int) {
			p.weeklyCharts(weeks, panes[i], height)
			p.add(`<ul class="legend">`)
			for _, one := range panes[i] {
				p.add(`<li><i class="{}"></i>{}</li>`, one.class, render.Shorten(one.name, maxLegendRunes))
			}
			p.add(`</ul>`)
		},
	}
	// Where the largest projects are not even half of the work, their chart would be mostly grey.
	if len(projectSeries) > maxSeries && sum(projectSeries[maxSeries].active) > s.time.Active/2 {
		groupings.selected = 1
	}
	p.card("", "Week by week", "Where the time and the money went. Parallel work counts in each colour.",
		func() { p.tabs(groupings) })
}

// weeklyCharts draws time and cost side by side.
func (p *page) weeklyCharts(weeks []time.Time, all []*series, height float64) {
	hours := barChart{title: "Active time by week", height: height, axis: func(v float64) string { return tick(v) + "h" }}
	costs := barChart{title: "Estimated cost by week", height: height, axis: func(v float64) string { return "$" + tick(v) }}
	for i := range weeks {
		hoursBar, costBar := weekBars(weeks, i, all)
		hours.bars = append(hours.bars, hoursBar)
		costs.bars = append(costs.bars, costBar)
	}
	var unpriced int64
	for _, s := range all {
		unpriced += sum(s.unpriced)
	}
	caveat := when(unpriced > 0, warning("Leaves out "+render.ShortCount(unpriced)+" tokens without a price."))
	p.add(`<div class="pair"><div><h3>Active time</h3>`)
	p.barChart(hours)
	p.add(`</div><div><h3>Estimated cost{}</h3>`, caveat)
	p.barChart(costs)
	p.add(`</div></div>`)
}

// weekBars returns the two bars of week i.
func weekBars(weeks []time.Time, i int, all []*series) (hours, cost bar) {
	const maxNameRunes = 40
	var hoursLines, costLines []string
	for _, s := range all {
		name := render.Shorten(s.name, maxNameRunes) + ": "
		if s.active[i] > 0 {
			hours.segments = append(hours.segments, segment{class: s.class, value: s.active[i].Hours()})
			hoursLines = append(hoursLines, name+render.Duration(s.active[i]))
		}
		if s.cost[i] > 0 {
			cost.segments = append(cost.segments, segment{class: s.class, value: s.cost[i]})
			costLines = append(costLines, name+render.Dollars(s.cost[i]))
		}
		if s.unpriced[i] > 0 {
			costLines = append(costLines, name+render.ShortCount(s.unpriced[i])+" tokens unpriced")
		}
	}
	heading := []string{"Week of " + weeks[i].Format(dateLayout)}
	hours.tip = when(len(hoursLines) > 0, tip(slices.Concat(heading, hoursLines)...))
	cost.tip = when(len(costLines) > 0, tip(slices.Concat(heading, costLines)...))
	hours.label = monthLabel(weeks[i], len(weeks))
	cost.label = hours.label
	return hours, cost
}

// monthLabel names a month at its first Monday. A long chart has room for only every other month.
func monthLabel(monday time.Time, weekCount int) string {
	const crowdedWeeks = 36
	if monday.Day() > 7 || weekCount >= crowdedWeeks && monday.Month()%2 == 0 {
		return ""
	}
	return monday.Format("Jan")
}
