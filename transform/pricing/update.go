package pricing

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
)

// Change is a model whose price an update changed or added.
type Change struct {
	Model string
	// Old is nil for a model that had no price.
	Old *Price
	New Price
}

// updateSource is the source of a price that came with an update.
const updateSource = "prices --update"

// Update compares a current list with the table. It returns the table's updates with each differing
// price added, and the changes. A changed price applies from the given time, so earlier responses
// keep their cost. The first price of a model applies to all of them.
func (t *Table) Update(current Models, from record.Time) (Models, []Change) {
	updates := Models{}
	for _, key := range t.Updates.keys() {
		updates[key] = t.Updates.find(key)
	}
	updated := Table{Base: t.Base, Updates: List{Date: t.Updates.Date, Catalog: updates}}

	// Plain names go first, so that a dated name at the same price needs no entry of its own.
	keys := current.Keys()
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var changes []Change
	for _, key := range keys {
		model := current[key]
		change, isChanged := updated.compare(model, from)
		if !isChanged {
			continue
		}
		var earlier History
		if len(t.listed(model.Name)) > 0 {
			earlier = updated.earlierUpdates(model)
		} else {
			change.Old = nil // What it was compared with came with this update.
		}
		updates[key] = Model{Name: model.Name, Prices: earlier.with(change.New)}
		changes = append(changes, change)
	}
	if t.Base.Date > t.Updates.Date {
		t.keepBaseInForce(updates)
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Model, b.Model) })
	return updates, changes
}

// compare returns how a model's current price differs from the one in force at a time.
func (t *Table) compare(model Model, time record.Time) (change Change, isChanged bool) {
	change = Change{Model: model.Name, Old: t.listed(model.Name).At(time), New: model.Prices[0]}
	change.New.From = time
	change.New.Source = updateSource
	if change.Old == nil {
		return change, true
	}
	change.New = change.New.completedFrom(change.Old)
	return change, !change.New.costsTheSame(change.Old)
}

// earlierUpdates returns what the updates must keep for a model beside a new price. A name that so
// far had another name's prices takes them along, since an entry of its own hides the other's.
func (t *Table) earlierUpdates(model Model) History {
	key := Key(model.Name)
	if len(t.listedUnder(key)) == 0 {
		return t.listed(model.Name)
	}
	return t.Updates.find(key).Prices
}

// keepBaseInForce records that a later release took over from the earlier updates. The dates of the
// two lists no longer show that once the updates are the newer one again.
func (t *Table) keepBaseInForce(updates Models) {
	for _, key := range t.Updates.keys() {
		model := updates[key]
		model.Prices = t.Base.find(key).Prices.since(t.Base.Date).with(model.Prices...)
		updates[key] = model
	}
}

// completedFrom fills in what a new price does not state from the old one. A cache rate counts as
// not stated when it equals the rate that stands in for it, and so does a write rate of 0. It then
// keeps its old proportion.
func (p Price) completedFrom(old *Price) Price {
	p.WebSearch = cmp.Or(p.WebSearch, old.WebSearch)
	p.Tiers = mergeFactors(old.Tiers, p.Tiers)
	p.Regions = mergeFactors(old.Regions, p.Regions)
	before := old.Steps[0]
	if before.Input == 0 {
		return p
	}
	p.Steps = slices.Clone(p.Steps)
	for i := range p.Steps {
		step := &p.Steps[i]
		inProportion := before.Times(step.Input / before.Input)
		isHourStated := step.CacheWrite1h != step.CacheWrite
		if step.CacheWrite == step.Input || step.CacheWrite == 0 {
			step.CacheWrite = inProportion.CacheWrite
		}
		switch {
		case isHourStated:
		case before.CacheWrite1h == before.CacheWrite:
			step.CacheWrite1h = step.CacheWrite
		default:
			step.CacheWrite1h = inProportion.CacheWrite1h
		}
		if step.CacheRead == step.Input {
			step.CacheRead = inProportion.CacheRead
		}
	}
	return p
}

func mergeFactors(old, current map[string]float64) map[string]float64 {
	merged := map[string]float64{}
	maps.Copy(merged, old)
	maps.Copy(merged, current)
	return merged
}

func (p Price) costsTheSame(other *Price) bool {
	return slices.Equal(p.Steps, other.Steps) && p.WebSearch == other.WebSearch &&
		maps.Equal(p.Tiers, other.Tiers) && maps.Equal(p.Regions, other.Regions)
}
