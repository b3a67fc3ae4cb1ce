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

func agentTimeFigure(f answers.Figures) markup {
	return figure("agent", f.AgentCell(), f.TimeCaveats()...)
}

func costFigure(f answers.Figures) markup { return figure("cost", f.CostCell(), f.CostCaveats()...) }

func tokensFigure(f answers.Figures) markup {
	return figure("tokens", shortTokensCell(f), f.TokenCaveats()...)
}

func sessionsFigure(f answers.Figures) markup {
	return figure("sessions", render.CountCell(f.Sessions))
}

func shortTokensCell(f answers.Figures) render.Cell {
	cell := f.TokensCell()
	if f.Tokens != nil {
		cell.Text = cell.Short
	}
	return cell
}

// describeSessions names the sub-agents apart from the sessions that they work for.
func describeSessions(f answers.Figures) string {
	text := render.Plural(f.Sessions, "session")
	if f.Subagents > 0 {
		text += " with " + render.Plural(f.Subagents, "sub-agent")
	}
	return text
}

// share returns a part of a whole as a value from 0 to 100.
func share[T ~int | ~int64 | ~float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

func percentOf[T ~int | ~int64 | ~float64](part, whole T) string {
	return render.Percent(share(part, whole))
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
