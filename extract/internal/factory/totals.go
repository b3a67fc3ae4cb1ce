package factory

import (
	"path/filepath"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

// A manual compaction starts a new session, a continuation, whose total begins at its parent's. That
// starting value is not stored, so the parent's total is subtracted. It is remembered from reading to
// reading, since the parent may be used again or deleted.

var (
	totalKeys        = record.NewKey("factory total")
	continuationKeys = record.NewKey("factory continuation")
)

// recordTotals keys a running total by its session, so that a later one replaces it. That of a
// sub-agent without a file has the key that its own file would give it.
func (p *parser) recordTotals() {
	settings := p.readSettings()
	session := &p.sink.Session
	if session.Relation != record.Resume {
		p.sink.Usage(totalKeys.WithString(session.Identity), settings.model, settings.total)
	} else if p.findInherited() {
		p.sink.Usage(continuationKeys.WithString(session.Identity), settings.model, minus(settings.total, p.state.Inherited))
	}
	for _, child := range settings.children {
		p.sink.Usage(totalKeys.WithString(child.id), settings.model, child.total)
	}
}

// findInherited sets the total that a continuation began at, which is 0 if the parent is gone. It
// reports false if the parent's settings are damaged, since a total that is too high would stay.
func (p *parser) findInherited() bool {
	var earlier state
	if p.sink.EarlierState(&earlier) && earlier.Inherited.Sum() > 0 {
		p.state.Inherited = earlier.Inherited
		return true
	}
	var largest record.UsageAmounts
	for _, path := range findSettings(sessionFolders(filepath.Dir(p.sink.Path)), p.sink.Session.Parent) {
		isValid := p.sink.ScanCompanion(path, func(s *jscan.Scanner) {
			s.Within("tokenUsage", func() { largest = record.LargerUsage(largest, scanTotal(s)) })
		})
		if !isValid {
			return false
		}
	}
	p.state.Inherited = inherited{Tokens: largest.Tokens, Reasoning: largest.Reasoning}
	return true
}

// inherited is the part of a continuation's total that its parent used.
type inherited struct {
	record.Tokens
	Reasoning int64 `json:"reasoning,omitempty"`
}

// minus never goes below zero.
func minus(total record.UsageAmounts, start inherited) record.UsageAmounts {
	total.Input = max(total.Input-start.Input, 0)
	total.Output = max(total.Output-start.Output, 0)
	total.CacheRead = max(total.CacheRead-start.CacheRead, 0)
	total.CacheWrite = max(total.CacheWrite-start.CacheWrite, 0)
	total.Reasoning = max(total.Reasoning-start.Reasoning, 0)
	return total
}
