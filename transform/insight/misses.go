package insight

import (
	"cmp"
	"maps"
	"slices"

	"astore/transform/ledger"
	"astore/transform/totals"
)

// The causes that astore works out itself, by their names in the usage view. Any other is the server's.
const (
	ModelChange  = "model_change"
	Compaction   = "compaction"
	Expired      = "expired"
	UnknownCause = "unknown"
)

// Misses is the cache misses of one cause.
type Misses struct {
	Cause     string
	Responses int
	Tokens    int64
	// Cost is what reading the tokens from the cache would have saved. It is 0 for a model without a rate.
	Cost float64
}

// MissOf returns a response's own miss. It is zero if there was none.
func MissOf(response totals.Response) Misses {
	if response.CacheMissTokens == 0 {
		return Misses{}
	}
	miss := Misses{Cause: causeOf(response), Responses: 1, Tokens: response.CacheMissTokens}
	if rate := response.Charge.Rate; rate != nil {
		miss.Cost = rate.MissCost(miss.Tokens)
	}
	return miss
}

func causeOf(response totals.Response) string {
	switch response.CacheMissCause {
	case ledger.RecordedMiss:
		return response.Context.CacheMissReason
	case ledger.ModelChangeMiss:
		return ModelChange
	case ledger.CompactionMiss:
		return Compaction
	case ledger.ExpiryMiss:
		return Expired
	}
	return UnknownCause
}

// MissesByCause adds up the cache misses that a query selects, the dearest cause first.
func MissesByCause(source ledger.Source, query totals.Query) []Misses {
	byCause := map[string]Misses{}
	for response := range totals.Responses(source, query) {
		miss := MissOf(response)
		if miss.Responses == 0 {
			continue
		}
		sum := byCause[miss.Cause]
		sum.Cause = miss.Cause
		sum.Responses++
		sum.Tokens += miss.Tokens
		sum.Cost += miss.Cost
		byCause[miss.Cause] = sum
	}
	return slices.SortedFunc(maps.Values(byCause), func(a, b Misses) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Cause, b.Cause))
	})
}
