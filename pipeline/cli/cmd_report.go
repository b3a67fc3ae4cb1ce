package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/load/encode"
	"astore/load/output"
	"astore/pipeline"
	"astore/reports/redact"
	"astore/reports/render"
	"astore/reports/site"
)

// copyMarker shows that a folder holds a copy of the reports, and so may get a newer one.
const copyMarker = ".astore-report"

var reportCommand = &command{
	name: "report", aliases: []string{"reports"}, group: groupStart,
	summary: "Bring the store up to date, and write the reports",
	details: "They begin at reports/index.html in the store's folder, and load nothing from a network.\n" +
		"A redacted copy keeps times, amounts, and the public names of clients, models and tools.",
	examples: []string{"astore report --open", "astore report --tz Europe/Paris --idle 15m", "astore report --redact --out to-share"},
	setup: func(flags *pflag.FlagSet) action {
		a := &reportAction{runAction: runAction{outputs: pipeline.ReportOutputs}}
		a.declare(flags)
		flags.BoolVar(&a.open, "open", false, "open the overview in your browser, or with $BROWSER")
		flags.StringVar(&a.out, "out", "", "write a copy of the pages into `DIR` instead, which is empty or holds an earlier copy")
		flags.BoolVar(&a.isRedacted, "redact", false, "replace paths, names, titles and ids in the copy; needs --out")
		return a
	},
}

type reportAction struct {
	runAction
	out              string
	open, isRedacted bool
}

func (a *reportAction) validate(in *invocation) error {
	switch {
	case a.out == "" && a.isRedacted:
		return usageError("--redact needs --out DIR, so that your own reports stay as they are")
	case a.out == "":
		return nil
	case in.flags.Changed("full") || in.flags.Changed("strict"):
		return usageError("--full and --strict do not go with --out; run `astore report` with them first")
	}
	a.out = in.path(a.out)
	if !isEmptyOrMarked(a.out, copyMarker) || a.out == in.settings.Dir.Path("reports") {
		return usageError("%s holds other files than a copy of the reports; give a new or empty folder", a.out)
	}
	return nil
}

func (a *reportAction) run(in *invocation) error {
	write := a.runAction.run
	if a.out != "" {
		write = a.writeCopy
	}
	if err := write(in); err != nil {
		return err
	}
	page := filepath.Join(cmp.Or(a.out, in.settings.Dir.Path("reports")), "index.html")
	if a.open {
		return openInBrowser(page, in.Env["BROWSER"])
	}
	in.say("Open %s", page)
	return nil
}

// writeCopy writes the pages into a folder of their own.
func (a *reportAction) writeCopy(in *invocation) error {
	wrote, err := writeElsewhere(in, "copy "+a.out, func(inputs *output.Inputs, files output.Files) error {
		files = files.Prefixed(a.out + string(filepath.Separator))
		if a.isRedacted {
			inputs = redact.Copy(inputs, extract.Providers())
		}
		options := site.Options{IsRedacted: a.isRedacted, Exists: extract.Exists}
		return errors.Join(files(copyMarker, encode.Text("")), site.Write(inputs, options, files))
	})
	if err != nil {
		return err
	}
	// An earlier copy, even of another store, may have left pages with real names.
	if err := output.RemoveOthers(filepath.Join(a.out, site.ProjectsFolder), ".html", wrote); err != nil {
		return fmt.Errorf("an earlier copy's page is still there: %w", err)
	}
	if a.isRedacted {
		if err := refuseOtherFiles(a.out, wrote); err != nil {
			return err
		}
	}
	in.say("Wrote %s in %s", render.Plural(len(wrote), "file"), a.out)
	return nil
}

// refuseOtherFiles fails if a folder holds more than a redacted copy, since the folder is what gets shared.
func refuseOtherFiles(dir string, wrote []string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if err != nil || entry.IsDir() || slices.Contains(wrote, path) {
			return err
		}
		return fmt.Errorf("do not share %s: it also holds %s, which is not redacted; give a new or empty folder", dir, name)
	})
}
