// Package config takes the flags, the environment and the config file, and returns the settings.
package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"astore/extract"
	"astore/load/output"
	"astore/load/prices"
	"astore/load/storedir"
	"astore/reports/timesheet"
	"astore/transform/budget"
	"astore/transform/ledger"
	"astore/transform/pricing"
	"astore/transform/totals"
)

// Settings are what every command that has a store obeys. Each comes from a flag, else the
// environment, else the config file.
type Settings struct {
	Dir storedir.Dir
	// GraphDir is where pi-session-graph looks for copies of some outputs.
	GraphDir string
	// Own is the user's own home, whichever is read.
	Own   extract.Home
	Scope extract.Scope
	// Host names this machine. Empty means the name that the store has.
	Host string
	// OwnHosts are the user's other machines. What they forget is forgotten here too.
	OwnHosts []string
	// TeamExport is nil unless the config file has one.
	TeamExport *TeamExport
	// Titles is nil unless it was set.
	Titles *bool
	Zone   *time.Location
	Idle   time.Duration
	// Groups are sets of projects, and People sets of hosts.
	Groups, People []totals.Set
	// Budgets are by group, and Plans by provider.
	Budgets, Plans []budget.Monthly
	Billing        timesheet.Billing
	// SkippedOutputs are those that `run` does not write.
	SkippedOutputs []OutputKind
	// Sync is the folder that runs exchange exports with, or "".
	Sync  string
	Quiet bool

	// configuredHost is Host without the flag.
	configuredHost string
	// prices is nil in default settings.
	prices *pricing.Table
}

// ForHome returns the default settings for a home that is nobody's own, such as the demo's.
func ForHome(home extract.Home) *Settings {
	dir := storedir.Dir(home.Store)
	return &Settings{
		Dir:      dir,
		GraphDir: dir.Path(privateGraphDir),
		Own:      home,
		Scope:    extract.Scope{Home: home},
		Zone:     time.Local,
		Idle:     totals.DefaultIdle,
	}
}

// privateGraphDir, in the store's folder, keeps the outputs of another home away from pi-session-graph.
const privateGraphDir = "session-graph"

// Prices returns the price table in force.
func (s *Settings) Prices() *pricing.Table {
	if s.prices != nil {
		return s.prices
	}
	return prices.Bundled()
}

// HostName returns the name of this machine: the setting, else the stored one, else the default.
func (s *Settings) HostName(stored string) string { return cmp.Or(s.Host, stored, s.DefaultHostName()) }

// DefaultHostName returns the name that this machine has without --host: the variable's or the config
// file's, else the system's.
func (s *Settings) DefaultHostName() string {
	if s.configuredHost != "" {
		return s.configuredHost
	}
	name, _ := os.Hostname()
	name, _, _ = strings.Cut(name, ".")
	return cmp.Or(strings.ToLower(name), "localhost")
}

// GraphPagesDir returns the usual folder of `build-graphs`. Those of another home stay off the user's desktop.
func (s *Settings) GraphPagesDir() string {
	usual := filepath.Join(s.Own.Dir, "Desktop", "session-graphs")
	if s.Scope.Home.Dir != s.Own.Dir {
		usual = s.Dir.Path("session-graphs")
	}
	return s.Own.Expand(cmp.Or(s.Own.Var("AGENT_SESSION_GRAPH_OUTPUT_DIR"), usual))
}

// Inputs returns what outputs are made from now, under these settings.
func (s *Settings) Inputs(from *ledger.Ledger) *output.Inputs {
	return &output.Inputs{
		Dir:      s.Dir,
		GraphDir: s.GraphDir,
		Ledger:   from,
		Zone:     s.Zone,
		Idle:     s.Idle,
		Prices:   s.Prices(),
		Groups:   s.Groups,
		People:   s.People,
		Budgets:  s.Budgets,
		Plans:    s.Plans,
		Now:      time.Now(),

		StoreFlags: s.storeFlags(),
	}
}

// Query asks for totals under these settings.
func (s *Settings) Query(by ...*totals.Dimension) totals.Query { return s.Inputs(nil).Query(by...) }

// InvalidError says that a setting has a wrong value.
type InvalidError struct{ error }

func invalid(format string, args ...any) error { return InvalidError{fmt.Errorf(format, args...)} }
