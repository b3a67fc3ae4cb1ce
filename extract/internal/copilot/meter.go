package copilot

import (
	"slices"

	"astore/extract/record"
)

// modelTotal is what one model has used.
type modelTotal struct {
	Model    string        `json:"model"`
	Requests int64         `json:"requests"`
	Tokens   record.Tokens `json:"tokens"`
}

func find(totals []modelTotal, model string) int {
	return slices.IndexFunc(totals, func(total modelTotal) bool { return total.Model == model })
}

// meter works out what a shutdown's totals add to the output that the messages have recorded.
type meter struct {
	// Last are the totals of the last shutdown, and Counted the output of the messages since.
	Last    []modelTotal `json:"last,omitempty"`
	Counted []modelTotal `json:"counted,omitempty"`
	// Launch sums the messages since the client last started.
	Launch modelTotal `json:"launch"`
}

func (m *meter) addMessage(model string, output int64) {
	at := find(m.Counted, model)
	if at < 0 {
		at = len(m.Counted)
		m.Counted = append(m.Counted, modelTotal{Model: model})
	}
	m.Counted[at].Tokens.Output += output
	m.Launch.Tokens.Output += output
	m.Launch.Requests++
}

// isRunningTotal tells the two kinds of shutdown apart: some versions start from zero at each
// launch, and others go on. One that goes on covers the last one and the messages since.
func (m *meter) isRunningTotal(totals []modelTotal) bool {
	var gain modelTotal
	for _, total := range totals {
		gain.Requests += total.Requests
		gain.Tokens.Output += total.Tokens.Output
	}
	hasRequests := gain.Requests > 0
	for _, last := range m.Last {
		at := find(totals, last.Model)
		if at < 0 {
			return false
		}
		if rest := minus(totals[at].Tokens, last.Tokens); min(rest.Input, rest.Output, rest.CacheRead, rest.CacheWrite) < 0 {
			return false
		}
		gain.Requests -= last.Requests
		gain.Tokens.Output -= last.Tokens.Output
	}
	if m.Launch.Tokens.Output == 0 && hasRequests {
		return gain.Requests >= m.Launch.Requests
	}
	return gain.Tokens.Output >= m.Launch.Tokens.Output
}

// shutdown returns the part of the totals that has not been recorded yet.
func (m *meter) shutdown(totals []modelTotal) []modelTotal {
	if len(totals) == 0 {
		return nil
	}
	added := slices.Clone(totals)
	isRunning := m.isRunningTotal(totals)
	// Old messages name no model, so their output may stand under any name.
	var unplaced int64
	for _, counted := range m.Counted {
		unplaced += counted.Tokens.Output
	}
	deduct := func(output *int64, most int64) {
		taken := max(min(*output, most), 0)
		*output -= taken
		unplaced -= taken
	}
	for i := range added {
		if at := find(m.Last, added[i].Model); isRunning && at >= 0 {
			added[i].Tokens = minus(added[i].Tokens, m.Last[at].Tokens)
		}
		if at := find(m.Counted, added[i].Model); at >= 0 {
			deduct(&added[i].Tokens.Output, m.Counted[at].Tokens.Output)
		}
	}
	for i := range added {
		deduct(&added[i].Tokens.Output, unplaced)
	}
	*m = meter{Last: totals}
	return added
}

func minus(a, b record.Tokens) record.Tokens {
	return record.Tokens{
		Input: a.Input - b.Input, Output: a.Output - b.Output,
		CacheRead: a.CacheRead - b.CacheRead, CacheWrite: a.CacheWrite - b.CacheWrite,
	}
}
