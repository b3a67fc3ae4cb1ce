package site

import "astore/reports/render"

// column is a table's heading, with the class of its cells.
type column struct {
	title string
	class markup
}

// The classes of columns. A phone leaves out the optional ones.
const (
	text           markup = ""
	unbroken       markup = "nowrap"
	number         markup = "number"
	optional       markup = "optional"
	optionalNumber markup = "number optional"
)

// table lists up to most of count rows, and says how many it leaves out.
func (p *page) table(columns []column, count, most int, row func(i int) []markup) {
	const long = 25
	p.add(`<div class="scroll"><table{}><thead><tr>`, when(min(count, most) > long, ` class="long"`))
	for _, c := range columns {
		p.add(`<th scope="col" class="{}">{}</th>`, c.class, c.title)
	}
	p.add(`</tr></thead><tbody>`)
	for i := range min(count, most) {
		p.add(`<tr>`)
		for j, cell := range row(i) {
			p.add(`<td class="{}">{}</td>`, columns[j].class, cell)
		}
		p.add("</tr>\n")
	}
	p.add(`</tbody></table></div>`)
	p.omitted(count - most)
}

func (p *page) omitted(count int) {
	if count > 0 {
		p.note("And " + render.Count(count) + " more, not listed.")
	}
}

// plainTable shows a table of the kind that the prompt and Markdown show.
func (p *page) plainTable(table render.Table, most int) {
	table = table.View(render.Text)
	columns := make([]column, len(table.Headers))
	for i, c := range table.Headers {
		columns[i] = column{c.Title, when(c.IsNumeric, number)}
	}
	p.table(columns, len(table.Rows), most, func(i int) []markup {
		var cells []markup
		for _, cell := range table.Rows[i].Cells {
			cells = append(cells, escape(cell.Text))
		}
		return cells
	})
	for _, note := range table.Notes {
		p.note(note)
	}
}

// tabs shows one of up to four panes at a time. It needs no script.
func (p *page) tabs(name string, labels []string, chosen int, before func(), pane func(i int)) {
	p.add(`<div class="switch">`)
	if before != nil {
		p.add(`<div class="titlebar">`)
		before()
	}
	p.add(`<div class="tabs" role="radiogroup" aria-label="{}">`, name)
	for i, label := range labels {
		p.add(`<label><input type="radio" name="{}" value="{}"{}>{}</label>`, name, i, when(i == chosen, ` checked`), label)
	}
	p.add(`</div>{}`, when(before != nil, `</div>`))
	for i := range labels {
		p.add(`<div class="pane-{}">`, i)
		pane(i)
		p.add(`</div>`)
	}
	p.add(`</div>`)
}

// figure is a headline number, within a list of the class "figures".
func (p *page) figure(title string, value, aside markup) {
	p.add(`<div class="figure"><dt>{}</dt><dd class="value">{}</dd><dd class="aside">{}</dd></div>`, title, value, aside)
}

// facts are a card's key numbers, as pairs of a title and a value.
func (p *page) facts(pairs ...string) {
	p.add(`<dl class="facts">`)
	for i := 0; i < len(pairs); i += 2 {
		p.add(`<div><dt>{}</dt><dd class="value">{}</dd></div>`, pairs[i], pairs[i+1])
	}
	p.add(`</dl>`)
}

// titled is a name above a line of detail.
func titled(title markup, detail string) markup {
	return format(`{}<small>{}</small>`, title, render.Shorten(detail, 300))
}

func badge(tone markup, text string) markup {
	return format(`<span class="badge {}">{}</span>`, tone, text)
}

func (p *page) command(line string) { p.add(`<div class="command"><code>{}</code></div>`, line) }

func (p *page) projectLink(project *project) markup {
	if project.page == "" {
		return escape(label(project.name))
	}
	return format(`<a href="{}{}">{}</a>`, p.root, project.page, label(project.name))
}
