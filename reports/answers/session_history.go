package answers

import (
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/transform/insight"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// History is how a session's context grew and shrank, and what happened on the way. Each list is in order of time.
type History struct {
	// Responses are the session's own. Its sub-agents have contexts of their own.
	Responses   []Response   `json:"responses"`
	Compactions []Compaction `json:"compactions"`
	Commits     []Commit     `json:"commits"`
}

// Response is one answer of the model, with the context that its request sent.
type Response struct {
	Time          record.Time     `json:"time"`
	Model         encode.Nullable `json:"model"`
	Context       int64           `json:"context"`
	ContextWindow *int64          `json:"contextWindow"`
	Output        int64           `json:"output"`
	Cost          *float64        `json:"cost"`
	// CacheMissCause is null unless it missed the cache.
	CacheMissCause  encode.Nullable `json:"cacheMissCause"`
	CacheMissTokens int64           `json:"cacheMissTokens"`
	CacheMissCost   float64         `json:"cacheMissCost"`
}

// Compaction is a compaction, with what its client recorded of it.
type Compaction struct {
	Time         record.Time     `json:"time"`
	Trigger      encode.Nullable `json:"trigger"`
	TokensBefore *int64          `json:"tokensBefore"`
	TokensAfter  *int64          `json:"tokensAfter"`
}

// Commit is a git commit that the session or one of its sub-agents made.
type Commit struct {
	Time record.Time `json:"time"`
	Hash string      `json:"hash"`
}

// newHistory takes a query that selects one session with its sub-agents.
func newHistory(source ledger.Source, query totals.Query, compactions []ledger.Compaction) History {
	history := History{Responses: []Response{}, Compactions: []Compaction{}, Commits: []Commit{}}
	for priced := range totals.Responses(source, query) {
		hasContext := !priced.Partial && pricing.ContextSize(&priced.UsageAmounts) > 0
		if hasContext && slices.Contains(query.Sessions, priced.Owner.ID) {
			history.Responses = append(history.Responses, newResponse(priced))
		}
	}
	for _, compaction := range compactions {
		history.Compactions = append(history.Compactions, Compaction{
			Time:         compaction.Time,
			Trigger:      encode.Nullable(compaction.Trigger),
			TokensBefore: nilIfZero(compaction.TokensBefore),
			TokensAfter:  nilIfZero(compaction.TokensAfter),
		})
	}
	for _, detail := range totals.Details(source, query) {
		if detail.Type == record.CommitMade {
			history.Commits = append(history.Commits, Commit{Time: detail.Time, Hash: detail.Name})
		}
	}
	return history
}

func newResponse(priced totals.Response) Response {
	miss := insight.MissOf(priced)
	response := Response{
		Time:            priced.Time,
		Model:           encode.Nullable(priced.Context.Model),
		Context:         pricing.ContextSize(&priced.UsageAmounts),
		ContextWindow:   nilIfZero(int64(priced.ContextWindow)),
		Output:          priced.Output,
		CacheMissCause:  encode.Nullable(miss.Cause),
		CacheMissTokens: miss.Tokens,
		CacheMissCost:   roundDollars(miss.Cost),
	}
	if priced.Charge.IsPriced() {
		response.Cost = new(roundDollars(priced.Charge.Total()))
	}
	return response
}
