package statusinput

import (
	"io"
	"reflect"
	"strings"
	"testing"
)

const whole = `{
  "session_id": "one", "session_name": "SECRETWORD", "model": {"id": "large-2", "display_name": "Large 2"},
  "cost": {"total_cost_usd": 1.5},
  "context_window": {"context_window_size": 200000, "used_percentage": 26,
    "current_usage": {"input_tokens": 10, "output_tokens": 700, "cache_creation_input_tokens": 990, "cache_read_input_tokens": 49000}},
  "rate_limits": {"five_hour": {"used_percentage": 0, "resets_at": 1772460000}}
}`

func TestReadTakesWhatItCanFromAnyInput(t *testing.T) {
	all := Input{
		SessionID: "one", Model: "Large 2", Cost: 1.5, ContextTokens: 50000, ContextPercent: 26,
		FiveHours: &Quota{ResetsAt: 1772460000000},
	}
	withoutPercent := all
	withoutPercent.ContextPercent = 25
	for text, want := range map[string]Input{
		whole: all,
		"\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"):                         all,
		strings.Replace(whole, `"used_percentage": 26,`, "", 1):                    withoutPercent,
		`{"context_window":{"current_usage":null},"rate_limits":null}`:             {},
		`{"model":"large","cost":[],"session_id":"one"}`:                           {SessionID: "one"},
		`{"cost":{"total_cost_usd":-1},"context_window":{"used_percentage":1e30}}`: {ContextPercent: 100},
		whole[:50]: {},
		"":         {},
		"[1]":      {},
		"\x00\xff": {},
	} {
		if got := Read(strings.NewReader(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, want %+v", text, got, want)
		}
	}
}

func TestReadDoesNotWaitForTheEnd(t *testing.T) {
	from, to := io.Pipe()
	defer from.Close()
	go func() { _, _ = io.WriteString(to, whole) }()
	if got := Read(from).SessionID; got != "one" {
		t.Errorf("the session is %q", got)
	}
}
