package copilot

import (
	"testing"

	"astore/extract/record"
)

func TestASecondShutdownAddsOnlyWhatIsNew(t *testing.T) {
	total := func(requests, input, output int64) []modelTotal {
		return []modelTotal{{Model: "gpt", Requests: requests, Tokens: record.Tokens{Input: input, Output: output}}}
	}
	for name, c := range map[string]struct {
		model    string
		messages []int64
		totals   []modelTotal
		want     record.Tokens
	}{
		"running":                     {"gpt", []int64{5}, total(2, 130, 15), record.Tokens{Input: 30}},
		"running, and nothing done":   {"gpt", nil, total(1, 100, 10), record.Tokens{}},
		"running, unnamed model":      {"", []int64{5}, total(2, 130, 17), record.Tokens{Input: 30, Output: 2}},
		"running, no output counts":   {"gpt", []int64{0}, total(2, 130, 15), record.Tokens{Input: 30, Output: 5}},
		"from zero, smaller":          {"gpt", []int64{5}, total(1, 30, 5), record.Tokens{Input: 30}},
		"from zero, larger":           {"gpt", []int64{20, 20}, total(2, 300, 40), record.Tokens{Input: 300}},
		"from zero, the same":         {"gpt", []int64{10}, total(1, 100, 10), record.Tokens{Input: 100}},
		"from zero, no output counts": {"gpt", []int64{0, 0}, total(2, 300, 40), record.Tokens{Input: 300, Output: 40}},
	} {
		m := meter{Last: total(1, 100, 10)}
		for _, output := range c.messages {
			m.addMessage(c.model, output)
		}
		if got := m.shutdown(c.totals)[0].Tokens; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
