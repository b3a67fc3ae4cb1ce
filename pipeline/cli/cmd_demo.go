package cli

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
	"astore/pipeline"
	"astore/pipeline/config"
	"astore/reports/answers"
	"astore/reports/render"
	"astore/transform/totals"
)

// demoMarker shows that a folder is the demo's, and so may be emptied.
const demoMarker = ".astore-demo"

var demoCommand = &command{
	name: "demo", group: groupStart, withoutStore: true,
	summary:  "Run the whole pipeline on an invented home",
	details:  "It reads none of your files, and writes only below its own folder.",
	examples: []string{"astore demo", "astore demo --dir /tmp/astore-demo"},
	setup: func(flags *pflag.FlagSet) action {
		a := &demoAction{}
		flags.StringVar(&a.dir, "dir", "", "keep the demo in `DIR` (default astore-demo in your cache folder)")
		return a
	},
}

type demoAction struct{ dir string }

func (a *demoAction) validate(in *invocation) error {
	if a.dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return usageError("there is no cache folder for the demo; give --dir")
		}
		a.dir = filepath.Join(cache, "astore-demo")
	}
	a.dir = extract.Home{Dir: in.Env["HOME"]}.Expand(a.dir)
	if !isEmptyOrMarked(a.dir, demoMarker) {
		return usageError("%s is not empty and holds no demo; give another --dir", a.dir)
	}
	return nil
}

// isEmptyOrMarked reports whether a folder is missing or empty, or has a marker file.
func isEmptyOrMarked(dir, marker string) bool {
	entries, _ := os.ReadDir(dir) // One that cannot be read cannot be written either.
	return len(entries) == 0 || extract.Exists(filepath.Join(dir, marker))
}

func (a *demoAction) run(in *invocation) error {
	home := extract.Home{Dir: filepath.Join(a.dir, "home"), Store: filepath.Join(a.dir, "store")}
	if err := a.empty(home); err != nil {
		return fmt.Errorf("cannot write the demo: %w", err)
	}
	if _, err := fixtures.WriteDemo(home.Dir, time.Now()); err != nil {
		return fmt.Errorf("cannot write the demo's home: %w", err)
	}
	in.settings = config.ForHome(home)
	if err := expireDemoSessions(in); err != nil {
		return err
	}
	whole := &runAction{isWhole: true}
	if err := whole.run(in); err != nil {
		return err
	}
	in.say("")
	if err := (&question{noRefresh: true}).answer(in, timeByProject); err != nil {
		return err
	}
	in.say("")
	in.say("Open %s, or ask more with:", in.settings.Dir.Path("reports", "index.html"))
	in.say("  %s usage --by model --home %s --store %s",
		cmp.Or(os.Args[0], "astore"), render.ShellWord(home.Dir), render.ShellWord(home.Store))
	return nil
}

func (a *demoAction) empty(home extract.Home) error {
	if err := errors.Join(os.RemoveAll(home.Dir), os.RemoveAll(home.Store), os.MkdirAll(a.dir, 0o700)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(a.dir, demoMarker), nil, 0o600)
}

func timeByProject(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
	l, err := from.Ledger()
	if err != nil {
		return nil, err
	}
	return answers.NewTime(l, in.settings.Query(totals.ByProject)), nil
}

// expireDemoSessions reads the demo's home and then deletes its oldest transcripts, as clients do,
// so that the reports have something that only the ledger remembers.
func expireDemoSessions(in *invocation) error {
	const keptDays = 120
	from, err := openRefreshed(in)
	if err != nil {
		return err
	}
	defer from.Close()
	l, err := from.Ledger()
	if err != nil {
		return err
	}
	in.say("The demo invents a home and reads it. Then it deletes the transcripts older than %d days, as clients do, and runs again:", keptDays)
	expiry := record.TimeOf(time.Now().AddDate(0, 0, -keptDays))
	for i := range l.Observations {
		file := &l.Observations[i]
		if file.Last < expiry && strings.HasPrefix(file.Path, in.settings.Own.Dir+string(filepath.Separator)) {
			err = errors.Join(err, os.RemoveAll(file.Path))
		}
	}
	return err
}
