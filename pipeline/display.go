package pipeline

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"astore/load"
	"astore/reports"
)

// display is how an answer is shown.
type display struct {
	json, csv, markdown bool
}

func (d *display) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&d.json, "json", false, "print JSON")
	flags.BoolVar(&d.csv, "csv", false, "print CSV")
	flags.BoolVar(&d.markdown, "markdown", false, "print Markdown")
}

func (d *display) check() error {
	if d.json && d.csv || d.markdown && (d.json || d.csv) {
		return usageError("give only one of --json, --csv and --markdown")
	}
	return nil
}

func (d *display) isTable() bool { return !d.json && !d.csv && !d.markdown }

func (d *display) show(a *app, answer reports.Answer) error {
	if err := d.check(); err != nil {
		return err
	}
	if d.json {
		return load.JSON(answer)(a.stdout)
	}
	table := answer.Table()
	switch {
	case d.markdown:
		_, err := io.WriteString(a.stdout, table.Markdown())
		return err
	case d.csv:
		for _, note := range table.Notes {
			a.warn("%s", note)
		}
		return table.WriteCSV(a.stdout)
	}
	return a.screen().Write(a.stdout, table)
}

// screen describes stdout. COLUMNS makes a pipe into a screen of that width, for a pager.
func (p process) screen() reports.Screen {
	var screen reports.Screen
	isDumb := p.env["TERM"] == "dumb"
	if file, isFile := p.stdout.(*os.File); isFile && isTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // A terminal that does not know its size says 0.
		screen.Width, screen.Color = cmp.Or(max(width, 0), 80), !isDumb
	}
	if width, err := strconv.Atoi(p.env["COLUMNS"]); err == nil && width >= 0 {
		screen.Width = width
	}
	force := cmp.Or(p.env["FORCE_COLOR"], p.env["CLICOLOR_FORCE"], "0")
	screen.Color = p.env["NO_COLOR"] == "" && (screen.Color || force != "0")
	locale := strings.ToLower(cmp.Or(p.env["LC_ALL"], p.env["LC_CTYPE"], p.env["LANG"]))
	screen.IsASCII = isDumb || locale != "" && !strings.Contains(locale, "utf")
	return screen
}
