package site

import (
	"cmp"
	"strings"

	"astore/reports/dataset"
	"astore/reports/render"
)

// tile is a headline number, within a list of the class "figures".
func (p *page) tile(title string, value, aside markup) {
	p.add(`<div class="figure"><dt>{}</dt><dd class="value">{}</dd><dd class="aside">{}</dd></div>`, title, value, aside)
}

// titled is a name above a line of detail.
func titled(title markup, detail string) markup {
	return format(`{}<small>{}</small>`, title, dataset.Label(detail))
}

func badge(tone markup, text string) markup {
	return format(`<span class="badge {}">{}</span>`, tone, text)
}

// unbroken keeps a table's cell on one line.
func unbroken(content markup) markup { return format(`<span class="nowrap">{}</span>`, content) }

// part is a line of a list of the class "parts".
type part struct {
	name, detail, href string
	// percent is drawn as a bar. It is also the value, unless that is set.
	percent float64
	value   string
}

func (p *page) part(one part) {
	content := format(`<span>{}<small>{}</small></span><b>{}</b>`,
		dataset.Label(one.name), one.detail, cmp.Or(one.value, render.Percent(one.percent)))
	if one.percent > 0 {
		content += format(`<span class="meter"><i style="width:{}%"></i></span>`, min(one.percent, 100))
	}
	if one.href == "" {
		p.add(`<li><div>{}</div></li>`, content)
		return
	}
	p.add(`<li><a href="{}">{}</a></li>`, one.href, content)
}

// command shows a line to copy.
func (p *page) command(line string) { p.add(`<div class="command"><code>{}</code></div>`, line) }

// advice says what something cost, and what to do.
func advice(effect, remedy string) markup {
	return format(`<p class="effect">{}</p><p class="remedy">{}</p>`, effect, withCode(remedy))
}

// withCode shows what a text has between backticks as code.
func withCode(text string) markup {
	var shown markup
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 {
			shown += escape(part)
		} else {
			shown += format(`<code>{}</code>`, part)
		}
	}
	return shown
}
