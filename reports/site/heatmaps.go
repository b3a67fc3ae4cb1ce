package site

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/totals"
)

const (
	// heatRow is the height of a row, and heatTop that of the headings, in pixels.
	heatRow = 19.0
	heatTop = 18.0
	// halfYear is as many weeks as fit beside another card.
	halfYear = 27
	// maxYears bounds the calendars of a store with a wrong date in it.
	maxYears = 6
)

var weekdays = [7]string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}

// shades are the limits of a heat map's four colours: the quartiles of what is not zero.
type shades [3]time.Duration

func newShades(values []time.Duration) (limits shades) {
	values = slices.DeleteFunc(slices.Clone(values), func(d time.Duration) bool { return d == 0 })
	if len(values) == 0 {
		return limits
	}
	slices.Sort(values)
	for i := range limits {
		limits[i] = values[len(values)*(i+1)/4]
	}
	return limits
}

// of returns a colour from 1 to 4, or 0 for no activity.
func (s shades) of(value time.Duration) int {
	if value == 0 {
		return 0
	}
	return 1 + limitsReached(s[:], value)
}

func (p *page) shadeLegend(limits shades) {
	p.add(`<ul class="legend scale"><li><i class="h1"></i>Under {}</li>`, render.Duration(limits[0]))
	for i, limit := range limits {
		p.add(`<li><i class="h{}"></i>{}+</li>`, i+2, render.Duration(limit))
	}
	p.add(`</ul>`)
}

// heatMap is a grid with a row for each weekday.
type heatMap struct {
	title   string
	columns int
	heading func(column int) string
	// cell returns a cell's shade and its tip. A cell without a tip is not drawn.
	cell func(column, weekday int) (shade int, tip markup)
}

func (p *page) heatMap(m heatMap) {
	p.add(`<div class="scroll latest"><div class="heat{}">`, when(m.columns > halfYear, " year"))
	p.add(`<svg class="chart" height="{}" tabindex="0" role="img" aria-label="{}">`, heatTop+7*heatRow, m.title)
	for row := 0; row < len(weekdays); row += 2 {
		p.add(`<text x="-30" y="{}">{}</text>`, heatTop+float64(row)*heatRow+12, weekdays[row])
	}
	slot := 100 / float64(m.columns)
	for column := range m.columns {
		x := float64(column) * slot
		if heading := m.heading(column); heading != "" {
			p.add(`<text x="{}%" y="10">{}</text>`, x, heading)
		}
		for row := range weekdays {
			if shade, detail := m.cell(column, row); detail != "" {
				p.add(`<rect class="h{}" x="{}%" y="{}" width="{}%" height="{}" rx="3"{}/>`,
					shade, x, heatTop+float64(row)*heatRow, slot*0.85, heatRow-3, detail)
			}
		}
	}
	p.add(`</svg></div></div>`)
}

// calendar is the active time of each day, up to the last that is drawn.
type calendar struct {
	byDay   map[string]totals.TimeSum
	limits  shades
	lastDay time.Time
}

func (c calendar) heatMap(firstMonday time.Time, weeks int) heatMap {
	return heatMap{
		title:   "Active time by day",
		columns: weeks,
		heading: func(week int) string {
			monday := firstMonday.AddDate(0, 0, 7*week)
			if monday.Day() > 7 || week == weeks-1 {
				return ""
			}
			return monday.Format("Jan")
		},
		cell: func(week, weekday int) (int, markup) {
			day := firstMonday.AddDate(0, 0, 7*week+weekday)
			if day.After(c.lastDay) {
				return 0, ""
			}
			active := c.byDay[day.Format(time.DateOnly)].Active
			return c.limits.of(active), tip(day.Format("Mon "+dateLayout), describeActive(active))
		},
	}
}

// calendarCard draws the days of the last weeks, and those of earlier years on request.
func (s *site) calendarCard(p *page, class markup, weeks int) {
	days := totals.Time(s.Ledger, s.Query(totals.ByDay))
	var values []time.Duration
	for _, day := range days.Groups {
		values = append(values, day.Active)
	}
	c := calendar{byDay: timesByKey(days), limits: newShades(values), lastDay: s.lastDay()}
	hasActivityBefore := func(day time.Time) bool {
		return len(days.Groups) > 0 && days.Groups[0].Key[0] < day.Format(time.DateOnly)
	}
	first := mondayOf(c.lastDay).AddDate(0, 0, -7*(weeks-1))
	p.card(class, "Calendar", render.Plural(len(days.Groups), "day")+" with activity in all.", func() {
		p.heatMap(c.heatMap(first, weeks))
		p.shadeLegend(c.limits)
		for year := 1; year < maxYears && hasActivityBefore(first); year++ {
			last := first.AddDate(0, 0, -1)
			first = first.AddDate(0, 0, -7*maxWeeks)
			p.add(`<details><summary>{} – {}</summary>`, first.Format(dateLayout), last.Format(dateLayout))
			p.heatMap(c.heatMap(first, maxWeeks))
			p.add(`</details>`)
		}
	})
}

func describeActive(active time.Duration) string {
	if active == 0 {
		return "No activity"
	}
	return render.Duration(active) + " active"
}

// byHourOfWeek cuts blocks at the full hours of a zone's clock. Hour 0 begins Monday.
func byHourOfWeek(blocks []totals.Block, zone *time.Location) (hours [7 * 24]time.Duration) {
	for _, block := range blocks {
		for start := block.Start; start < block.End; {
			clock := start.In(zone)
			elapsed := record.Time((clock.Minute()*60+clock.Second())*1000 + clock.Nanosecond()/1e6)
			end := min(block.End, start-elapsed+record.Time(time.Hour.Milliseconds()))
			hours[daysSinceMonday(clock)*24+clock.Hour()] += totals.Block{Start: start, End: end}.Duration()
			start = end
		}
	}
	return hours
}

func describeHourOfWeek(hour int) string {
	return fmt.Sprintf("%s %02d:00–%02d:00", weekdays[hour/24], hour%24, hour%24+1)
}

func (s *site) hoursCard(p *page, class markup) {
	hours := byHourOfWeek(s.time.Union(), s.Zone)
	limits := newShades(hours[:])
	busiest := slices.Index(hours[:], slices.Max(hours[:]))
	p.card(class, "Hours of the week", "Busiest on "+describeHourOfWeek(busiest)+".", func() {
		p.heatMap(heatMap{
			title:   "Active time by hour of the week",
			columns: 24,
			heading: func(hour int) string {
				if hour%3 != 0 {
					return ""
				}
				return strconv.Itoa(hour) + "h"
			},
			cell: func(hour, weekday int) (int, markup) {
				i := weekday*24 + hour
				return limits.of(hours[i]), tip(describeHourOfWeek(i), describeActive(hours[i]))
			},
		})
		p.shadeLegend(limits)
	})
}
