package pricing

import (
	"fmt"
	"strconv"
	"time"

	"astore/extract/record"
)

// maxAge is how long a table goes without a reminder. Vendors change prices every few months.
const maxAge = 90 * 24 * time.Hour

// UnpricedAdvice returns a sentence that says how to give a model a price. It is empty for a model
// without a name, which nothing can price.
func (t *Table) UnpricedAdvice(model string) string {
	if model == "" {
		return ""
	}
	override := fmt.Sprintf("add to the config file, in dollars a million: %s: [{model: %s, input: 1, output: 5}]",
		OverrideSource, strconv.Quote(model))
	if t != nil && t.IsReplaced {
		return "To price " + model + ", list it in " + t.Base.Source + ", or " + override
	}
	return "To price " + model + ", run `astore prices --update`, or " + override
}

// AgeAdvice returns a sentence that says how to renew an old table. It is empty for a recent one.
func (t *Table) AgeAdvice(now record.Time) string {
	age := time.Duration(now-t.Date()) * time.Millisecond
	if t.Date() == 0 || age <= maxAge {
		return ""
	}
	sentence := fmt.Sprintf("The prices are %d days old", age/(24*time.Hour))
	if t.IsReplaced {
		return sentence + "; without --prices, the bundled table applies."
	}
	return sentence + "; `astore prices --update` renews them."
}
