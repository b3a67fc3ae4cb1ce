package codex

import (
	"cmp"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// Two rows can bill a response. Every version writes a token_count, which has the response's usage
// and the thread's running total, and is repeated many times. That pair is the response's key among
// related threads. Recent versions first write a token_usage_record, the only trace of a compaction
// on the server. Some copies keep only the token_count, so a record takes the key that its
// token_count will have: the last total plus its own usage.

// counts are the server's numbers: input includes both cache counts, and output the reasoning.
type counts struct {
	Input, Cached, CacheWrite, Output, Reasoning int64
}

func (c *counts) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "input_tokens":
			c.Input = s.Count()
		case "cached_input_tokens":
			c.Cached = s.Count()
		case "cache_write_input_tokens":
			c.CacheWrite = s.Count()
		case "output_tokens":
			c.Output = s.Count()
		case "reasoning_output_tokens":
			c.Reasoning = s.Count()
		}
	}
}

func (c counts) isZero() bool { return c == counts{} }

func (c counts) plus(other counts) counts {
	return counts{
		Input:      c.Input + other.Input,
		Cached:     c.Cached + other.Cached,
		CacheWrite: c.CacheWrite + other.CacheWrite,
		Output:     c.Output + other.Output,
		Reasoning:  c.Reasoning + other.Reasoning,
	}
}

func (c counts) minus(other counts) counts {
	return counts{
		Input:      c.Input - other.Input,
		Cached:     max(c.Cached-other.Cached, 0),
		CacheWrite: max(c.CacheWrite-other.CacheWrite, 0),
		Output:     c.Output - other.Output,
		Reasoning:  c.Reasoning - other.Reasoning,
	}
}

func (c counts) addTo(key record.Key) record.Key {
	return key.WithInt(c.Input).WithInt(c.Cached).WithInt(c.CacheWrite).WithInt(c.Output).WithInt(c.Reasoning)
}

func usageKey(total, last counts) record.Key { return last.addTo(total.addTo(usageKeys)) }

// meter is what is known of the responses so far.
type meter struct {
	// Total and LastCount are the running total and the key of the last token_count.
	Total     counts     `json:"total"`
	LastCount record.Key `json:"lastCount"`
	// Counted is the usage of a token_count that no record has matched, and Recorded the reverse.
	Counted     counts     `json:"counted,omitzero"`
	Recorded    counts     `json:"recorded,omitzero"`
	RecordedKey record.Key `json:"recordedKey,omitempty"`
	// ResponseID is a hash of the id of the last record.
	ResponseID    record.Key `json:"responseId,omitempty"`
	ContextWindow int32      `json:"contextWindow,omitempty"`
}

// applyCount takes the usage of a token_count, and reports whether the row only repeats the last.
func (p *parser) applyCount() (isRepeat bool) {
	m := &p.state.Meter
	last := p.row.last
	total := p.row.total
	if total.isZero() && last.isZero() {
		return true
	}
	if !p.row.hasLast && total.Input >= m.Total.Input && total.Output >= m.Total.Output {
		last = total.minus(m.Total)
	}
	m.Total = total
	key := usageKey(total, last)
	if key == m.LastCount {
		return true
	}
	m.LastCount = key
	switch {
	case last.isZero():
		return false
	case last == m.Recorded:
		key = m.RecordedKey
		m.Recorded = counts{}
	default:
		m.Counted = last
	}
	p.recordUsage(key, last)
	return false
}

// applyRecord takes the usage of a token_usage_record.
func (p *parser) applyRecord() {
	m := &p.state.Meter
	usage := p.row.last
	id := usage.addTo(record.HashOf(p.row.id))
	isCounted := usage == m.Counted
	isRepeat := id == m.ResponseID && usage == m.Recorded
	m.Counted = counts{}
	m.ResponseID = id
	if isCounted || isRepeat || usage.isZero() {
		return
	}
	total := m.Total.plus(usage)
	if m.Total.isZero() {
		// A fork by reference goes on from its parent's total, which so far only the record has.
		total = cmp.Or(p.row.total, total)
	}
	key := usageKey(total, usage)
	if usage == m.Recorded {
		// The total has not moved since an equal response, so the id must tell the two apart.
		key = key.With(p.row.id)
	}
	m.Recorded = usage
	m.RecordedKey = key
	p.recordUsage(key, usage)
}

func (p *parser) recordUsage(key record.Key, usage counts) {
	p.sink.Usage(key, nil, record.UsageAmounts{
		Tokens: record.Tokens{
			Input:      max(usage.Input-usage.Cached-usage.CacheWrite, 0),
			Output:     usage.Output,
			CacheRead:  usage.Cached,
			CacheWrite: usage.CacheWrite,
		},
		Reasoning:     max(usage.Reasoning, 0),
		ContextWindow: p.state.Meter.ContextWindow,
		FamilyKey:     true,
	})
}
