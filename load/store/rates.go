package store

import (
	"reflect"

	"astore/transform/pricing"
)

// storedRate is a row of internal.rates.
type storedRate struct {
	Model  string `db:"model"`
	Tier   string `db:"tier"`
	Region string `db:"region"`
	pricing.Rate
}

// recordedItems selects all that a response can be priced by. One without a model of its own takes
// its session's, so each model is paired with each tier and region that was recorded without one.
const recordedItems = `
	SELECT model, tier, region FROM internal.contexts WHERE model IS NOT NULL
	UNION
	SELECT named.model, unnamed.tier, unnamed.region
	FROM (SELECT DISTINCT model FROM internal.contexts WHERE model IS NOT NULL) named,
		(SELECT DISTINCT tier, region FROM internal.contexts WHERE model IS NULL) unnamed
	ORDER BY ALL`

// SaveRates stores the rates of all that the saved inventory names, for the view usage_cost.
func (u *Update) SaveRates(prices *pricing.Table) error {
	var items, rows []storedRate
	if err := u.conn.Select(&items, recordedItems); err != nil {
		return u.Failure(err)
	}
	for _, item := range items {
		for _, rate := range prices.Resolve(item.Model, item.Tier, item.Region) {
			item.Rate = rate
			rows = append(rows, item)
		}
	}
	return u.Failure(table{name: "internal.rates", rows: reflect.ValueOf(rows)}.replace(u.conn))
}
