package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/load"
	"astore/reports"
	"astore/reports/redact"
	"astore/reports/site"
)

// copyMarker shows that a folder holds a copy of the reports, and so may get a newer one.
const copyMarker = ".astore-report"

var reportCommand = &command{
	name: stageReport, aliases: []string{"reports"}, group: groupStart,
	summary: "Bring the store up to date, and write the reports",
	details: "They begin at reports/index.html in the store's folder, and load nothing from a network.\n" +
		"A redacted copy keeps times, amounts, and the public names of clients, models and tools.",
	examples: []string{"astore report --open", "astore report --tz Europe/Paris --idle 15m", "astore report --redact --out to-share"},
	setup: func(flags *pflag.FlagSet) action {
		// The pages link to the validation report.
		write := stageAction(flags, refresh{outputs: append(outputsOf(stageReport), validationOutput)})
		open := flags.Bool("open", false, "open the overview in your browser, or with $BROWSER")
		out := flags.String("out", "", "write a copy of the pages into `DIR` instead, which is empty or holds an earlier copy")
		isRedacted := flags.Bool("redact", false, "replace paths, names, titles and ids in the copy; needs --out")
		return func(a *app, args []string) (err error) {
			dir := a.dir.Path("reports")
			switch {
			case *out != "" && (flags.Changed("full") || flags.Changed("strict")):
				return usageError("--full and --strict do not go with --out; run `astore report` with them first")
			case *out != "":
				dir = a.own.Expand(*out)
				err = a.copyReports(dir, *isRedacted)
			case *isRedacted:
				return usageError("--redact needs --out DIR, so that your own reports stay as they are")
			default:
				err = write(a, args)
			}
			if err != nil {
				return err
			}
			return a.showPage(filepath.Join(dir, "index.html"), *open)
		}
	},
}

func writePages(edition *load.Edition, files load.Files) error {
	return site.Write(edition, site.Options{InStore: true}, prefixed("reports/", files))
}

// copyReports writes the pages into a folder of their own.
func (a *app) copyReports(dir string, isRedacted bool) error {
	entries, _ := os.ReadDir(dir) // One that cannot be read cannot be written either.
	if _, err := os.Stat(filepath.Join(dir, copyMarker)); err != nil && len(entries) > 0 || dir == a.dir.Path("reports") {
		return usageError("%s holds other files than a copy of the reports; give a new or empty folder", dir)
	}
	wrote, err := a.replaceFiles("copy "+dir, func(edition *load.Edition, files load.Files) error {
		if files = prefixed(dir+string(filepath.Separator), files); isRedacted {
			edition = redact.Edition(edition)
		}
		return errors.Join(files(copyMarker, load.Text("")), site.Write(edition, site.Options{IsRedacted: isRedacted}, files))
	})
	if err != nil {
		return err
	}
	// An earlier copy, even of another store, may have left pages with real names.
	pages, _ := os.ReadDir(filepath.Join(dir, site.ProjectsFolder)) // Without projects there is none.
	for _, page := range pages {
		if path := filepath.Join(dir, site.ProjectsFolder, page.Name()); strings.HasSuffix(path, ".html") && !slices.Contains(wrote, path) {
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("an earlier copy's page is still there: %w", err)
			}
		}
	}
	a.say("Wrote %s in %s", reports.Plural(len(wrote), "file"), dir)
	return nil
}

// showPage opens a page, or says where it is.
func (a *app) showPage(path string, open bool) error {
	if !open {
		a.say("Open %s", path)
		return nil
	}
	opener := cmp.Or(map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS], "xdg-open")
	if preferred, _, _ := strings.Cut(a.env["BROWSER"], string(os.PathListSeparator)); preferred != "" {
		opener = preferred
	}
	// BROWSER may have arguments, and end in %s for the page.
	line := []string{opener}
	if _, err := exec.LookPath(opener); err != nil {
		line = strings.Split(strings.TrimSuffix(opener, " %s"), " ")
	}
	browser, failed := exec.Command(line[0], append(line[1:], path)...), make(chan error, 1)
	err := browser.Start()
	if err == nil {
		// An opener ends at once; a browser that was not running yet stays, and is left to.
		go func() { failed <- browser.Wait() }()
		select {
		case err = <-failed:
		case <-time.After(2 * time.Second):
		}
	}
	if err != nil {
		return fmt.Errorf("cannot start %s (%w); set BROWSER, or open %s yourself", opener, err, path)
	}
	return nil
}
