package limits

import (
	"cmp"
	"time"

	"astore/extract/record"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// inFlight is how long after a refusal a request that began before it may still be answered.
const inFlight = 5 * minute

// Lockout is a time in which a limit refused a provider's requests.
type Lockout struct {
	Provider string
	// Name is the client's word for the limit. WindowMinutes and ResetsAt are 0 if they were not recorded.
	Name          string
	WindowMinutes int32
	ResetsAt      record.Time
	// Hits counts the refused requests, from Start to lastHit.
	Hits           int
	Start, lastHit record.Time
	// End is the first of the reset, the provider's next answer and the present. Without a reset it is 0.
	End record.Time
	// UsedUpBy is the work from the window's start to the first hit. It is empty if the window is unknown.
	UsedUpBy Spending
}

// Length returns how long the lockout lasted, or 0 if that is unknown.
func (l *Lockout) Length() time.Duration { return duration(max(l.End-l.Start, 0)) }

// covers reports whether a later hit is one more of this lockout.
func (l *Lockout) covers(hit *ledger.Detail) bool {
	if l.ResetsAt == 0 {
		return hit.ResetsAt == 0 && hit.Time-l.lastHit <= inFlight
	}
	return hit.Time < l.ResetsAt && (hit.ResetsAt == 0 || isSameReset(hit.ResetsAt, l.ResetsAt))
}

// Lockouts returns those with a hit in the query's range of time, oldest first. Of the query's other
// filters, only the providers apply.
func Lockouts(source ledger.Source, query totals.Query, now record.Time) []*Lockout {
	sessions := source.Catalog().Sessions
	account := accountQuery(query, max(query.Since, 1), query.Providers...)
	account.Until = query.Until
	var lockouts []*Lockout
	latest := map[string]*Lockout{}
	for _, hit := range totals.Details(source, account) {
		if hit.Type != record.LimitHit {
			continue
		}
		provider := sessions[hit.Session].Provider
		if latest[provider] == nil || !latest[provider].covers(&hit) {
			latest[provider] = &Lockout{
				Provider: provider, Name: hit.Name, WindowMinutes: hit.WindowMinutes, ResetsAt: hit.ResetsAt, Start: hit.Time,
			}
			lockouts = append(lockouts, latest[provider])
		}
		latest[provider].Hits++
		latest[provider].lastHit = hit.Time
	}
	for _, lockout := range lockouts {
		if lockout.ResetsAt != 0 {
			lockout.readResponses(source, query, now)
		}
	}
	return lockouts
}

// readResponses sets UsedUpBy and End from the responses of the window that was full.
func (l *Lockout) readResponses(source ledger.Source, query totals.Query, now record.Time) {
	l.End = max(min(l.ResetsAt, now), l.Start)
	windowStart := l.ResetsAt - record.Time(l.WindowMinutes)*minute
	account := accountQuery(query, min(windowStart, l.Start), l.Provider)
	account.Until = l.End + 1
	for response := range totals.Responses(source, account) {
		switch {
		case !isRequest(response):
		case response.Time <= l.Start && l.WindowMinutes > 0:
			l.UsedUpBy.add(response)
		case response.Time > l.lastHit+inFlight:
			l.End = response.Time
			return
		}
	}
}

// LockedOut adds up lockouts, which are oldest first. Where two of one provider overlap, the time counts once.
func LockedOut(lockouts []*Lockout) time.Duration {
	var total record.Time
	counted := map[string]record.Time{}
	for _, lockout := range lockouts {
		from := max(lockout.Start, counted[lockout.Provider])
		to := max(cmp.Or(lockout.End, lockout.Start), from)
		total += to - from
		counted[lockout.Provider] = to
	}
	return duration(total)
}
