package limits

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// recordedBlocks returns, by provider and oldest first, the blocks that readings and limit hits fix.
func recordedBlocks(source ledger.Source, account totals.Query) map[string][]ledger.Window {
	sessions := source.Catalog().Sessions
	resets := map[string][]ledger.Detail{}
	for _, detail := range totals.Details(source, account) {
		untilReset := detail.ResetsAt - detail.Time
		if detail.WindowMinutes == BlockMinutes && untilReset > 0 && untilReset <= blockLength+resetJitter {
			provider := sessions[detail.Session].Provider
			resets[provider] = append(resets[provider], detail)
		}
	}
	blocks := map[string][]ledger.Window{}
	for provider, details := range resets {
		blocks[provider] = blocksOfResets(ofMainLimit(details))
	}
	return blocks
}

// ofMainLimit drops the readings of all limits but the one that has most. The limit of a single
// model runs on a clock of its own.
func ofMainLimit(details []ledger.Detail) []ledger.Detail {
	counts := map[string]int{}
	main := ""
	for _, detail := range details {
		if detail.Type != record.QuotaReading {
			continue
		}
		counts[detail.Name]++
		if counts[detail.Name] > counts[main] {
			main = detail.Name
		}
	}
	return slices.DeleteFunc(details, func(d ledger.Detail) bool { return d.Type == record.QuotaReading && d.Name != main })
}

// blocksOfResets turns records of resets, in order of time, into blocks that do not overlap. A reset
// can move, so it goes from the newest record back, and a later record overrules an earlier one.
func blocksOfResets(details []ledger.Detail) []ledger.Window {
	var blocks []ledger.Window
	for _, detail := range slices.Backward(details) {
		block := ledger.Window{From: min(detail.ResetsAt-blockLength, detail.Time), To: detail.ResetsAt}
		if len(blocks) > 0 {
			later := &blocks[len(blocks)-1]
			if detail.Time >= later.From || isSameReset(block.To, later.To) {
				later.From = min(later.From, detail.Time)
				continue
			}
			block.To = min(block.To, later.From)
		}
		blocks = append(blocks, block)
	}
	slices.Reverse(blocks)
	return blocks
}
