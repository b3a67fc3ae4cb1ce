package source

import (
	"cmp"

	"astore/extract/record"
)

// Usage records what a response used, under a key that its copies share. An empty model means the
// one in force. A record of no tokens is no response, and is dropped.
func (s *Sink) Usage(key record.Key, model []byte, amounts record.UsageAmounts) {
	if amounts.Sum() == 0 {
		return
	}
	amounts.CacheWrite1h = min(amounts.CacheWrite1h, amounts.CacheWrite)
	amounts.Reasoning = min(amounts.Reasoning, amounts.Output)
	if s.mergeUsage(key, amounts) {
		return
	}
	usage := record.Usage{
		Position:     s.last.Position,
		Key:          key,
		Time:         s.last.Time,
		Context:      s.last.Context,
		UsageAmounts: amounts,
	}
	s.usageContext = s.context
	if len(model) > 0 && string(model) != s.context.Model {
		s.usageContext.Model = record.Clean(string(model), record.MaxName)
		usage.Context = s.worker.contextID(s.usageContext)
	}
	s.worker.rows.Usage = append(s.worker.rows.Usage, usage)
}

// mergeUsage folds a record into the last one if that is of the same response, and reports whether
// it did. A response that is written block by block repeats its usage on neighbouring rows.
func (s *Sink) mergeUsage(key record.Key, amounts record.UsageAmounts) bool {
	records := s.worker.rows.Usage
	if len(records) == 0 {
		return false
	}
	last := &records[len(records)-1]
	isSame := last.Key == key && last.Observation == s.last.Observation && last.Pass == s.last.Pass
	if !isSame || record.Earliest(last.Time, s.last.Time) != last.Time {
		return false
	}
	last.UsageAmounts = record.LargerUsage(last.UsageAmounts, amounts)
	if last.Context != s.last.Context {
		// What the server reports at the end of its stream is only on the later rows.
		context := &s.usageContext
		context.Tier = cmp.Or(context.Tier, s.context.Tier)
		context.Region = cmp.Or(context.Region, s.context.Region)
		context.CacheMissReason = cmp.Or(context.CacheMissReason, s.context.CacheMissReason)
		last.Context = s.worker.contextID(*context)
	}
	return true
}
