package sessions

import (
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// Summaries has a summary for each observation that has rows, by the observation's key.
type Summaries map[record.Key]*ledger.Summary

// Of returns an observation's summary, which is empty if it has no rows. The caller must not change it.
func (s Summaries) Of(observation record.Key) *ledger.Summary {
	if summary := s[observation]; summary != nil {
		return summary
	}
	return &noRows
}

var noRows ledger.Summary

// IndexSummaries indexes a list, which it goes on pointing into.
func IndexSummaries(list []ledger.Summary) Summaries {
	summaries := make(Summaries, len(list))
	for i := range list {
		summaries[list[i].Observation] = &list[i]
	}
	return summaries
}

// Summarize sums up the rows of each observation, in one pass.
func Summarize(facts *ledger.Facts) Summaries {
	s := summarizer{contexts: facts.Contexts, summaries: Summaries{}, firstModelAt: map[record.Key]record.Position{}}
	for i := range facts.Events {
		s.addEvent(&facts.Events[i])
	}
	for i := range facts.Usage {
		usage := &facts.Usage[i]
		summary := s.at(usage.Observation, usage.Context)
		summary.HasUsage = true
		summary.HasCacheReads = summary.HasCacheReads || usage.CacheRead > 0
		if usage.WholeSession {
			summary.TotalKeys = append(summary.TotalKeys, usage.Key)
		}
	}
	for i := range facts.Tools {
		s.at(facts.Tools[i].Observation, facts.Tools[i].Context)
	}
	for i := range facts.Details {
		s.at(facts.Details[i].Observation, facts.Details[i].Context)
	}
	return s.summaries
}

type summarizer struct {
	contexts  []record.Context
	summaries Summaries
	// firstModelAt has the row of each summary's FirstModel.
	firstModelAt map[record.Key]record.Position

	// Neighbouring rows nearly always share an observation and a context, which spares the look-ups.
	last        *ledger.Summary
	lastContext record.ContextID
	lastModelAt record.Position
}

// at returns the summary of a row's observation, and adds the row's folder to it.
func (s *summarizer) at(observation record.Key, context record.ContextID) *ledger.Summary {
	if s.last == nil || s.last.Observation != observation {
		if s.summaries[observation] == nil {
			s.summaries[observation] = &ledger.Summary{Observation: observation}
		}
		s.last = s.summaries[observation]
		s.lastModelAt = s.firstModelAt[observation]
	} else if context == s.lastContext {
		return s.last
	}
	s.lastContext = context
	if cwd := s.contexts[context].Cwd; cwd != "" && !slices.Contains(s.last.Cwds, cwd) {
		s.last.Cwds = append(s.last.Cwds, cwd)
	}
	return s.last
}

func (s *summarizer) addEvent(event *record.EventHeader) {
	summary := s.at(event.Observation, event.Context)
	summary.Events++
	if event.Time != 0 {
		summary.TimedEvents++
		summary.First = record.Earliest(summary.First, event.Time)
		summary.Last = max(summary.Last, event.Time)
	}
	model := s.contexts[event.Context].Model
	if model != "" && (summary.FirstModel == "" || ledger.ComparePositions(&event.Position, &s.lastModelAt) < 0) {
		summary.FirstModel = model
		s.lastModelAt = event.Position
		s.firstModelAt[event.Observation] = event.Position
	}
}
