package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/extract/record"
	"astore/fixtures"
	"astore/load"
	"astore/reports"
	"astore/transform"
)

// demoMarker shows that a folder is the demo's, and so may be emptied.
const demoMarker = ".astore-demo"

var demoCommand = &command{
	name: "demo", group: groupStart, withoutStore: true,
	summary:  "Run the whole pipeline on an invented home",
	details:  "It reads none of your files, and writes only below its own folder.",
	examples: []string{"astore demo", "astore demo --dir /tmp/astore-demo"},
	setup: func(flags *pflag.FlagSet) action {
		dir := flags.String("dir", "", "keep the demo in `DIR` (default astore-demo in your cache folder)")
		return func(a *app, _ []string) error {
			if *dir == "" {
				cache, err := os.UserCacheDir()
				if err != nil {
					return usageError("there is no cache folder for the demo; give --dir")
				}
				*dir = filepath.Join(cache, "astore-demo")
			}
			return a.runDemo(extract.Home{Dir: a.env["HOME"]}.Expand(*dir))
		}
	},
}

func (a *app) runDemo(dir string) error {
	if err := emptyDemoFolder(dir); err != nil {
		return err
	}
	home := extract.Home{Dir: filepath.Join(dir, "home"), Store: filepath.Join(dir, "store")}
	if _, err := fixtures.WriteDemo(home.Dir, time.Now()); err != nil {
		return fmt.Errorf("cannot write the demo's home: %w", err)
	}
	a.settings = settings{
		dir: load.Dir(home.Store), graphDir: filepath.Join(home.Store, "session-graph"), own: home,
		scope: extract.Scope{Home: home}, zone: time.Local, idle: transform.DefaultIdle,
	}
	if err := a.expireDemoSessions(); err != nil {
		return err
	}
	if err := a.runStages(refresh{outputs: outputs}, false); err != nil {
		return err
	}
	last, err := a.lastStore()
	if err != nil {
		return err
	}
	defer last.close()
	ledger, err := last.read(nil)
	if err != nil {
		return err
	}
	a.say("")
	query := a.newEdition(ledger, time.Now()).Query(transform.ByProject)
	if err := new(display).show(a, reports.NewTime(ledger, query)); err != nil {
		return err
	}
	a.say("")
	a.say("Open %s, or ask more with:", a.dir.Path("reports", "index.html"))
	a.say("  %s usage --by model --home %s --store %s", cmp.Or(os.Args[0], "astore"), reports.ShellWord(home.Dir), reports.ShellWord(home.Store))
	return nil
}

// expireDemoSessions reads the demo's home and then deletes its oldest transcripts, as clients do,
// so that the reports have something that only the ledger remembers.
func (a *app) expireDemoSessions() error {
	const keptDays = 120
	current, err := a.current(false)
	if err != nil {
		return err
	}
	defer current.close()
	ledger, err := current.read(nil)
	if err != nil {
		return err
	}
	a.say("The demo invents a home and reads it. Then it deletes the transcripts older than %d days, as clients do, and runs again:", keptDays)
	expiry := record.TimeOf(time.Now().AddDate(0, 0, -keptDays))
	for i := range ledger.Observations {
		if file := &ledger.Observations[i]; file.Last < expiry && strings.HasPrefix(file.Path, a.own.Dir+string(filepath.Separator)) {
			err = errors.Join(err, os.RemoveAll(file.Path))
		}
	}
	return err
}

func emptyDemoFolder(dir string) error {
	entries, _ := os.ReadDir(dir) // One that cannot be read cannot be written either.
	if _, err := os.Stat(filepath.Join(dir, demoMarker)); err != nil && len(entries) > 0 {
		return usageError("%s is not empty and holds no demo; give another --dir", dir)
	}
	err := errors.Join(os.RemoveAll(filepath.Join(dir, "home")), os.RemoveAll(filepath.Join(dir, "store")), os.MkdirAll(dir, 0o700))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, demoMarker), nil, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the demo: %w", err)
	}
	return nil
}
