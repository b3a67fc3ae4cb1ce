// Package doctor takes what the caller found of the clients, the store, its backups and the runs, and
// returns a check-up with findings and a text for a bug report. It opens no file itself.
package doctor

import (
	"time"

	"astore/extract"
	"astore/load/encode"
	"astore/load/query"
	"astore/reports/backups"
	"astore/reports/status"
	"astore/transform/pricing"
)

// Inputs is what the caller found.
type Inputs struct {
	// Program is astore's version, and System the operating system and architecture.
	Program, System string
	Clients         []extract.Client
	// Recorded is nil if the store could not be read.
	Recorded *Recorded
	// Failure is why the store could not be brought up to date or read, if it could not.
	Failure error
	// HadStore means that the folder has, or once had, a store.
	HadStore bool
	Backups  *backups.Report
	Runs     status.RunHistory
	// MaxRunAge is the longest time since a run succeeded that is no finding.
	MaxRunAge time.Duration
	Prices    *pricing.Table
	Now       time.Time
	Zone      *time.Location
}

// Recorded is what was read from the store.
type Recorded struct {
	*query.Health
	UnpricedModels []string
	UnpricedTokens int64
}

// Report is the check-up.
type Report struct {
	// Clients has every provider, also those that were not found.
	Clients        []Client     `json:"clients"`
	UnpricedModels []string     `json:"unpricedModels"`
	Store          backups.File `json:"store"`
	// Backups has the earlier stores and this host's exports.
	Backups  []backups.Source  `json:"backups"`
	Schedule status.RunHistory `json:"schedule"`
	// Findings come in order of urgency.
	Findings []Finding `json:"findings"`
	// BugReport has no path, name or value.
	BugReport string `json:"bugReport"`

	in Inputs
}

// New makes the check-up.
func New(in Inputs) *Report {
	r := &Report{
		Clients:        newClients(in.Clients, in.Recorded),
		UnpricedModels: []string{},
		Store:          in.Backups.Store,
		Backups:        in.Backups.Sources,
		Schedule:       in.Runs,
		Findings:       []Finding{},
		in:             in,
	}
	if in.Recorded != nil {
		r.UnpricedModels = encode.List(in.Recorded.UnpricedModels)
	}
	r.checkStore()
	r.checkBackups()
	for _, client := range r.Clients {
		r.checkClient(client)
	}
	r.checkProblems()
	r.checkPrices()
	r.checkSchedule()
	r.BugReport = r.bugReport()
	return r
}
