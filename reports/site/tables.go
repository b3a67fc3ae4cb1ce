package site

import (
	"cmp"
	"strings"

	"astore/reports/render"
)

// onPhoneHidden is the drop order of the columns that a phone leaves out.
const onPhoneHidden = 1

func markupColumn[R any](title string, content func(R) markup) render.Column[R] {
	return render.CellColumn(title, "", func(row R) render.Cell { return render.Cell{HTML: content(row)} })
}

func figureColumn[R any](title string, content func(R) markup) render.Column[R] {
	return render.NumberColumn(title, "", func(row R) render.Cell { return render.Cell{HTML: content(row)} })
}

// table draws a table and its notes. A script lets it be sorted and searched.
func (p *page) table(table render.Table) {
	view := table.View(render.Text)
	if !view.IsEmpty() {
		p.grid(view)
	}
	for _, note := range view.Notes {
		p.add(`<p class="note">{}</p>`, withCode(note))
	}
}

func (p *page) grid(view render.Table) {
	classes := make([]markup, len(view.Headers))
	p.add(`<div class="scroll"><table class="written"><thead><tr>`)
	for i, header := range view.Headers {
		classes[i] = columnClass(header)
		p.add(`<th scope="col" class="{}">{}</th>`, classes[i], header.Title)
	}
	p.add(`</tr></thead><tbody>`)
	section := markup("tbody")
	for _, row := range view.Rows {
		// A total stays last, however the rows are sorted.
		if row.IsTotal() {
			section = "tfoot"
			p.add(`</tbody><tfoot>`)
		}
		p.add(`<tr>`)
		for i, cell := range row.Cells {
			p.add(`<td class="{}" data-exact="{}">{}</td>`, classes[i], cell.Exact, cmp.Or(cell.HTML, escape(cell.Text)))
		}
		p.add("</tr>\n")
	}
	p.add(`</{}></table></div>`, section)
}

func columnClass(header render.Header) markup {
	var classes []string
	if header.IsNumeric {
		classes = append(classes, "number")
	}
	if header.DropOrder > 0 {
		classes = append(classes, "optional")
	}
	return markup(strings.Join(classes, " "))
}
