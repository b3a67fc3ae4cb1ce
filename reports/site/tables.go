package site

import (
	"cmp"
	"strings"

	"astore/reports/answers"
	"astore/reports/render"
)

// maxRows bounds the long tables; the prompt and the store have them whole.
const maxRows = 500

// onPhoneHidden is the drop order of the columns that a phone leaves out.
const onPhoneHidden = 1

func markupColumn[R any](title string, content func(R) markup) render.Column[R] {
	return render.CellColumn(title, "", func(row R) render.Cell { return render.Cell{HTML: content(row)} })
}

func figureColumn[R any](title string, content func(R) markup) render.Column[R] {
	return render.NumberColumn(title, "", func(row R) render.Cell { return render.Cell{HTML: content(row)} })
}

// meterColumn draws a share from 0 to 100. Its heading is blank, which an empty title cannot say.
func meterColumn[R any](percentage func(R) float64) render.Column[R] {
	return markupColumn(" ", func(row R) markup { return meter(percentage(row)) }).Droppable(onPhoneHidden)
}

// amountColumns shows active time, cost and tokens.
func amountColumns[R any](figures func(R) answers.Figures) []render.Column[R] {
	return render.ColumnsOf(figures,
		figureColumn("Active", activeFigure),
		figureColumn("Cost", costFigure),
		figureColumn("Tokens", tokensFigure).Droppable(onPhoneHidden),
	)
}

// writeRows draws a table of at most limit rows, and says how many it leaves out.
func writeRows[R any](p *page, rows []R, limit int, columns ...render.Column[R]) {
	p.table(render.NewTable(firstN(rows, limit), columns...))
	p.omitted(len(rows) - limit)
}

// table draws a table and its notes. A script gives a long one a filter.
func (p *page) table(table render.Table) {
	const longRows = 25
	view := table.View(render.Text)
	classes := make([]markup, len(view.Headers))
	p.add(`<div class="scroll"><table{}><thead><tr>`, when(len(view.Rows) > longRows, ` class="long"`))
	for i, header := range view.Headers {
		classes[i] = columnClass(header)
		p.add(`<th scope="col" class="{}">{}</th>`, classes[i], header.Title)
	}
	p.add(`</tr></thead><tbody>`)
	for _, row := range view.Rows {
		p.add(`<tr>`)
		for i, cell := range row.Cells {
			p.add(`<td class="{}">{}</td>`, classes[i], cmp.Or(cell.HTML, escape(cell.Text)))
		}
		p.add("</tr>\n")
	}
	p.add(`</tbody></table></div>`)
	for _, note := range view.Notes {
		p.note(note)
	}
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

func (p *page) omitted(count int) {
	if count > 0 {
		p.note("And " + render.Count(count) + " more, not listed.")
	}
}
