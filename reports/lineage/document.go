// Package lineage answers where to resume, what may be deleted, and how session files came from
// each other. Names and JSON keys are those of agent-session-store.
package lineage

import (
	"fmt"
	"path/filepath"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
)

// Report is an answer that is also kept in files. Its Table is a summary.
type Report interface {
	render.Answer
	Write(*load.Edition, load.Files) error
}

// section is a titled table of a Markdown page.
type section struct {
	title string
	table render.Table
}

// newTable starts a table. A title that begins with a space is that of a numeric column.
func newTable(titles ...string) (table render.Table) {
	for _, title := range titles {
		name, isNumeric := strings.CutPrefix(title, " ")
		table.Columns = append(table.Columns, render.Column{Title: name, IsNumeric: isNumeric})
	}
	return table
}

// tally is a table of counts, from pairs of a label and a number.
func tally(counts ...count) render.Table {
	table := newTable("what", " count")
	for _, c := range counts {
		table.Rows = append(table.Rows, []string{c.label, render.Count(c.number)})
	}
	return table
}

type count struct {
	label  string
	number int
}

func page(edition *load.Edition, title string, sections ...section) load.Content {
	var text strings.Builder
	text.WriteString("# " + title + "\n\nGenerated: " + record.TimeOf(edition.Now).String() + "\n")
	for _, s := range sections {
		if len(s.table.Rows) == 0 && len(s.table.Columns) > 0 {
			s.table = render.Table{Notes: append([]string{"None."}, s.table.Notes...)}
		}
		text.WriteString("\n## " + s.title + "\n\n" + strings.TrimLeft(s.table.Markdown(), "\n"))
	}
	return load.Text(text.String())
}

// writeTwice writes a page in the store's folder and in the graph folder.
func writeTwice(edition *load.Edition, files load.Files, name string, content load.Content) error {
	if err := files(name, content); err != nil || edition.GraphDir == string(edition.Dir) {
		return err
	}
	return files(filepath.Join(edition.GraphDir, name), content)
}

// writePair writes a report as NAME.json and NAME.md in a folder.
func writePair(files load.Files, dir, name string, report Report, content load.Content) error {
	if err := files(filepath.Join(dir, name+".json"), load.JSON(report)); err != nil {
		return err
	}
	return files(filepath.Join(dir, name+".md"), content)
}

func hexOf(key record.Key) string { return fmt.Sprintf("%016x", uint64(key)) }

func bucketOf(path string) string { return filepath.Base(filepath.Dir(path)) }
