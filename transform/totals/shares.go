package totals

import (
	"iter"
	"time"
)

// Shares divides the group's active time among its blocks. A moment that several cover goes to the
// one that began first, so the shares add up to Active.
func (s *TimeSum) Shares() iter.Seq2[Block, time.Duration] {
	return func(yield func(Block, time.Duration) bool) {
		var covered Block
		for i, block := range s.Blocks {
			if i == 0 {
				covered.End = block.Start
			}
			covered = Block{Start: max(block.Start, covered.End), End: max(block.End, covered.End)}
			if !yield(block, covered.Duration()) {
				return
			}
		}
	}
}
