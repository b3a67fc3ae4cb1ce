package site

import "astore/reports/render"

// tabs shows one of up to four panes at a time. It needs no script.
type tabs struct {
	name     string
	labels   []string
	selected int
	// heading, if set, draws what stands beside the labels.
	heading func()
	pane    func(i int)
}

func (p *page) tabs(t tabs) {
	p.add(`<div class="switch">`)
	if t.heading != nil {
		p.add(`<div class="titlebar">`)
		t.heading()
	}
	p.add(`<div class="tabs" role="radiogroup" aria-label="{}">`, t.name)
	for i, label := range t.labels {
		checked := when(i == t.selected, ` checked`)
		p.add(`<label><input type="radio" name="{}" value="{}"{}>{}</label>`, t.name, i, checked, label)
	}
	p.add(`</div>{}`, when(t.heading != nil, `</div>`))
	for i := range t.labels {
		p.add(`<div class="pane-{}">`, i)
		t.pane(i)
		p.add(`</div>`)
	}
	p.add(`</div>`)
}

// tile is a headline number, within a list of the class "figures".
func (p *page) tile(title string, value, aside markup) {
	p.add(`<div class="figure"><dt>{}</dt><dd class="value">{}</dd><dd class="aside">{}</dd></div>`, title, value, aside)
}

// keyNumber is one of the numbers that head a card.
type keyNumber struct{ title, value string }

func (p *page) keyNumbers(numbers ...keyNumber) {
	p.add(`<dl class="facts">`)
	for _, number := range numbers {
		p.add(`<div><dt>{}</dt><dd class="value">{}</dd></div>`, number.title, number.value)
	}
	p.add(`</dl>`)
}

// maxLabelRunes keeps a name of any length from filling a page.
const maxLabelRunes = 300

// label returns people's text as one line of bounded length.
func label(text string) string { return render.Shorten(render.TerminalText(text), maxLabelRunes) }

// titled is a name above a line of detail.
func titled(title markup, detail string) markup {
	return format(`{}<small>{}</small>`, title, render.Shorten(detail, maxLabelRunes))
}

func badge(tone markup, text string) markup {
	return format(`<span class="badge {}">{}</span>`, tone, text)
}

// unbroken keeps a table's cell on one line.
func unbroken(content markup) markup { return format(`<span class="nowrap">{}</span>`, content) }

func meter(percentage float64) markup {
	return format(`<span class="meter"><i style="width:{}%"></i></span>`, percentage)
}

func (p *page) command(line string) { p.add(`<div class="command"><code>{}</code></div>`, line) }

func (p *page) projectLink(target *project) markup {
	if target.page == "" {
		return escape(label(target.name))
	}
	return format(`<a href="{}{}">{}</a>`, p.root, target.page, label(target.name))
}
