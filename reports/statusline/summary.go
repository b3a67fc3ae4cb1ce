// Package statusline makes the line below Claude Code's prompt. A redraw has no time to open the store,
// so there are two steps: NewSummary takes a ledger's rows and returns the few figures that are kept in
// a small file, and New takes that summary and the client's input and returns the line.
package statusline

import (
	"cmp"
	"os"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/extract/statusinput"
	"astore/load/encode"
	"astore/load/output"
	"astore/load/storedir"
	"astore/transform/ledger"
	"astore/transform/limits"
	"astore/transform/totals"
)

// SummaryFile lies beside the store.
const SummaryFile = "statusline.json"

// recent is how long after its last row a session stays in the summary.
const recent = 48 * time.Hour

// Summary has only times, costs and the client's ids of sessions.
type Summary struct {
	// Today is of all providers, and holds until DayEnd.
	Today  Cost        `json:"today"`
	DayEnd record.Time `json:"dayEnd"`
	// Sessions are the client's recent ones, each with its sub-agents.
	Sessions map[string]Cost `json:"sessions"`
	// Block is the client's block that was running, or nil.
	Block *Block `json:"block"`
	// WrittenAt is the time of the file.
	WrittenAt record.Time `json:"-"`
}

// Cost is US dollars. IsPartial means that it leaves out tokens without a price.
type Cost struct {
	Dollars   float64 `json:"dollars"`
	IsPartial bool    `json:"isPartial"`
}

func costOf(sum *totals.UsageSum) Cost {
	return Cost{Dollars: sum.Cost, IsPartial: sum.UnpricedTokens > 0}
}

// Block is a five-hour block. CostPerHour is 0 while it is unknown.
type Block struct {
	Cost        Cost        `json:"cost"`
	CostPerHour float64     `json:"costPerHour"`
	End         record.Time `json:"end"`
	IsEstimated bool        `json:"isEstimated"`
}

// NewSummary returns the figures of the present. The query has only settings.
func NewSummary(source ledger.Source, query totals.Query, now time.Time) *Summary {
	zone := cmp.Or(query.Zone, time.UTC)
	year, month, day := now.In(zone).Date()
	today := query
	today.Since = record.TimeOf(totals.StartOfDay(year, month, day, zone))
	today.Until = record.TimeOf(totals.StartOfDay(year, month, day+1, zone))
	spent := totals.Usage(source, today).Total
	return &Summary{
		Today:    costOf(&spent),
		DayEnd:   today.Until,
		Sessions: sessionCosts(source, query, record.TimeOf(now.Add(-recent))),
		Block:    activeBlock(source, query, record.TimeOf(now)),
	}
}

func sessionCosts(source ledger.Source, query totals.Query, since record.Time) map[string]Cost {
	clientIDs := map[string]string{}
	for _, session := range source.Catalog().Sessions {
		if session.Provider == statusinput.Provider && !session.IsSubagent && session.End >= since {
			clientIDs[session.ID] = session.ProviderSessionID
			query.Sessions = append(query.Sessions, session.ID)
		}
	}
	costs := map[string]Cost{}
	if len(clientIDs) == 0 {
		return costs
	}
	query.By = []*totals.Dimension{totals.ByTopSession}
	for _, sum := range totals.Usage(source, query).Groups {
		if sum.HasCost() {
			costs[clientIDs[sum.Key[0]]] = costOf(&sum)
		}
	}
	return costs
}

func activeBlock(source ledger.Source, query totals.Query, now record.Time) *Block {
	query.Providers = []string{statusinput.Provider}
	query.Since = now
	for _, block := range limits.Blocks(source, query) {
		if block.IsActive(now) {
			rate, _ := block.BurnRate()
			cost := Cost{Dollars: block.Cost, IsPartial: block.UnpricedTokens > 0}
			return &Block{Cost: cost, CostPerHour: rate, End: block.End, IsEstimated: block.IsEstimated}
		}
	}
	return nil
}

// WriteSummary is the output that a run writes.
func WriteSummary(in *output.Inputs, files output.Files) error {
	return files(SummaryFile, encode.JSON(NewSummary(in.Ledger, in.Query(), in.Now)))
}

// ReadSummary returns a store's summary, or nil if that is missing or damaged.
func ReadSummary(dir storedir.Dir) *Summary {
	info, err := os.Stat(dir.Path(SummaryFile))
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	summary := &Summary{WrittenAt: record.TimeOf(info.ModTime())}
	data, err := os.ReadFile(dir.Path(SummaryFile))
	if err != nil || json.Unmarshal(data, summary) != nil {
		return nil
	}
	return summary
}
