package limits

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// WindowID names a quota window.
type WindowID struct {
	Provider, LimitID string
	// Minutes is 0 if the client did not record the length.
	Minutes int32
}

func (id WindowID) length() record.Time { return record.Time(id.Minutes) * minute }

// Window is a quota window as its newest reading has it.
type Window struct {
	WindowID
	UsedPercent float64
	// ResetsAt is 0 if it was not recorded.
	ReadAt, ResetsAt record.Time
	// UsedBy, Elsewhere and BeforeReadings add up to UsedPercent.
	UsedBy []ProjectPoints
	// Elsewhere is the rises without any response, and BeforeReadings what the first reading ever showed.
	Elsewhere, BeforeReadings float64
}

// ProjectPoints is the percentage points of a window that one project used.
type ProjectPoints struct {
	Project string
	Points  float64
}

// IsExpired reports whether the window has been reset since the reading.
func (w *Window) IsExpired(now record.Time) bool {
	if w.ResetsAt == 0 {
		return w.Minutes > 0 && now >= w.ReadAt+w.length()
	}
	return now >= w.ResetsAt
}

// start returns when the period of the reading began. Without a reset time, it is the earliest that it can have.
func (w *Window) start() record.Time { return cmp.Or(w.ResetsAt, w.ReadAt) - w.length() }

// Pace returns the used share of the window less the elapsed one, in percentage points.
func (w *Window) Pace(now record.Time) (points float64, isKnown bool) {
	if w.ResetsAt == 0 || w.Minutes <= 0 || w.IsExpired(now) {
		return 0, false
	}
	elapsed := float64(max(now-w.start(), 0)) / float64(w.length())
	return w.UsedPercent - 100*elapsed, true
}

// RunsOutAt returns when the window will be full if it goes on filling as it has so far, or 0 if
// that is after its reset.
func (w *Window) RunsOutAt(now record.Time) record.Time {
	if pace, _ := w.Pace(now); pace <= 0 || w.UsedPercent >= 100 || now <= w.start() {
		return 0
	}
	return w.start() + record.Time(float64(now-w.start())*100/w.UsedPercent)
}

// Windows returns each window that has a reading, by provider, limit and length. Of the query, only
// the providers and the prices apply.
func Windows(source ledger.Source, query totals.Query) []*Window {
	sessions := source.Catalog().Sessions
	readings := map[WindowID][]ledger.Detail{}
	for _, detail := range totals.Details(source, accountQuery(query, 1, query.Providers...)) {
		if detail.Type == record.QuotaReading {
			id := WindowID{Provider: sessions[detail.Session].Provider, LimitID: detail.Name, Minutes: detail.WindowMinutes}
			readings[id] = append(readings[id], detail)
		}
	}
	var windows []*Window
	for id, all := range readings {
		newest := all[len(all)-1]
		window := &Window{WindowID: id, UsedPercent: newest.UsedPercent, ReadAt: newest.Time, ResetsAt: newest.ResetsAt}
		window.shareRises(source, query, window.steps(all))
		windows = append(windows, window)
	}
	slices.SortFunc(windows, func(a, b *Window) int {
		return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.LimitID, b.LimitID), cmp.Compare(a.Minutes, b.Minutes))
	})
	return windows
}

// step is how full a window was at a time.
type step struct {
	at      record.Time
	percent float64
}

// steps returns the way up to the newest reading, oldest first. It has the readings of the same
// period, without any that is higher than a later one: sessions side by side record theirs out of
// order. After an earlier period, it begins with the empty window.
func (w *Window) steps(readings []ledger.Detail) []step {
	var steps []step
	lowest := w.UsedPercent
	hasEarlierPeriod := false
	for _, reading := range slices.Backward(readings) {
		isBeforePeriod := len(steps) > 0 && reading.Time < w.start()-resetJitter
		switch {
		case isBeforePeriod, !isSameReset(reading.ResetsAt, w.ResetsAt):
			hasEarlierPeriod = true
		case reading.UsedPercent <= lowest:
			lowest = reading.UsedPercent
			steps = append(steps, step{at: reading.Time, percent: lowest})
		}
	}
	if hasEarlierPeriod {
		steps = append(steps, step{at: min(w.start(), steps[len(steps)-1].at) - 1})
	}
	slices.Reverse(steps)
	return steps
}

// shareRises shares each rise among the responses since the step before it.
func (w *Window) shareRises(source ledger.Source, query totals.Query, steps []step) {
	account := accountQuery(query, steps[0].at+1, w.Provider)
	account.Until = w.ReadAt + 1
	leadingTo := make([]Spending, len(steps))
	next := 0
	for response := range totals.Responses(source, account) {
		for steps[next].at < response.Time {
			next++
		}
		if isRequest(response) {
			leadingTo[next].add(response)
		}
	}

	w.BeforeReadings = steps[0].percent
	points := map[string]float64{}
	for i := 1; i < len(steps); i++ {
		rise := steps[i].percent - steps[i-1].percent
		if leadingTo[i].Responses == 0 {
			w.Elsewhere += rise
		}
		for _, part := range leadingTo[i].Projects() {
			points[part.Project] += rise * part.Share
		}
	}
	for project, used := range points {
		if used > 0 {
			w.UsedBy = append(w.UsedBy, ProjectPoints{Project: project, Points: used})
		}
	}
	slices.SortFunc(w.UsedBy, func(a, b ProjectPoints) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Project, b.Project))
	})
}
