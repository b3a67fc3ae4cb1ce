package codex

import (
	"cmp"
	"math"

	"astore/extract/internal/jscan"
	"astore/extract/record"
)

const (
	// defaultLimit is the limit of versions that know only one, and give it no id.
	defaultLimit = "codex"
	// limitError is how a turn ends when a limit refuses it.
	limitError = "usage_limit_exceeded"
)

// quota is the state of one limit's two windows.
type quota struct {
	id      []byte
	windows [2]window
}

type window struct {
	IsKnown     bool        `json:"isKnown"`
	Minutes     int32       `json:"minutes"`
	UsedPercent float64     `json:"usedPercent"`
	ResetsAt    record.Time `json:"resetsAt"`
	// resetsIn is how early versions give ResetsAt, in seconds from the row's time.
	resetsIn int32
}

func (q *quota) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "limit_id":
			q.id = s.Bytes()
		case "primary":
			q.windows[0].scan(s)
		case "secondary":
			q.windows[1].scan(s)
		}
	}
}

func (w *window) scan(s *jscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "used_percent":
			w.UsedPercent, w.IsKnown = s.Float()
		case "window_minutes":
			w.Minutes = s.SmallCount()
		case "resets_at":
			seconds, _ := s.Float()
			w.ResetsAt = record.EpochTime(seconds)
		case "resets_in_seconds":
			w.resetsIn = s.SmallCount()
		}
	}
}

func (q *quota) hash() record.Key {
	hash := record.HashOf(q.id)
	for _, w := range q.windows {
		hash = hash.WithInt(int64(math.Float64bits(w.UsedPercent))).WithInt(int64(w.ResetsAt)).WithInt(int64(w.resetsIn))
	}
	return hash
}

// applyQuota takes the readings of a token_count. One that only repeats the last, and a copy, are
// left out, because their times are not those of the reading.
func (p *parser) applyQuota(event record.Key, isRepeat bool) {
	q := &p.row.quota
	if !q.windows[0].IsKnown && !q.windows[1].IsKnown {
		return
	}
	hash := q.hash()
	isStale := isRepeat && hash == p.state.LastQuota
	p.state.LastQuota = hash
	if isStale || p.state.IsCopied {
		return
	}
	if string(q.id) != p.limitID {
		p.limitID = string(q.id)
	}
	p.state.FullWindow = window{}
	for i, w := range q.windows {
		if !w.IsKnown {
			continue
		}
		if w.ResetsAt == 0 && w.resetsIn > 0 && p.row.time != 0 {
			w.ResetsAt = p.row.time + record.Time(w.resetsIn)*1000
		}
		if w.UsedPercent >= 100 {
			p.state.FullWindow = w
		}
		p.sink.Detail(event.WithInt(int64(i)), record.DetailValues{
			Type:          record.QuotaReading,
			Name:          cmp.Or(p.limitID, defaultLimit),
			WindowMinutes: w.Minutes,
			UsedPercent:   w.UsedPercent,
			ResetsAt:      w.ResetsAt,
		})
	}
}

// applyTurnEnd records a limit hit, with the window that the last reading showed to be full.
func (p *parser) applyTurnEnd(event record.Key) {
	if string(p.row.errorKind) != limitError || p.state.IsCopied {
		return
	}
	p.sink.Detail(event, record.DetailValues{
		Type:          record.LimitHit,
		Name:          limitError,
		WindowMinutes: p.state.FullWindow.Minutes,
		ResetsAt:      p.state.FullWindow.ResetsAt,
	})
}
