package digest

import (
	"cmp"
	"slices"
	"strings"

	"astore/reports/answers"
	"astore/reports/render"
)

// describeTotal returns words such as "$5.00 and 2h 10m of active time in 3 sessions".
func describeTotal(total answers.Figures) string {
	var amounts []string
	switch {
	case total.KnownCost() > 0:
		amounts = append(amounts, total.CostCell().Text)
	case total.KnownTokens() > 0:
		amounts = append(amounts, render.ShortCount(total.KnownTokens())+" tokens")
	}
	if total.ActiveSeconds > 0 {
		amounts = append(amounts, total.ActiveCell().Text+" of active time")
	}
	sessions := render.Plural(total.Sessions, "session")
	if len(amounts) == 0 {
		return sessions
	}
	return render.JoinWords(amounts, "and") + " in " + sessions
}

// finding is one line on where the cost came from, or on what it gave.
type finding struct{ topic, text string }

// findingsTable has a row for each topic of which there is something to say.
func (d *Digest) findingsTable() render.Table {
	findings := []finding{
		{topic: "paid for", text: d.describeKinds()},
		{topic: "cache misses", text: d.describeMisses()},
		{topic: "abandoned forks", text: d.describePart(d.AbandonedCost, listCosts(d.AbandonedForks))},
		{topic: "sub-agents", text: d.describePart(d.Total.SubagentCost, "")},
		{topic: "agent types", text: listCosts(d.ByAgentType)},
		{topic: "skills", text: listCosts(d.BySkill)},
		{topic: "largest contexts", text: d.describeContexts()},
		{topic: "code", text: d.describeEdits()},
	}
	return render.NewTable(slices.DeleteFunc(findings, func(f finding) bool { return f.text == "" }),
		render.TextColumn("why", "", func(f finding) string { return f.topic }).NoWrap(),
		render.TextColumn("figures", "", func(f finding) string { return f.text }),
	)
}

// describePart returns a part of the cost with its share, followed by the details if there are any.
func (d *Digest) describePart(dollars float64, details string) string {
	if dollars <= 0 {
		return details
	}
	part := render.Dollars(dollars) + " (" + render.Percent(100*dollars/d.Total.KnownCost()) + ")"
	if details == "" {
		return part
	}
	return part + ": " + details
}

func (d *Digest) describeKinds() string {
	type kind struct {
		name    string
		dollars float64
	}
	cost := d.Total.CostByKind
	kinds := []kind{
		{name: "input", dollars: cost.Input},
		{name: "output", dollars: cost.Output},
		{name: "cache reads", dollars: cost.CacheRead},
		{name: "cache writes", dollars: cost.CacheWrite},
		{name: "web searches", dollars: cost.WebSearch},
	}
	slices.SortStableFunc(kinds, func(a, b kind) int { return cmp.Compare(b.dollars, a.dollars) })
	var parts []string
	for _, k := range kinds {
		if k.dollars > 0 {
			parts = append(parts, k.name+" "+d.describePart(k.dollars, ""))
		}
	}
	return strings.Join(parts, ", ")
}

func (d *Digest) describeMisses() string {
	var causes []string
	for _, misses := range d.CacheMisses {
		amount := render.ShortCount(misses.Tokens) + " tokens"
		if misses.Cost > 0 {
			amount = render.Dollars(misses.Cost)
		}
		cause := answers.DescribeMissCause(misses.Cause)
		causes = append(causes, cause+" "+amount+" in "+render.Plural(misses.Responses, "response"))
	}
	return d.describePart(d.Total.CacheMissCost, strings.Join(causes, "; "))
}

func listCosts(rows []Row) string {
	var parts []string
	for _, row := range rows {
		parts = append(parts, row.Name+" "+row.CostCell().Text)
	}
	return strings.Join(parts, ", ")
}

func (d *Digest) describeContexts() string {
	const maxNamed = 3
	var parts []string
	for _, row := range d.LargestContexts[:min(len(d.LargestContexts), maxNamed)] {
		parts = append(parts, render.ShortCount(*row.LargestContext)+" in "+answers.ShortID(string(row.Key)))
	}
	return strings.Join(parts, ", ")
}

func (d *Digest) describeEdits() string {
	var parts []string
	if d.LinesAdded+d.LinesRemoved > 0 {
		parts = append(parts, render.Plural(d.LinesAdded, "line")+" added", render.Count(d.LinesRemoved)+" removed")
	}
	if d.Commits > 0 {
		parts = append(parts, render.Plural(d.Commits, "commit"))
	}
	return strings.Join(parts, ", ")
}
