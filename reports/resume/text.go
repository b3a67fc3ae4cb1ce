package resume

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"astore/load/encode"
	"astore/reports/render"
	"astore/transform/ledger"
)

// Table has one row for each choice.
func (l *List) Table() render.Table {
	type row struct {
		thread *resumable
		choice
	}
	var rows []row
	for i := range l.Threads {
		for _, c := range l.Threads[i].Choices {
			rows = append(rows, row{thread: &l.Threads[i], choice: c})
		}
	}
	table := render.NewTable(rows,
		render.TextColumn("", "id", func(r row) string { return r.thread.ID }),
		render.TextColumn("thread", "label", func(r row) string { return r.thread.Label }),
		render.TextColumn("status", "status", func(r row) ledger.ResumeStatus { return r.thread.Status }),
		render.TextColumn("last active", "", func(r row) string { return l.lastActive(r.choice) }),
		render.TextColumn("", "sessionId", func(r row) string { return r.SessionID }),
		render.TextColumn("provider", "provider", func(r row) string { return r.Provider }),
		render.TextColumn("", "lastActiveAt", func(r row) string { return r.LastActiveAt.String() }),
		render.TextColumn("", "folder", func(r row) encode.Nullable { return r.Folder }),
		render.TextColumn("command", "command", func(r row) encode.Nullable { return r.Command }),
	)
	return table.WithNotes(l.notes()...)
}

func (l *List) lastActive(c choice) string {
	if c.LastActiveAt == 0 {
		return "no time"
	}
	return c.LastActiveAt.In(l.zone).Format(render.MinuteLayout)
}

// WriteText shows each command whole on a line of its own, to be pasted.
func (l *List) WriteText(w io.Writer) error {
	var paragraphs []string
	for _, thread := range l.Threads {
		paragraphs = append(paragraphs, joinLines(l.threadLines(thread)))
	}
	if notes := l.notes(); len(notes) > 0 {
		paragraphs = append(paragraphs, joinLines(notes))
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

func joinLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(render.TerminalText(line) + "\n")
	}
	return text.String()
}

func (l *List) threadLines(thread resumable) []string {
	hasBranches := len(thread.Choices) > 1
	heading := thread.Label
	if hasBranches {
		heading += fmt.Sprintf(": choose one of %d branches", len(thread.Choices))
	}
	lines := []string{heading}
	for i, c := range thread.Choices {
		details := []string{l.lastActive(c), c.Provider}
		if c.Prompts > 0 {
			details = append(details, render.Plural(c.Prompts, "own prompt"))
		}
		if hasBranches && i == 0 {
			details = append(details, "newest")
		}
		details = append(details, c.Notes...)
		command := cmp.Or(string(c.Command), "# "+string(c.NoCommandReason)+": "+c.Path)
		lines = append(lines, "  "+strings.Join(details, ", "), "    "+command)
	}
	return lines
}

func (l *List) notes() []string {
	var notes []string
	if len(l.Threads) == 0 {
		notes = append(notes, "Nothing to resume in "+l.Scope+".")
	}
	if l.More > 0 {
		notes = append(notes, render.Plural(l.More, "older thread")+" not shown; --limit 0 shows all.")
	}
	if l.Elsewhere > 0 {
		notes = append(notes, render.Plural(l.Elsewhere, "thread")+" only in an archive, in a backup or on another machine.")
	}
	if l.Gone > 0 {
		notes = append(notes, render.Plural(l.Gone, "thread")+" with no file left.")
	}
	return notes
}
