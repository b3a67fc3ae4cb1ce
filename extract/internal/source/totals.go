package source

import "astore/extract/record"

// Beyond returns what a running total has more than a part of it, count by count.
func Beyond(total, part record.Tokens) record.Tokens {
	return record.Tokens{
		Input:      max(total.Input-part.Input, 0),
		Output:     max(total.Output-part.Output, 0),
		CacheRead:  max(total.CacheRead-part.CacheRead, 0),
		CacheWrite: max(total.CacheWrite-part.CacheWrite, 0),
	}
}

// WithoutCache takes both cache counts out of an input that includes them.
func WithoutCache(amounts record.UsageAmounts) record.UsageAmounts {
	amounts.Input = max(amounts.Input-amounts.CacheRead-amounts.CacheWrite, 0)
	return amounts
}
