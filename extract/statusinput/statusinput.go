// Package statusinput takes the JSON that Claude Code writes to the command of its status line, and
// returns the few fields of it that astore shows.
package statusinput

import (
	"encoding/json"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"astore/extract/record"
)

// Provider is the client that writes this input.
const Provider = "claude"

// maxBytes is hundreds of times the size of the client's input.
const maxBytes = 1 << 20

// Input is the state of a session at one redraw. What the client did not pass is zero.
type Input struct {
	SessionID, Model string
	// Cost is the client's own total in US dollars. In a fork it includes the parent's.
	Cost float64
	// ContextTokens is the size of the last request, and ContextPercent its share of the model's window.
	ContextTokens  int64
	ContextPercent float64
	// FiveHours and Week are nil without a subscription, and before a session's first response.
	FiveHours, Week *Quota
}

// Quota is the state of one of the account's limits.
type Quota struct {
	UsedPercent float64
	ResetsAt    record.Time
}

// document is the allow-list of fields.
type document struct {
	SessionID string `json:"session_id"`
	Model     struct {
		Name string `json:"display_name"`
	} `json:"model"`
	Cost struct {
		Total float64 `json:"total_cost_usd"`
	} `json:"cost"`
	Context struct {
		Size        int64   `json:"context_window_size"`
		UsedPercent float64 `json:"used_percentage"`
		Last        struct {
			Input      int32 `json:"input_tokens"`
			CacheRead  int32 `json:"cache_read_input_tokens"`
			CacheWrite int32 `json:"cache_creation_input_tokens"`
		} `json:"current_usage"`
	} `json:"context_window"`
	Limits struct {
		FiveHours window `json:"five_hour"`
		Week      window `json:"seven_day"`
	} `json:"rate_limits"`
}

type window struct {
	UsedPercent *float64 `json:"used_percentage"`
	ResetsAt    float64  `json:"resets_at"`
}

func (w window) quota() *Quota {
	if w.UsedPercent == nil {
		return nil
	}
	return &Quota{UsedPercent: percent(*w.UsedPercent), ResetsAt: record.EpochTime(w.ResetsAt)}
}

func percent(value float64) float64 { return min(max(value, 0), 100) }

// Read returns the first JSON value of its input, without waiting for the end. It cannot fail: a field
// of another type is left out, and what is not JSON is an empty input.
func Read(from io.Reader) Input {
	const maxCost = 1e9
	var d document
	text := transform.NewReader(io.LimitReader(from, maxBytes), unicode.BOMOverride(transform.Nop))
	_ = json.NewDecoder(text).Decode(&d) // It fills in all the fields that it can.

	last := d.Context.Last
	input := Input{
		SessionID:      d.SessionID,
		Model:          record.Clean(d.Model.Name, record.MaxName),
		Cost:           min(max(d.Cost.Total, 0), maxCost),
		ContextTokens:  max(int64(last.Input)+int64(last.CacheRead)+int64(last.CacheWrite), 0),
		ContextPercent: percent(d.Context.UsedPercent),
		FiveHours:      d.Limits.FiveHours.quota(),
		Week:           d.Limits.Week.quota(),
	}
	// Earlier versions pass only the counts.
	if input.ContextPercent == 0 && d.Context.Size > 0 {
		input.ContextPercent = percent(100 * float64(input.ContextTokens) / float64(d.Context.Size))
	}
	return input
}
