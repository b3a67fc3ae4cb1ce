package limits

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// BlockMinutes is the length of a block, and of the window whose reset fixes one.
const BlockMinutes = 5 * 60

const blockLength = BlockMinutes * minute

// Block is one provider's five hours. It is shorter if a recorded block begins before they are over.
type Block struct {
	Provider   string
	Start, End record.Time
	// IsEstimated is false when a recorded reset time is its end.
	IsEstimated bool
	// First and Last are the times of its responses.
	First, Last record.Time
	Spending
}

func (b *Block) add(r totals.Response) {
	b.First = cmp.Or(b.First, r.Time)
	b.Last = r.Time
	b.Spending.add(r)
}

// IsActive reports whether the block is running.
func (b *Block) IsActive(now record.Time) bool { return b.Start <= now && now < b.End }

// TimeLeft returns the time until the block ends.
func (b *Block) TimeLeft(now record.Time) time.Duration { return duration(max(b.End-now, 0)) }

// BurnRate returns US dollars an hour, from the first response to the last. It is unknown while they
// are less than a minute apart, and without any price.
func (b *Block) BurnRate() (dollars float64, isKnown bool) {
	if b.Last-b.First < minute || !b.HasCost() {
		return 0, false
	}
	return b.Cost / duration(b.Last-b.First).Hours(), true
}

// Projection returns the cost at the block's end, if the time that is left is spent at the burn rate.
func (b *Block) Projection(now record.Time) (dollars float64, isKnown bool) {
	rate, isKnown := b.BurnRate()
	return b.Cost + rate*b.TimeLeft(now).Hours(), isKnown && b.IsActive(now)
}

// Blocks returns the blocks that overlap the query's range of time, each whole, oldest first.
//
// Where a block lies depends on all of its provider's responses. So the query's other filters only
// choose which of them are added up, and a block without any of those is left out.
func Blocks(source ledger.Source, query totals.Query) []*Block {
	from := certainStart(source, query)
	account := accountQuery(query, from, query.Providers...)
	recorded := recordedBlocks(source, account)
	if query.Until != 0 {
		account.Until = query.Until + blockLength + resetJitter
	}
	isFiltered := len(query.Projects)+len(query.Sessions)+len(query.Where) > 0

	timelines := map[string]*timeline{}
	for response := range totals.Responses(source, account) {
		provider := response.Owner.Provider
		if timelines[provider] == nil {
			timelines[provider] = &timeline{provider: provider, recorded: recorded[provider]}
		}
		if !isRequest(response) {
			continue
		}
		block := timelines[provider].extendTo(response.Time)
		if !isFiltered {
			block.add(response)
		}
	}
	if isFiltered {
		selected := query
		selected.Since = account.Since
		selected.Until = account.Until
		for response := range totals.Responses(source, selected) {
			if isRequest(response) {
				timelines[response.Owner.Provider].find(response.Time).add(response)
			}
		}
	}

	var blocks []*Block
	for _, line := range timelines {
		for _, block := range line.blocks {
			isInRange := block.End > query.Since && (query.Until == 0 || block.Start < query.Until)
			if isInRange && block.Responses > 0 {
				blocks = append(blocks, block)
			}
		}
	}
	slices.SortFunc(blocks, func(a, b *Block) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Provider, b.Provider))
	})
	return blocks
}

// timeline cuts one provider's time into blocks, as its responses come in order.
type timeline struct {
	provider string
	// recorded are the recorded blocks that are not over yet, oldest first.
	recorded []ledger.Window
	blocks   []*Block
}

// extendTo returns the block of the next response, and opens one if the last is over.
func (t *timeline) extendTo(at record.Time) *Block {
	var previousEnd record.Time
	if len(t.blocks) > 0 {
		last := t.blocks[len(t.blocks)-1]
		if at < last.End {
			return last
		}
		previousEnd = last.End
	}
	for len(t.recorded) > 0 && t.recorded[0].To <= at {
		previousEnd = max(previousEnd, t.recorded[0].To)
		t.recorded = t.recorded[1:]
	}

	start := max(at-at%hour, previousEnd)
	block := &Block{Provider: t.provider, Start: start, End: start + blockLength, IsEstimated: true}
	switch {
	case len(t.recorded) == 0:
	case t.recorded[0].Contains(at):
		block = &Block{Provider: t.provider, Start: t.recorded[0].From, End: t.recorded[0].To}
	default:
		block.End = min(block.End, t.recorded[0].From)
	}
	t.blocks = append(t.blocks, block)
	return block
}

// find returns the block of a response that extendTo has seen.
func (t *timeline) find(at record.Time) *Block {
	return t.blocks[sort.Search(len(t.blocks), func(i int) bool { return at < t.blocks[i].End })]
}

// certainStart returns a time from which responses give the same blocks in the query's range as all
// history would. An estimated block follows from the one before it, back to the last long pause. So
// it looks further and further back, until each provider has paused.
func certainStart(source ledger.Source, query totals.Query) record.Time {
	for lookBack := day; lookBack < query.Since; lookBack *= 4 {
		account := accountQuery(query, query.Since-lookBack, query.Providers...)
		account.Until = query.Since
		if allHavePaused(source, account) {
			return account.Since
		}
	}
	return 0
}

func allHavePaused(source ledger.Source, account totals.Query) bool {
	// After this long, the last block ends before the full hour of the next response.
	const longPause = blockLength + hour
	last := map[string]record.Time{}
	hasPaused := map[string]bool{}
	for response := range totals.Responses(source, account) {
		if !isRequest(response) {
			continue
		}
		provider := response.Owner.Provider
		if response.Time-cmp.Or(last[provider], account.Since) >= longPause {
			hasPaused[provider] = true
		}
		last[provider] = response.Time
	}
	for provider, at := range last {
		if !hasPaused[provider] && account.Until-at < longPause {
			return false
		}
	}
	return true
}
