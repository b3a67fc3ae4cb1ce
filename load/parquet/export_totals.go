package parquet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// This file makes the tables for other engines. They are what the exported facts alone come to, with each
// gap an interval of its own, so the store's ledger cannot serve.
//
// A counted row has the time of a row of its cluster. So a month follows from the clusters that have rows
// in it, and the manifest keeps a hash of those. A month whose hash is the same keeps its files, and
// only the clusters of the other months are counted.

// totalTables have keys that are the same on every host, so that counting once needs no provider's rules.
func totalTables() []exportTable {
	const attribution = "s.id AS session_id, s.provider, p.project, p.folder, p.branch, p.model"
	const joins = "JOIN own_sessions s ON s.no = r.session_no JOIN own_places p ON p.no = r.place_no"
	const usage = `SELECT r.key, r.time, input, output, cache_read, cache_write, cache_write_1h, client_cost, whole_session,
		` + attribution + `, CASE WHEN is_priced THEN cost END AS cost FROM own_usage r ` + joins
	const intervals = `SELECT r.key, epoch_ms(r.start_time) AS start_ms, epoch_ms(r.time) AS end_ms,
		` + attribution + ` FROM own_intervals r ` + joins + `
		UNION ALL BY NAME SELECT key, epoch_ms(time) AS end_ms FROM own_gapless`
	return []exportTable{
		{name: "usage", query: usage, time: "time", order: "time, key"},
		{name: "intervals", query: intervals, time: "epoch_ms(end_ms)", order: "end_ms, key"},
	}
}

// pricedUsage is a response with its cost in US dollars.
type pricedUsage struct {
	ledger.Usage
	IsPriced bool    `db:"is_priced"`
	Cost     float64 `db:"cost"`
}

// gaplessEvent is a row that ends no gap here. It may end one on another host, and this host has it too.
type gaplessEvent struct {
	Key  record.Key  `db:"key"`
	Time record.Time `db:"time"`
}

// earlierTotals is what may be kept of the export in place.
type earlierTotals struct {
	// inputs has the hash of each month whose files are whole.
	inputs map[string]string
	parts  []part
}

// addTotals adds the tables for other engines, and returns the hash of each month's input. A partial
// export has none, and is counted whole.
func (s *staging) addTotals(ctx context.Context, request Request, earlier earlierTotals) (inputs map[string]string, err error) {
	c := &totalsCounter{staging: s, prices: request.Prices}
	if err := c.begin(); err != nil {
		return nil, err
	}
	isKept := func(month string) bool { return inputs[month] != "" && inputs[month] == earlier.inputs[month] }
	if s.isPartial {
		err = c.add(s.facts, s.derive(s.facts))
	} else {
		recount := transform.NewRecount(&s.facts.Inventory, s.summaries, transform.Options{Host: s.hostName})
		months := newClusterMonths(recount.Clusters, s.digests)
		inputs = months.inputs(record.NewKey(request.Program).WithInt(int64(request.Prices.Digest)))
		err = recount.Count(ctx, s.store, months.clustersOutside(isKept), c.add)
	}
	if err := errors.Join(err, c.finish()); err != nil {
		return nil, err
	}
	for _, t := range totalTables() {
		if err := t.plan(s.store); err != nil {
			return nil, err
		}
		// Of a month that is kept, only the rows of some clusters were counted.
		t.parts = slices.DeleteFunc(t.parts, func(p part) bool { return isKept(p.Month) })
		for _, p := range earlier.parts {
			if p.Table == t.name && isKept(p.Month) {
				t.parts = append(t.parts, p)
			}
		}
		slices.SortFunc(t.parts, func(a, b part) int { return strings.Compare(a.Month, b.Month) })
		s.tables = append(s.tables, t)
	}
	return inputs, nil
}

// derive returns the whole ledger of the export.
func (s *staging) derive(facts *ledger.Facts) *ledger.Ledger {
	return transform.Derive(facts, transform.Options{Host: s.hostName})
}

// totalsCounter fills the scratch tables that totalTables read.
type totalsCounter struct {
	*staging
	prices *pricing.Table
	// last is the ledger of the last batch. It has the sessions and dimensions of all.
	last  ledger.Ledger
	usage []pricedUsage
}

func (c *totalsCounter) begin() error {
	const usage = `AS SELECT session_no, place_no, time, key, input, output, cache_read, cache_write, cache_write_1h,
		client_cost, whole_session, false AS is_priced, 0::DOUBLE AS cost FROM internal.counted_usage LIMIT 0`
	const intervals = "AS SELECT session_no, place_no, time, start_time, key FROM internal.counted_intervals LIMIT 0"
	return errors.Join(
		c.store.ScratchTable("own_usage", usage, []pricedUsage{}),
		c.store.ScratchTable("own_intervals", intervals, []ledger.Interval{}),
		c.store.ScratchTable("own_gapless", "(key BIGINT, time TIMESTAMP)", []gaplessEvent{}))
}

func (c *totalsCounter) add(facts *ledger.Facts, counted *ledger.Ledger) error {
	c.last = ledger.Ledger{Sessions: counted.Sessions, Dimensions: counted.Dimensions}
	rates := totals.RatesByDimensions(c.prices, counted.Dimensions)
	c.usage = c.usage[:0]
	for i := range counted.Usage {
		usage := &counted.Usage[i]
		charge := rates[usage.Dimensions].Charge(usage.Time, &usage.UsageAmounts)
		c.usage = append(c.usage, pricedUsage{Usage: *usage, IsPriced: charge.IsPriced(), Cost: charge.Total()})
	}
	return errors.Join(
		c.store.AddToScratch("own_usage", c.usage),
		c.store.AddToScratch("own_intervals", counted.Intervals),
		c.store.AddToScratch("own_gapless", gaplessEvents(facts.Events, counted.Intervals)))
}

func (c *totalsCounter) finish() error {
	return errors.Join(
		c.store.ScratchTable("own_sessions", "(no INTEGER, id VARCHAR, provider VARCHAR)", c.last.Sessions),
		c.store.ScratchTable("own_places", like("internal.places"), c.last.Dimensions))
}

// gaplessEvents returns each timed event that ends no interval, at the earliest time of its copies.
func gaplessEvents(events []record.EventHeader, intervals []ledger.Interval) (gapless []gaplessEvent) {
	const endsGap = -1
	indexOf := make(map[record.Key]int, len(events))
	for i := range intervals {
		indexOf[intervals[i].Key] = endsGap
	}
	for i := range events {
		event := &events[i]
		index, isKnown := indexOf[event.Key]
		switch {
		case event.Time == 0 || index == endsGap:
		case isKnown:
			gapless[index].Time = min(gapless[index].Time, event.Time)
		default:
			indexOf[event.Key] = len(gapless)
			gapless = append(gapless, gaplessEvent{Key: event.Key, Time: event.Time})
		}
	}
	return gapless
}
