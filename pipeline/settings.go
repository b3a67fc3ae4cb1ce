package pipeline

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load"
	"astore/transform"
)

// settings are what every command that has a store obeys. Each comes from a flag, else the
// environment, else the config file.
type settings struct {
	dir load.Dir
	// graphDir is where pi-session-graph looks for copies of some outputs.
	graphDir string
	// own is the user's own home, whichever is read.
	own   extract.Home
	scope extract.Scope
	// hostName names this machine. Empty means the name that the store has.
	hostName string
	// titles is nil unless it was set.
	titles *bool
	zone   *time.Location
	idle   time.Duration
	// ownPrices is nil unless a price file was named.
	ownPrices *transform.Prices
	quiet     bool
	config    config
}

func (s *settings) prices() *transform.Prices {
	if s.ownPrices != nil {
		return s.ownPrices
	}
	return load.BundledPrices()
}

// settingFlags are the settings as the command line gives them.
type settingFlags struct {
	store, home, host, zone, idle, prices, config string
	roots                                         []string
	titles, quiet                                 bool
}

func (f *settingFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.store, "store", "", "keep the store and outputs in `DIR` (default ~/.pi/agent/session-store)")
	flags.StringVar(&f.home, "home", "", "read the home in `DIR`; needs --store or --host")
	flags.StringVar(&f.host, "host", "", "the `NAME` of this machine; with --home, of the other one")
	flags.StringArrayVar(&f.roots, "root", nil, "also read the sessions below `PATH` (repeatable)")
	flags.BoolVar(&f.titles, "titles", false, "also keep titles made from transcript text")
	flags.StringVar(&f.zone, "tz", "", "the `ZONE` of days, such as Europe/Paris (default local)")
	flags.StringVar(&f.idle, "idle", "", "the longest `GAP` that counts as active (default 30m)")
	flags.StringVar(&f.prices, "prices", "", "estimate cost from `FILE`, in LiteLLM's format (default a bundled table)")
	flags.StringVar(&f.config, "config", "", "read settings from `FILE` (default ~/.config/astore/config.yaml)")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only answers and errors")
}

func (f *settingFlags) resolve(flags *pflag.FlagSet, env map[string]string) (s settings, err error) {
	s.own, s.quiet = extract.Home{Dir: cmp.Or(env["HOME"], env["USERPROFILE"]), Env: env}, f.quiet
	if s.own.Dir == "" && (f.home == "" || f.store == "") {
		return s, errors.New("HOME is not set; set it, or give --home and --store")
	}
	s.own.Dir = s.own.Expand(s.own.Dir)
	if s.config, err = readConfig(f.config, s.own); err != nil {
		return s, err
	}
	if s.zone, err = parseZone(cmp.Or(f.zone, env["ASTORE_TZ"], s.config.Zone)); err != nil {
		return s, err
	}
	if s.idle, err = parseIdle(cmp.Or(f.idle, env["ASTORE_IDLE"], s.config.Idle)); err != nil {
		return s, err
	}
	if path := cmp.Or(f.prices, env["ASTORE_PRICES"], s.config.Prices); path != "" {
		if s.ownPrices, err = load.ReadPrices(s.own.Expand(path)); err != nil {
			return s, exitError{exitUsage, err}
		}
	}
	if s.titles = s.config.Titles; flags.Changed("titles") {
		s.titles = &f.titles
	} else if text := env["ASTORE_TITLES"]; text != "" {
		titles, err := strconv.ParseBool(text)
		if s.titles = &titles; err != nil {
			return s, usageError("ASTORE_TITLES must be true or false, not %q", text)
		}
	}
	agentDir := extract.AgentDir(s.own)
	s.dir = load.Dir(s.own.Expand(cmp.Or(f.store, s.own.Var("AGENT_SESSION_STORE_DIR"), s.config.Store, filepath.Join(agentDir, "session-store"))))
	s.own.Store, s.graphDir = string(s.dir), filepath.Join(agentDir, "session-graph")
	s.hostName = cmp.Or(f.host, env["ASTORE_HOST"], s.config.Host)
	s.scope = extract.Scope{Home: s.own, Roots: s.config.Roots, Exclude: s.config.Exclude}
	for _, root := range f.roots {
		s.scope.Roots = append(s.scope.Roots, s.own.Expand(root))
	}
	if f.home != "" {
		err = s.readOtherHome(f)
	}
	return s, err
}

// readOtherHome applies --home: the clients' variables describe the user's own home, not that one.
func (s *settings) readOtherHome(f *settingFlags) error {
	if f.store == "" && f.host == "" {
		return usageError("--home needs --store or --host, so that another home is not mixed into your own")
	}
	home := extract.Home{Dir: s.own.Expand(f.home), Store: s.own.Store, Env: maps.Clone(s.own.Env)}
	if info, err := os.Stat(home.Dir); err != nil || !info.IsDir() {
		return usageError("--home %s is not a folder", home.Dir)
	}
	maps.DeleteFunc(home.Env, func(name, _ string) bool {
		return !strings.HasPrefix(name, "AGENT_SESSION_") && name != "AGENT_REPO_ROOTS"
	})
	s.scope.Home, s.scope.Host, s.graphDir = home, f.host, s.dir.Path("session-graph")
	s.hostName = cmp.Or(s.own.Env["ASTORE_HOST"], s.config.Host)
	return nil
}

func parseZone(name string) (*time.Location, error) {
	if name == "" || strings.EqualFold(name, "local") {
		return time.Local, nil
	}
	if zone, err := time.LoadLocation(name); err == nil {
		return zone, nil
	}
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone(name, seconds), nil
	}
	return nil, usageError("the time zone %q is unknown; use a name such as Europe/Paris or UTC, or an offset such as +02:00", name)
}

// parseIdle reads a duration. A bare number is minutes.
func parseIdle(text string) (time.Duration, error) {
	if text == "" {
		return transform.DefaultIdle, nil
	}
	idle, err := time.ParseDuration(text)
	if err != nil {
		idle, err = time.ParseDuration(text + "m")
	}
	if err != nil || idle < time.Millisecond {
		return 0, usageError("the idle limit %q is not a length of time such as 15m or 1h", text)
	}
	return idle, nil
}
