package site

import (
	"astore/extract/record"
	"astore/reports/answers"
	"astore/reports/render"
)

// figure shows a cell with its exact value, for scripts and tests, and a sign for its caveats.
// A cell without an exact value is unknown, and is never shown as zero.
func figure(class string, cell render.Cell, caveats ...string) markup {
	if cell.Exact == "" {
		return format(`<span class="absent">{}</span>{}`, cell.Text, warning(caveats...))
	}
	return format(`<data class="{}" value="{}">{}</data>{}`, class, cell.Exact, cell.Text, warning(caveats...))
}

func activeFigure(f answers.Figures) markup {
	return figure("active", f.ActiveCell(), f.TimeCaveats()...)
}

func costFigure(f answers.Figures) markup { return figure("cost", f.CostCell(), f.CostCaveats()...) }

func tokensFigure(f answers.Figures) markup {
	return figure("tokens", shortTokensCell(f), f.TokenCaveats()...)
}

func shortTokensCell(f answers.Figures) render.Cell {
	cell := f.TokensCell()
	if f.Tokens != nil {
		cell.Text = cell.Short
	}
	return cell
}

const dateLayout = "2 Jan 2006"

func (s *site) date(at record.Time) string {
	if at == 0 {
		return "undated"
	}
	return at.In(s.Zone).Format(dateLayout)
}

// dates returns a range of dates, or a single date if both ends are on it or only one is known.
func (s *site) dates(from, to record.Time) string {
	if from == 0 || to == 0 || s.date(from) == s.date(to) {
		return s.date(max(from, to))
	}
	return s.date(from) + " – " + s.date(to)
}
