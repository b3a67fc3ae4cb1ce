package config

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/storedir"
)

// Flags are the settings as the command line gives them.
type Flags struct {
	set                                           *pflag.FlagSet
	store, home, host, zone, idle, prices, config string
	roots                                         []string
	titles, quiet                                 bool
}

// DeclareFlags adds the settings to a command's flags.
func DeclareFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set}
	set.StringVar(&f.store, "store", "", "keep the store and outputs in `DIR` (default ~/.pi/agent/session-store)")
	set.StringVar(&f.home, "home", "", "read the home in `DIR`; needs --store or --host")
	set.StringVar(&f.host, "host", "", "the `NAME` of this machine; with --home, of the other one")
	set.StringArrayVar(&f.roots, "root", nil, "also read the sessions below `PATH` (repeatable)")
	set.BoolVar(&f.titles, "titles", false, "also keep titles made from transcript text")
	set.StringVar(&f.zone, "tz", "", "the `ZONE` of days, such as Europe/Paris (default local)")
	set.StringVar(&f.idle, "idle", "", "the longest `GAP` that counts as active (default 30m)")
	set.StringVar(&f.prices, "prices", "", "estimate cost from `FILE`, in LiteLLM's format (default a bundled table)")
	set.StringVar(&f.config, "config", "", "read settings from `FILE` (default ~/.config/astore/config.yaml)")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "print only answers and errors")
	return f
}

// Resolve returns the settings, once the flags are parsed.
func (f *Flags) Resolve(env map[string]string) (*Settings, error) {
	own := extract.Home{Dir: cmp.Or(env["HOME"], env["USERPROFILE"]), Env: env}
	if own.Dir == "" && (f.home == "" || f.store == "") {
		return nil, errors.New("HOME is not set; set it, or give --home and --store")
	}
	own.Dir = own.Expand(own.Dir)
	configured, err := readFile(f.config, own)
	if err != nil {
		return nil, err
	}
	layout := extract.PiLayoutOf(own)
	own.Store = own.Expand(cmp.Or(f.store, own.Var("AGENT_SESSION_STORE_DIR"), configured.Store, layout.Store))
	s := &Settings{
		Dir:      storedir.Dir(own.Store),
		GraphDir: layout.Graph,
		Own:      own,
		Scope:    extract.Scope{Home: own, Roots: configured.Roots, Exclude: configured.Exclude},
		OwnHosts: configured.OwnHosts,
		Sync:     configured.Sync,
		Groups:   configured.Groups,
		People:   configured.People,
		Quiet:    f.quiet,
	}
	s.TeamExport, err = configured.TeamExport.resolve(own, configured.Sync)
	if err != nil {
		return nil, invalid("the config file is wrong: %v", err)
	}
	s.configuredHost = cmp.Or(env["ASTORE_HOST"], configured.Host)
	s.Host = cmp.Or(f.host, s.configuredHost)
	for _, root := range f.roots {
		s.Scope.Roots = append(s.Scope.Roots, own.Expand(root))
	}
	if err := f.parseValues(s, configured); err != nil {
		return nil, err
	}
	if f.home != "" {
		return s, f.readOtherHome(s)
	}
	return s, nil
}

// parseValues fills in the settings that can have a wrong value.
func (f *Flags) parseValues(s *Settings, configured file) (err error) {
	env := s.Own.Env
	s.Zone, err = parseZone(cmp.Or(f.zone, env["ASTORE_TZ"], configured.Zone))
	if err != nil {
		return err
	}
	s.Idle, err = parseIdle(cmp.Or(f.idle, env["ASTORE_IDLE"], configured.Idle))
	if err != nil {
		return err
	}
	if err := s.loadPrices(cmp.Or(f.prices, env["ASTORE_PRICES"], configured.Prices), configured.PriceOverrides); err != nil {
		return err
	}
	if err := s.loadMoney(configured); err != nil {
		return err
	}
	s.SkippedOutputs, err = parseOutputs(configured.Outputs)
	if err != nil {
		return err
	}
	s.Titles = configured.Titles
	if f.set.Changed("titles") {
		s.Titles = &f.titles
	} else if text := env["ASTORE_TITLES"]; text != "" {
		titles, err := strconv.ParseBool(text)
		if err != nil {
			return invalid("ASTORE_TITLES must be true or false, not %q", text)
		}
		s.Titles = &titles
	}
	return nil
}

// readOtherHome applies --home: the clients' variables describe the user's own home, not that one.
func (f *Flags) readOtherHome(s *Settings) error {
	if f.store == "" && f.host == "" {
		return invalid("--home needs --store or --host, so that another home is not mixed into your own")
	}
	home := extract.Home{Dir: s.Own.Expand(f.home), Store: s.Own.Store, Env: maps.Clone(s.Own.Env)}
	if info, err := os.Stat(home.Dir); err != nil || !info.IsDir() {
		return invalid("--home %s is not a folder", home.Dir)
	}
	maps.DeleteFunc(home.Env, func(name, _ string) bool {
		return !strings.HasPrefix(name, "AGENT_SESSION_") && name != "AGENT_REPO_ROOTS"
	})
	s.Scope.Home = home
	s.Scope.Host = f.host
	s.GraphDir = s.Dir.Path(privateGraphDir)
	s.Host = s.configuredHost
	return nil
}

// Variables returns the environment variables that a run in this home obeys, with paths made absolute.
func Variables(own extract.Home) map[string]string {
	variables := extract.Variables(own)
	for _, name := range []string{"HOME", "ASTORE_CONFIG", "ASTORE_PRICES"} {
		variables[name] = own.Var(name)
	}
	for _, name := range []string{"ASTORE_TZ", "ASTORE_IDLE", "ASTORE_HOST", "ASTORE_TITLES"} {
		variables[name] = own.Env[name]
	}
	maps.DeleteFunc(variables, func(_, value string) bool { return value == "" })
	return variables
}
