package site

import (
	"cmp"
	"strconv"
	"strings"

	"astore/extract/record"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// unknown stands for a value that the files do not record. It is never shown as zero.
const unknown = "unknown"

func activeText(sum totals.TimeSum) string {
	if sum.Agent == 0 && sum.SessionsWithoutTimes > 0 {
		return unknown
	}
	return render.Duration(sum.Active)
}

func tokensText(sum totals.UsageSum) string {
	if !sum.HasTokens() {
		return unknown
	}
	return render.ShortCount(sum.Sum())
}

func costText(sum totals.UsageSum) string {
	switch {
	case !sum.HasTokens():
		return unknown
	case !sum.HasCost():
		return "unpriced"
	}
	return render.Dollars(sum.Cost)
}

func timeCaveats(sum totals.TimeSum) []string {
	if sum.SessionsWithoutTimes == 0 {
		return nil
	}
	return []string{"Time is unknown for " + render.Plural(sum.SessionsWithoutTimes, "session") + " whose rows have none."}
}

func tokenCaveats(sum totals.UsageSum) (caveats []string) {
	if sum.SessionsWithoutUsage > 0 {
		caveats = append(caveats, "Tokens are unknown for "+render.Plural(sum.SessionsWithoutUsage, "session")+" without a usage record.")
	}
	if sum.WholeSessionRecords > 0 {
		caveats = append(caveats, render.Plural(sum.WholeSessionRecords, "figure")+" known only for a whole session, dated at its end.")
	}
	return caveats
}

func costCaveats(sum totals.UsageSum) []string {
	caveats := tokenCaveats(sum)
	if sum.UnpricedTokens > 0 {
		var models []string
		for _, model := range sum.UnpricedModels[:min(len(sum.UnpricedModels), 5)] {
			models = append(models, cmp.Or(model, "an unknown model"))
		}
		caveats = append(caveats, "Leaves out "+render.ShortCount(sum.UnpricedTokens)+" tokens without a price, such as those of "+strings.Join(models, ", ")+".")
	}
	if sum.ClientCost > 0 {
		caveats = append(caveats, render.Dollars(sum.ClientCost)+" of it is the clients' own estimate.")
	}
	return caveats
}

func hasFewTimes(session *ledger.Session) bool {
	return session.Messages > 0 && session.TimedEvents*2 < session.Events
}

// measure shows a rounded figure with its exact value, for scripts and tests, and its caveats.
func measure(name string, exact float64, text string, caveats []string) markup {
	if text == unknown || text == "unpriced" {
		return format(`<span class="absent">{}</span>{}`, text, warning(caveats...))
	}
	return format(`<data class="{}" value="{}">{}</data>{}`, name, strconv.FormatFloat(exact, 'f', -1, 64), text, warning(caveats...))
}

func activeOf(sum totals.TimeSum) markup {
	return measure("active", float64(sum.Active.Milliseconds())/1000, activeText(sum), timeCaveats(sum))
}

func agentTimeOf(sum totals.TimeSum) markup {
	sum.Active = sum.Agent
	return measure("agent", float64(sum.Agent.Milliseconds())/1000, activeText(sum), timeCaveats(sum))
}

func tokensOf(sum totals.UsageSum) markup {
	return measure("tokens", float64(sum.Sum()), tokensText(sum), tokenCaveats(sum))
}

func costOf(sum totals.UsageSum) markup {
	return measure("cost", sum.Cost, costText(sum), costCaveats(sum))
}

func share[T ~int | ~int64 | ~float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// percent never rounds something to nothing, or nearly all to all.
func percent(value float64) string {
	switch {
	case value > 0 && value < 0.5:
		return "<1%"
	case value >= 99.5 && value < 100:
		return ">99%"
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + "%"
}

func meter(percentage float64) markup {
	return format(`<span class="meter"><i style="width:{}%"></i></span>`, percentage)
}

const dateLayout = "2 Jan 2006"

func (s *site) date(at record.Time) string {
	if at == 0 {
		return "undated"
	}
	return at.In(s.Zone).Format(dateLayout)
}

func (s *site) dates(from, to record.Time) string {
	if first, last := s.date(from), s.date(to); first != last && from != 0 && to != 0 {
		return first + " – " + last
	}
	return s.date(max(from, to))
}
