// Package output writes the files that are made from the ledger. It takes outputs, each a function
// from Inputs to files, and writes each file whole. A manifest beside the store records what was
// written from what, so that outputs are made only when stale, and their old files are removed.
package output

import (
	"fmt"
	"strings"
	"time"

	"astore/load/encode"
	"astore/load/storedir"
	"astore/transform/budget"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// Inputs are what outputs are made from. Outputs are made concurrently, so they must not change them.
type Inputs struct {
	Dir storedir.Dir
	// GraphDir is where pi-session-graph looks for copies of some outputs.
	GraphDir string
	Ledger   *ledger.Ledger
	Zone     *time.Location
	Idle     time.Duration
	Prices   *pricing.Table
	// Groups and People are those of totals.Query.
	Groups, People []totals.Set
	// Budgets are by group, and Plans by provider.
	Budgets, Plans []budget.Monthly
	Now            time.Time
	// Host is this machine's name in the store. StoreFlags make a command use this store and home.
	Host       string
	StoreFlags []string
	// Exists looks at this machine's disk. An output that asks is stale once the answer changes.
	Exists func(path string) bool
}

// Query asks for totals under the settings of the inputs.
func (in *Inputs) Query(by ...*totals.Dimension) totals.Query {
	return totals.Query{By: by, Zone: in.Zone, Idle: in.Idle, Prices: in.Prices, Groups: in.Groups, People: in.People}
}

// fingerprint changes whenever outputs would: with the store's revision, the settings or the day.
func (in *Inputs) fingerprint(revision string) string {
	// A zone's name says nothing when it is "Local", so its offsets in both seasons are added.
	now := in.Now.In(in.Zone)
	_, offset := now.Zone()
	_, otherOffset := now.AddDate(0, -6, 0).Zone()
	return strings.TrimSpace(fmt.Sprintln(
		revision, now.Format(time.DateOnly), in.Zone, offset, otherOffset, in.Idle,
		in.Dir, in.GraphDir, in.Prices.Source(), in.Prices.Day(), in.Prices.Digest,
		in.Groups, in.People, in.Budgets, in.Plans, in.StoreFlags))
}

// Files takes the files of an output. A relative path lies in the store's folder.
type Files func(path string, content encode.Content) error

// Prefixed puts a prefix before the path of each file.
func (files Files) Prefixed(prefix string) Files {
	return func(path string, content encode.Content) error { return files(prefix+path, content) }
}

// Output is a file, or a set of files, that is made from the ledger.
type Output struct {
	// Name identifies it in the manifest.
	Name    string
	Write   func(*Inputs, Files) error
	Cleanup Cleanup
}

// Cleanup says which files are removed, of those that an output had last time and has no more.
type Cleanup int

// The choices of cleanup.
const (
	// CleanStoreDir removes those in the store's folder.
	CleanStoreDir Cleanup = iota
	// CleanEverywhere also removes those elsewhere, if they still have the size that was written.
	CleanEverywhere
	// CleanNothing keeps them all.
	CleanNothing
)
