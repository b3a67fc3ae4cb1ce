package load

import (
	"time"

	"astore/transform"
)

// Edition is what a set of outputs is made from. Outputs are made concurrently, so they must not
// change it.
type Edition struct {
	Dir Dir
	// GraphDir is where pi-session-graph looks for copies of some outputs.
	GraphDir string
	Ledger   *transform.Ledger
	Zone     *time.Location
	Idle     time.Duration
	Prices   *transform.Prices
	Now      time.Time
}

// Query asks for totals under the edition's settings.
func (e *Edition) Query(by ...*transform.Dimension) transform.Query {
	return transform.Query{By: by, Zone: e.Zone, Idle: e.Idle, Prices: e.Prices}
}

// Files takes the files of an output. A relative path lies in the store's folder.
type Files func(path string, content Content) error
