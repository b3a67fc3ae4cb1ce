package cli

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"astore/reports/render"
)

// display is how an answer is shown. Dispatch sees to it that at most one format is chosen.
type display struct {
	json, csv, markdown bool
}

func (d *display) declare(flags *pflag.FlagSet) {
	flags.BoolVarP(&d.json, "json", "j", false, "print JSON")
	flags.BoolVar(&d.csv, "csv", false, "print CSV")
	flags.BoolVar(&d.markdown, "markdown", false, "print Markdown")
}

func (d *display) isTable() bool { return !d.json && !d.csv && !d.markdown }

func (d *display) show(in *invocation, answer render.Answer) error {
	if d.json {
		return render.WriteJSON(in.Stdout, answer)
	}
	table := answer.Table()
	switch {
	case d.markdown:
		_, err := io.WriteString(in.Stdout, table.Markdown())
		return err
	case d.csv:
		for _, note := range table.Notes {
			in.warn("%s", note)
		}
		return table.WriteCSV(in.Stdout)
	}
	return screenOf(in.Process).Write(in.Stdout, table)
}

// screenOf describes stdout. COLUMNS makes a pipe into a screen of that width, for a pager.
func screenOf(p Process) render.Screen {
	const usualWidth = 80
	var screen render.Screen
	isDumb := p.Env["TERM"] == "dumb"
	if file, isFile := p.Stdout.(*os.File); isFile && isTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // A terminal that does not know its size says 0.
		screen.Width = cmp.Or(max(width, 0), usualWidth)
		screen.Color = !isDumb
	}
	if width, err := strconv.Atoi(p.Env["COLUMNS"]); err == nil && width >= 0 {
		screen.Width = width
	}
	force := cmp.Or(p.Env["FORCE_COLOR"], p.Env["CLICOLOR_FORCE"], "0")
	screen.Color = p.Env["NO_COLOR"] == "" && (screen.Color || force != "0")
	locale := strings.ToLower(cmp.Or(p.Env["LC_ALL"], p.Env["LC_CTYPE"], p.Env["LANG"]))
	screen.IsASCII = isDumb || locale != "" && !strings.Contains(locale, "utf")
	return screen
}
