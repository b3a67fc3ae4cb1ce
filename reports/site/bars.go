package site

import (
	"math"
	"strconv"
)

// bar is one column of a chart, stacked from the bottom.
type bar struct {
	// label stands below it, if it has one.
	label    string
	tip      markup
	segments []segment
}

type segment struct {
	class markup
	value float64
}

// barChart has its horizontal positions in percent, so that it fits any width while its text keeps its size.
type barChart struct {
	title  string
	height float64
	bars   []bar
	axis   func(float64) string
}

func (c barChart) tallest() float64 {
	tallest := 0.0
	for _, b := range c.bars {
		total := 0.0
		for _, s := range b.segments {
			total += s.value
		}
		tallest = max(tallest, total)
	}
	return tallest
}

func (p *page) barChart(chart barChart) {
	// These are in pixels.
	const topMargin, labelHeight, minGridGap = 8.0, 20.0, 45.0
	// barShare is the part of its slot that a bar fills.
	const barShare = 0.74

	tallest := chart.tallest()
	baseline := chart.height - labelHeight
	gridStep := roundStep(tallest / math.Floor(chart.height/minGridGap))
	gridLines := max(math.Ceil(tallest/gridStep), 1)
	pixelsPerUnit := (baseline - topMargin) / (gridLines * gridStep)

	p.add(`<div class="plot"><svg class="chart" height="{}" tabindex="0" role="img" aria-label="{}">`,
		chart.height, chart.title)
	for line := 0.0; line <= gridLines; line++ {
		y := baseline - line*gridStep*pixelsPerUnit
		p.add(`<line class="grid" x2="100%" y1="{}" y2="{}"/>`, y, y)
		p.add(`<text x="-8" y="{}" text-anchor="end">{}</text>`, y+4, chart.axis(line*gridStep))
	}
	slot := 100 / float64(len(chart.bars))
	for i, b := range chart.bars {
		x := float64(i) * slot
		if b.label != "" {
			p.add(`<text x="{}%" y="{}" text-anchor="middle">{}</text>`, x+slot/2, chart.height-4, b.label)
		}
		if b.tip == "" {
			continue
		}
		p.add(`<g{}><rect class="hit" x="{}%" width="{}%" height="{}"/>`, b.tip, x, slot, baseline)
		y := baseline
		for _, s := range b.segments {
			if height := s.value * pixelsPerUnit; height > 0 {
				y -= height
				p.add(`<rect class="{}" x="{}%" y="{}" width="{}%" height="{}"/>`,
					s.class, x+slot*(1-barShare)/2, y, slot*barShare, height)
			}
		}
		p.add(`</g>`)
	}
	p.add(`</svg></div>`)
}

// tick formats a value on an axis.
func tick(value float64) string {
	if value >= 1000 {
		return strconv.FormatFloat(value/1000, 'f', -1, 32) + "k"
	}
	return strconv.FormatFloat(value, 'f', -1, 32)
}

// roundStep is the smallest of 1, 2 and 5 times a power of ten that is at least a value, and at least 0.01.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(max(least, 0.01))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// colour is the class of the nth series.
func colour(n int) markup { return format("c{}", n%10) }
