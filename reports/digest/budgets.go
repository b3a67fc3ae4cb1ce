package digest

import (
	"fmt"
	"slices"
	"strings"

	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/budget"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Budget is a budget in the month in which the period ends, with all that the month has cost so far.
type Budget struct {
	Name    string  `json:"name"`
	Month   string  `json:"month"`
	Dollars float64 `json:"dollars"`
	answers.Spending
	// Forecast is null once the month is over, and if nothing has a price.
	Forecast *float64     `json:"forecast"`
	State    budget.State `json:"state"`
}

func newBudgets(source ledger.Source, query totals.Query, options Options) []Budget {
	wanted := slices.DeleteFunc(slices.Clone(options.Budgets), func(b budget.Monthly) bool {
		// A digest of one client must not tell of the others.
		return query.IsFiltered() && !namesGroup(query, b.Name)
	})
	budgets := []Budget{}
	for _, status := range budget.Check(source, query, wanted, query.Until-1, options.Now) {
		row := Budget{
			Name:     status.Name,
			Month:    status.Month.From.In(query.Zone).Format("2006-01"),
			Dollars:  status.Dollars,
			Spending: answers.NewSpending(status.Spent),
			State:    status.State,
		}
		if row.Cost != nil {
			row.Forecast = status.Forecast
		}
		budgets = append(budgets, row)
	}
	return budgets
}

func namesGroup(query totals.Query, group string) bool {
	isGroup := func(pattern string) bool { return strings.EqualFold(pattern, group) }
	return slices.ContainsFunc(query.Where, func(filter totals.Filter) bool {
		return filter.By == totals.ByGroup && slices.ContainsFunc(filter.Patterns, isGroup)
	})
}

func (d *Digest) budgetTable() render.Table {
	if len(d.Budgets) == 0 {
		return render.Table{}
	}
	columns := []render.Column[Budget]{
		render.TextColumn("budget for "+d.Budgets[0].Month, "", func(b Budget) string { return b.Name }),
		render.NumberColumn("limit", "", func(b Budget) render.Cell { return render.DollarsCell(b.Dollars) }),
		render.NumberColumn("spent", "", Budget.CostCell),
	}
	if slices.ContainsFunc(d.Budgets, func(b Budget) bool { return b.Forecast != nil }) {
		columns = append(columns, render.NumberColumn("forecast", "", Budget.forecastCell))
	}
	columns = append(columns, render.TextColumn("state", "", Budget.describeState))
	table := render.NewTable(d.Budgets, columns...)
	for _, b := range d.Budgets {
		if gaps := b.DescribeUncosted(); gaps != "" {
			table = table.WithNotes("Not counted against " + b.Name + ": " + gaps + ".")
		}
	}
	return table
}

func (b Budget) forecastCell() render.Cell {
	if b.Forecast == nil {
		return render.UnknownCell()
	}
	return render.DollarsCell(*b.Forecast)
}

func (b Budget) describeState() string {
	switch b.State {
	case budget.Over:
		return "over by " + render.Dollars(b.KnownCost()-b.Dollars)
	case budget.HeadingOver:
		return "heading over"
	case budget.Unknown:
		return "cannot tell"
	}
	return render.Dollars(max(0, b.Dollars-b.KnownCost())) + " left"
}

// Plan is a provider's cost at list prices, beside the part of its monthly fee that falls into the period.
type Plan struct {
	Provider   string  `json:"provider"`
	MonthlyFee float64 `json:"monthlyFee"`
	Fee        float64 `json:"fee"`
	answers.Spending
}

func newPlans(source ledger.Source, query totals.Query, fees []budget.Monthly) []Plan {
	plans := []Plan{}
	// A fee pays for all of a provider's work, so a part of that is not compared with it.
	if len(fees) == 0 || len(query.Projects)+len(query.Where) > 0 {
		return plans
	}
	query.By = []*totals.Dimension{totals.ByProvider}
	usage := map[string]totals.UsageSum{}
	for _, sum := range totals.Usage(source, query).Groups {
		usage[sum.Key[0]] = sum
	}
	for _, fee := range fees {
		if len(query.Providers) > 0 && !slices.Contains(query.Providers, fee.Name) {
			continue
		}
		plans = append(plans, Plan{
			Provider:   fee.Name,
			MonthlyFee: fee.Dollars,
			Fee:        fee.During(ledger.Window{From: query.Since, To: query.Until}, query.Zone),
			Spending:   answers.NewSpending(usage[fee.Name]),
		})
	}
	return plans
}

func (d *Digest) planTable() render.Table {
	return render.NewTable(d.Plans,
		render.TextColumn("plan", "", func(p Plan) string { return p.Provider }),
		render.NumberColumn("a month", "", func(p Plan) render.Cell { return render.DollarsCell(p.MonthlyFee) }).Droppable(1),
		render.NumberColumn("this period", "", func(p Plan) render.Cell { return render.DollarsCell(p.Fee) }),
		render.NumberColumn("at list prices", "", Plan.CostCell),
		render.TextColumn("worth", "", Plan.describeWorth),
	)
}

func (p Plan) describeWorth() string {
	switch {
	case p.Cost == nil || p.Fee == 0:
		return ""
	case *p.Cost < p.Fee:
		return render.Percent(100**p.Cost/p.Fee) + " of the fee"
	}
	return fmt.Sprintf("%.1f times the fee", *p.Cost/p.Fee)
}
