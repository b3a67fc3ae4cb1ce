package site

import "math"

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

func (p *page) barChart(chart barChart) {
	const top, below = 8.0, 20.0
	most := 0.0
	for _, b := range chart.bars {
		total := 0.0
		for _, s := range b.segments {
			total += s.value
		}
		most = max(most, total)
	}
	base, step := chart.height-below, roundStep(most/math.Floor(chart.height/45))
	lines := max(math.Ceil(most/step), 1)
	scale := (base - top) / (lines * step)
	p.add(`<div class="plot"><svg class="chart" height="{}" tabindex="0" role="img" aria-label="{}">`, chart.height, chart.title)
	for line := 0.0; line <= lines; line++ {
		y := base - line*step*scale
		p.add(`<line class="grid" x2="100%" y1="{}" y2="{}"/><text x="-8" y="{}" text-anchor="end">{}</text>`, y, y, y+4, chart.axis(line*step))
	}
	slot := 100 / float64(len(chart.bars))
	for i, b := range chart.bars {
		x, y := float64(i)*slot, base
		if b.label != "" {
			p.add(`<text x="{}%" y="{}" text-anchor="middle">{}</text>`, x+slot/2, chart.height-4, b.label)
		}
		if b.tip == "" {
			continue
		}
		p.add(`<g{}><rect class="hit" x="{}%" width="{}%" height="{}"/>`, b.tip, x, slot, base)
		for _, s := range b.segments {
			if height := s.value * scale; height > 0 {
				y -= height
				p.add(`<rect class="{}" x="{}%" y="{}" width="{}%" height="{}"/>`, s.class, x+slot*0.13, y, slot*0.74, height)
			}
		}
		p.add(`</g>`)
	}
	p.add(`</svg></div>`)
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
