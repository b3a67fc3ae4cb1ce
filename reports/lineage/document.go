// Package lineage takes a ledger and the history of its files, and returns reports on threads, on
// backups, and on how session files came from each other. Names and JSON keys are those of
// agent-session-store.
package lineage

import (
	"fmt"
	"path/filepath"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/folderpath"
)

// Report is an answer that is also kept in files. Its Table is a summary.
type Report interface {
	render.Answer
	Write(*output.Inputs, output.Files) error
}

// tally is a list of labelled counts.
type tally []tallyRow

type tallyRow struct {
	label string
	count int
}

func (t *tally) add(label string, count int) { *t = append(*t, tallyRow{label: label, count: count}) }

func (t *tally) table() render.Table {
	return render.NewTable(*t,
		render.TextColumn("what", "what", func(row tallyRow) string { return row.label }),
		render.CountColumn("count", "count", func(row tallyRow) int { return row.count }),
	)
}

func newDocument(in *output.Inputs, title string) *render.Document {
	doc := render.NewDocument(title)
	doc.Paragraph("Generated: " + record.TimeOf(in.Now).String())
	return doc
}

// writeInBothFolders writes a document in the store's folder and in pi-session-graph's.
func writeInBothFolders(in *output.Inputs, files output.Files, name string, doc *render.Document) error {
	content := encode.Text(doc.String())
	if err := files(name, content); err != nil {
		return err
	}
	if in.GraphDir == string(in.Dir) {
		return nil
	}
	return files(filepath.Join(in.GraphDir, name), content)
}

// writeJSONAndMarkdown writes a report as STEM.json and its document as STEM.md.
func writeJSONAndMarkdown(files output.Files, stem string, report Report, doc *render.Document) error {
	if err := files(stem+".json", encode.JSON(report)); err != nil {
		return err
	}
	return files(stem+".md", encode.Text(doc.String()))
}

// filter returns the items to keep, as a list that JSON shows as [] when it is empty.
func filter[T any](items []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func formatKey(key record.Key) string { return fmt.Sprintf("%016x", uint64(key)) }

// bucketOf returns the name of the folder that a session's file lies in.
func bucketOf(path string) string { return folderpath.Base(folderpath.Dir(path)) }

func isAtOrBelow(path, folder string) bool {
	return folderpath.IsAtOrBelow(folderpath.Key(path), folderpath.Key(folder))
}
