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
	heatRow, heatTop = 19.0, 18.0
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
	if slices.Sort(values); len(values) > 0 {
		for i := range limits {
			limits[i] = values[len(values)*(i+1)/4]
		}
	}
	return limits
}

func (s shades) of(value time.Duration) int {
	if value == 0 {
		return 0
	}
	level := 1
	for level < 4 && value >= s[level-1] {
		level++
	}
	return level
}

func (p *page) shadeLegend(limits shades) {
	p.add(`<ul class="legend scale"><li><i class="h1"></i>Under {}</li>`, render.Duration(limits[0]))
	for i, limit := range limits {
		p.add(`<li><i class="h{}"></i>{}+</li>`, i+2, render.Duration(limit))
	}
	p.add(`</ul>`)
}

// heatMap draws seven rows of cells, a weekday each. cell gives no tip where there is none.
func (p *page) heatMap(title string, columns int, heading func(column int) string, cell func(column, row int) (shade int, detail markup)) {
	p.add(`<div class="scroll latest"><div class="heat{}"><svg class="chart" height="{}" tabindex="0" role="img" aria-label="{}">`,
		when(columns > halfYear, " year"), heatTop+7*heatRow, title)
	for row := 0; row < 7; row += 2 {
		p.add(`<text x="-30" y="{}">{}</text>`, heatTop+float64(row)*heatRow+12, weekdays[row])
	}
	slot := 100 / float64(columns)
	for column := range columns {
		if text := heading(column); text != "" {
			p.add(`<text x="{}%" y="10">{}</text>`, float64(column)*slot, text)
		}
		for row := range 7 {
			if shade, detail := cell(column, row); detail != "" {
				p.add(`<rect class="h{}" x="{}%" y="{}" width="{}%" height="{}" rx="3"{}/>`,
					shade, float64(column)*slot, heatTop+float64(row)*heatRow, slot*0.85, heatRow-3, detail)
			}
		}
	}
	p.add(`</svg></div></div>`)
}

// calendarCard draws the days of the last weeks, and those of earlier years on request.
func (s *site) calendarCard(p *page, class markup, weeks int) {
	days := totals.Time(s.Ledger, s.Query(totals.ByDay))
	byDay, values, lastDay := timesByKey(days), []time.Duration{}, s.lastDay()
	for _, day := range days.Groups {
		values = append(values, day.Active)
	}
	limits := newShades(values)
	draw := func(first time.Time, weeks int) {
		p.heatMap("Active time by day", weeks, func(column int) string {
			if monday := first.AddDate(0, 0, 7*column); monday.Day() <= 7 && column < weeks-1 {
				return monday.Format("Jan")
			}
			return ""
		}, func(column, row int) (int, markup) {
			day := first.AddDate(0, 0, 7*column+row)
			active := byDay[day.Format(time.DateOnly)].Active
			return limits.of(active), when(!day.After(lastDay), tip(day.Format("Mon "+dateLayout), spent(active)))
		})
	}
	first := mondayOf(lastDay).AddDate(0, 0, -7*(weeks-1))
	p.card(class, "Calendar", render.Plural(len(days.Groups), "day")+" with activity in all.", func() {
		draw(first, weeks)
		p.shadeLegend(limits)
		for year := 1; year < maxYears && len(days.Groups) > 0 && days.Groups[0].Key[0] < first.Format(time.DateOnly); year++ {
			last := first.AddDate(0, 0, -1)
			first = first.AddDate(0, 0, -7*maxWeeks)
			p.add(`<details><summary>{} – {}</summary>`, first.Format(dateLayout), last.Format(dateLayout))
			draw(first, maxWeeks)
			p.add(`</details>`)
		}
	})
}

func spent(active time.Duration) string {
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
			hours[(int(clock.Weekday())+6)%7*24+clock.Hour()] += totals.Block{Start: start, End: end}.Duration()
			start = end
		}
	}
	return hours
}

func (s *site) hoursCard(p *page, class markup) {
	hours := byHourOfWeek(s.time.Union(), s.Zone)
	limits, busiest := newShades(hours[:]), slices.Index(hours[:], slices.Max(hours[:]))
	name := func(hour int) string {
		return fmt.Sprintf("%s %02d:00–%02d:00", weekdays[hour/24], hour%24, hour%24+1)
	}
	p.card(class, "Hours of the week", "Busiest on "+name(busiest)+".", func() {
		p.heatMap("Active time by hour of the week", 24, func(hour int) string {
			if hour%3 != 0 {
				return ""
			}
			return strconv.Itoa(hour) + "h"
		}, func(hour, day int) (int, markup) {
			return limits.of(hours[day*24+hour]), tip(name(day*24+hour), spent(hours[day*24+hour]))
		})
		p.shadeLegend(limits)
	})
}
