package resume

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"astore/reports/render"
	"astore/transform"
)

func (r *List) when(c *choice) string {
	if c.LastActiveAt == 0 {
		return "no time"
	}
	return c.LastActiveAt.In(r.zone).Format(render.MinuteLayout)
}

// Table has one row for each choice.
func (r *List) Table() render.Table {
	table := render.Table{Columns: []render.Column{{Title: "thread"}, {Title: "status"}, {Title: "last active"}, {Title: "provider"}, {Title: "command"}}}
	type threadChoice struct {
		ID     string                 `json:"id"`
		Label  string                 `json:"label"`
		Status transform.ResumeStatus `json:"status"`
		choice
	}
	var choices []threadChoice
	for _, t := range r.Threads {
		for _, c := range t.Choices {
			choices = append(choices, threadChoice{t.ID, t.Label, t.Status, c})
			table.Rows = append(table.Rows, []string{t.Label, string(t.Status), r.when(&c), c.Provider, string(c.Command)})
		}
	}
	table.Notes = r.notes()
	table.Records = &render.Records{Rows: choices, Keys: []string{"id", "label", "status", "sessionId", "provider", "lastActiveAt", "folder", "command"}}
	return table
}

// WriteText shows each command whole on a line of its own, to be pasted.
func (r *List) WriteText(w io.Writer) error {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(render.TerminalText(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, t := range r.Threads {
		if len(t.Choices) > 1 {
			line("%s: choose one of %d branches", t.Label, len(t.Choices))
		} else {
			line("%s", t.Label)
		}
		for i, c := range t.Choices {
			facts := []string{r.when(&c), c.Provider}
			if c.Prompts > 0 {
				facts = append(facts, render.Plural(c.Prompts, "own prompt"))
			}
			if i == 0 && len(t.Choices) > 1 {
				facts = append(facts, "newest")
			}
			if facts = append(facts, c.Notes...); c.Folder != "" && !c.FolderExists {
				facts = append(facts, "its folder is gone")
			}
			line("  %s", strings.Join(facts, ", "))
			line("    %s", cmp.Or(string(c.Command), "# "+c.Provider+" has no command that opens "+c.Path))
		}
		line("")
	}
	for _, note := range r.notes() {
		line("%s", note)
	}
	_, err := io.WriteString(w, strings.TrimRight(text.String(), "\n")+"\n")
	return err
}

func (r *List) notes() (notes []string) {
	add := func(holds bool, note string) {
		if holds {
			notes = append(notes, note)
		}
	}
	add(len(r.Threads) == 0, "Nothing to resume in "+r.Scope+".")
	add(r.More > 0, render.Plural(r.More, "older thread")+" not shown; --limit 0 shows all.")
	add(r.Elsewhere > 0, render.Plural(r.Elsewhere, "thread")+" only in an archive, in a backup or on another machine.")
	add(r.Gone > 0, render.Plural(r.Gone, "thread")+" with no file left.")
	return notes
}
