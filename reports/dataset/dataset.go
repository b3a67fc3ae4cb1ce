// Package dataset takes a ledger, and returns what the scripts of the pages read: the pieces that
// package totals cuts it into, as tables that a browser only has to filter and add up.
//
// A table is an object of equally long arrays, which is small as JSON and quick to load. Rows refer to
// each other by index. Times are milliseconds since the epoch, days count from the epoch on the
// report's clock, and 0 is unknown for both. Cost is in billionths of a US dollar.
package dataset

import (
	"math"
	"time"

	"astore/extract/record"
	"astore/load/output"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Millis is a time, or a length of time, in milliseconds. Unlike record.Time it is a number in JSON.
type Millis int64

// Dataset is what every page with figures needs.
type Dataset struct {
	Now Millis `json:"now"`
	// Offsets lead from UTC to the report's clock, so that the browser's own zone plays no part.
	Offsets []Offset `json:"offsets"`
	// PricesDay is the date of the price table, if it has one.
	PricesDay string `json:"pricesDay"`

	Facets   []*Facet `json:"facets"`
	Sessions Sessions `json:"sessions"`

	Usage     Usage     `json:"usage"`
	Stretches Stretches `json:"stretches"`
	Starts    Starts    `json:"starts"`
	Misses    Misses    `json:"misses"`

	// Details is for a file of its own, which only the view of one session or project loads.
	Details Details `json:"-"`
}

// Offset is what to add to the times from From on.
type Offset struct {
	From   Millis `json:"from"`
	Offset Millis `json:"offset"`
}

// Position is the columns by which the rows of a table are filtered. A place is a set of keys, one
// of each facet that does not belong to sessions.
type Position struct {
	Session []ledger.SessionNo `json:"session"`
	Place   []int32            `json:"place"`
	Day     []int32            `json:"day"`
}

// position is one row of Position.
type position struct {
	session    ledger.SessionNo
	place, day int32
}

func (p *Position) add(at position) {
	p.Session = append(p.Session, at.session)
	p.Place = append(p.Place, at.place)
	p.Day = append(p.Day, at.day)
}

// builder fills a dataset.
type builder struct {
	*Dataset
	in      *output.Inputs
	source  ledger.Source
	catalog *ledger.Catalog
	query   totals.Query
	// places has the place of each set of dimensions.
	places []int32
	// hasRows says which sessions have usage or active time.
	hasRows []bool
}

// New returns the dataset of the inputs.
func New(in *output.Inputs) *Dataset {
	b := &builder{
		Dataset: &Dataset{Now: Millis(in.Now.UnixMilli()), PricesDay: in.Prices.Day()},
		in:      in,
		source:  in.Ledger,
		catalog: in.Ledger.Catalog(),
		query:   in.Query(),
		hasRows: make([]bool, len(in.Ledger.Sessions)),
	}
	b.addOffsets()
	b.addFacets()
	b.addSessions()
	b.addUsage()
	b.addStretches()
	b.addStarts()
	b.addResponses()
	b.addTools()
	b.addHistories()
	return b.Dataset
}

// addOffsets covers the times of all sessions, and a year ahead for the resets of limits.
func (b *builder) addOffsets() {
	first := record.TimeOf(b.in.Now)
	for i := range b.catalog.Sessions {
		first = record.Earliest(first, b.catalog.Sessions[i].Start)
	}
	last := b.in.Now.AddDate(1, 0, 0)
	at := first.In(b.in.Zone)
	for {
		_, seconds := at.Zone()
		b.Offsets = append(b.Offsets, Offset{From: Millis(at.UnixMilli()), Offset: Millis(seconds) * 1000})
		_, next := at.ZoneBounds()
		if !next.After(at) || next.After(last) {
			return
		}
		at = next
	}
}

func (b *builder) positionOf(a ledger.Attribution) position {
	return position{session: a.Session, place: b.places[a.Dimensions], day: b.dayOf(a.Time)}
}

func (b *builder) dayOf(at record.Time) int32 {
	if at == 0 {
		return 0
	}
	const day = 24 * time.Hour
	_, seconds := at.In(b.in.Zone).Zone()
	return int32((int64(at) + int64(seconds)*1000) / day.Milliseconds())
}

// nanodollars returns a float, since a wrong price can make a cost too large for an integer.
func nanodollars(dollars float64) float64 { return math.Round(dollars * 1e9) }

func bit(isSet bool) int32 {
	if isSet {
		return 1
	}
	return 0
}

// numbering numbers values as it meets them.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]int32
}

// number returns a value's number, and whether the value is new.
func (n *numbering[T]) number(value T) (no int32, isNew bool) {
	no, isKnown := n.numbers[value]
	if isKnown {
		return no, false
	}
	if n.numbers == nil {
		n.numbers = map[T]int32{}
	}
	no = int32(len(n.values))
	n.numbers[value] = no
	n.values = append(n.values, value)
	return no, true
}
