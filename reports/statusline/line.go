package statusline

import (
	"slices"
	"strings"
	"time"

	"astore/extract/record"
	"astore/extract/statusinput"
	"astore/load/encode"
	"astore/reports/render"
)

// staleAfter is the age from which a line says how old its summary is.
const staleAfter = 10 * time.Minute

// Line is what the status line shows. What is unknown is null, and is left out of the text.
type Line struct {
	Model   encode.Nullable `json:"model"`
	Session *Cost           `json:"session"`
	Today   *Cost           `json:"today"`
	Block   *Block          `json:"block"`
	// FiveHourPercent and WeekPercent are the account's limits, as the client passed them.
	FiveHourPercent *float64 `json:"fiveHourPercent"`
	WeekPercent     *float64 `json:"weekPercent"`
	// ResetsAt is the client's own reset time of the five hours, or else the end of the block.
	ResetsAt       record.Time `json:"resetsAt"`
	ContextTokens  *int64      `json:"contextTokens"`
	ContextPercent *float64    `json:"contextPercent"`
	// UpdatedAt is the time of the summary.
	UpdatedAt record.Time `json:"updatedAt"`
	// Problem says why there are no figures from the store.
	Problem encode.Nullable `json:"problem"`

	now              record.Time
	isResetEstimated bool
}

// New joins the client's input with a summary, which may be nil.
func New(input statusinput.Input, summary *Summary, now record.Time) *Line {
	line := &Line{Model: encode.Nullable(input.Model), now: now}
	if input.Cost > 0 {
		line.Session = &Cost{Dollars: input.Cost}
	}
	if input.ContextTokens > 0 {
		line.ContextTokens = &input.ContextTokens
	}
	if input.ContextPercent > 0 {
		line.ContextPercent = &input.ContextPercent
	}
	if summary == nil {
		line.Problem = "no totals yet"
	} else {
		line.addSummary(summary, input.SessionID)
	}

	isCurrent := func(quota *statusinput.Quota) bool {
		return quota != nil && (quota.ResetsAt == 0 || quota.ResetsAt > now)
	}
	if isCurrent(input.Week) {
		line.WeekPercent = &input.Week.UsedPercent
	}
	if isCurrent(input.FiveHours) {
		line.FiveHourPercent = &input.FiveHours.UsedPercent
	}
	if isCurrent(input.FiveHours) && input.FiveHours.ResetsAt != 0 {
		line.ResetsAt = input.FiveHours.ResetsAt
		line.isResetEstimated = false
	}
	return line
}

func (l *Line) addSummary(summary *Summary, sessionID string) {
	l.UpdatedAt = summary.WrittenAt
	// The ledger's figure comes first, since the client's counts a fork's inherited history again.
	if cost, isKnown := summary.Sessions[sessionID]; isKnown {
		l.Session = &cost
	}
	if l.now < summary.DayEnd {
		l.Today = &summary.Today
	}
	if block := summary.Block; block != nil && l.now < block.End {
		l.Block = block
		l.ResetsAt = block.End
		l.isResetEstimated = block.IsEstimated
	}
}

// String returns the line. It is never empty, since the client would take that for a failure.
func (l *Line) String() string {
	parts := []string{
		render.Shorten(string(l.Model), 30),
		labelled("session", l.Session.text()),
		labelled("today", l.Today.text()),
		labelled("block", l.blockText()),
		labelled("week", percentText(l.WeekPercent)),
		labelled("context", l.contextText()),
		labelled("astore:", l.problemText()),
	}
	return render.TerminalText(joinKnown(" | ", parts...))
}

func (l *Line) blockText() string {
	var cost, left string
	if l.Block != nil {
		cost = l.Block.Cost.text()
	}
	if l.Block != nil && l.Block.CostPerHour > 0 {
		cost += " at " + render.Dollars(l.Block.CostPerHour) + "/h"
	}
	if l.ResetsAt != 0 {
		left = render.Duration(between(l.now, l.ResetsAt)) + " left"
	}
	if l.isResetEstimated {
		left = "~" + left
	}
	used := percentText(l.FiveHourPercent)
	if used != "" {
		used += " used"
	}
	return joinKnown(", ", cost, used, left)
}

func (l *Line) contextText() string {
	if l.ContextTokens == nil {
		return percentText(l.ContextPercent)
	}
	return joinKnown(", ", render.ShortCount(*l.ContextTokens), percentText(l.ContextPercent))
}

func (l *Line) problemText() string {
	age := between(l.UpdatedAt, l.now)
	if l.Problem == "" && (age >= staleAfter || l.Today == nil) {
		return "totals are " + render.Duration(max(age, 0)) + " old"
	}
	return string(l.Problem)
}

func (c *Cost) text() string {
	switch {
	case c == nil:
		return ""
	case c.IsPartial && c.Dollars == 0:
		return "unpriced"
	case c.IsPartial:
		return render.Dollars(c.Dollars) + "+"
	}
	return render.Dollars(c.Dollars)
}

func percentText(percent *float64) string {
	if percent == nil {
		return ""
	}
	return render.Percent(*percent)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + " " + text
}

func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func between(from, to record.Time) time.Duration { return to.In(time.UTC).Sub(from.In(time.UTC)) }
