package compat

import "astore/extract/record"

// builder makes the rows of the tables. The two JSON exports share most row types, but differ in
// how they show an empty column: the store export leaves its key out, and the graph export has null.
type builder struct {
	*index
	writesNulls bool
}

// Columns that may be empty and are in the graph export have these types, and the tag omitempty. A
// nil pointer leaves the key out, and a pointer to nil is null.
type (
	optionalText = **string
	optionalTime = **record.Time
)

func (b builder) text(value string) optionalText { return optional(value, b.writesNulls) }

func (b builder) time(value record.Time) optionalTime { return optional(value, b.writesNulls) }

func optional[T comparable](value T, writesNulls bool) **T {
	var zero T
	switch {
	case value != zero:
		return new(new(value))
	case writesNulls:
		return new(*T)
	}
	return nil
}

// noMetadata returns the metadata of a row that has none: {} in the graph export, and otherwise nil.
func (b builder) noMetadata() any {
	if b.writesNulls {
		return struct{}{}
	}
	return nil
}
