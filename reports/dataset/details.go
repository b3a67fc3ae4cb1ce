package dataset

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/reports/render"
	"astore/reports/resume"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Details is what the view of one session or project needs beside the dataset.
type Details struct {
	// Curves are by session. One without single responses has none.
	Curves []*Curve `json:"curves"`
	Tools  Tools    `json:"tools"`
	// Histories are by the key of a project.
	Histories map[string]History `json:"histories"`
	// Commands resume each session. Where there is none, Obstacles says why. A redacted copy has neither.
	Commands  []string `json:"commands"`
	Obstacles []string `json:"obstacles"`
}

// Tools has a row for each position and tool.
type Tools struct {
	Position
	Tool         []int32 `json:"tool"`
	Calls        []int64 `json:"calls"`
	Failures     []int64 `json:"failures"`
	ResultBytes  []int64 `json:"resultBytes"`
	LinesAdded   []int64 `json:"linesAdded"`
	LinesRemoved []int64 `json:"linesRemoved"`
	// Names are what Tool refers to.
	Names []ToolName `json:"names"`
}

// ToolName is a tool, with its MCP server if it has one.
type ToolName struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
}

func (b *builder) addTools() {
	type toolKey struct {
		position
		tool int32
	}
	var rows numbering[toolKey]
	var names numbering[ToolName]
	// Several kinds can be one tool. This has each kind's tool plus one, once it is known.
	toolOfKind := make([]int32, len(b.catalog.Kinds))
	t := &b.Details.Tools
	for cell := range totals.ToolCells(b.source, b.query) {
		if toolOfKind[cell.Name] == 0 {
			tool, _ := names.number(ToolName{Server: Label(cell.Server), Tool: Label(cell.Tool)})
			toolOfKind[cell.Name] = tool + 1
		}
		key := toolKey{position: b.positionOf(cell.Attribution), tool: toolOfKind[cell.Name] - 1}
		row, isNew := rows.number(key)
		if isNew {
			t.add(key.position)
			t.Tool = append(t.Tool, key.tool)
		}
		*grownAt(&t.Calls, row) += cell.Calls
		*grownAt(&t.Failures, row) += cell.Failures
		*grownAt(&t.ResultBytes, row) += cell.ResultBytes
		*grownAt(&t.LinesAdded, row) += cell.LinesAdded
		*grownAt(&t.LinesRemoved, row) += cell.LinesRemoved
	}
	t.Names = names.values
}

// History is where a project has lived, and its renames, moves and swaps. Both begin with the earliest.
type History struct {
	Folders []FolderUse `json:"folders"`
	Events  []Event     `json:"events"`
}

// FolderUse is when a folder was worked in. Repository is empty if it is the project itself.
type FolderUse struct {
	Folder     string `json:"folder"`
	Repository string `json:"repository,omitempty"`
	First      Millis `json:"first"`
	Last       Millis `json:"last"`
}

// Event is a rename, move or swap.
type Event struct {
	Type       string `json:"type"`
	Summary    string `json:"summary"`
	Confidence string `json:"confidence"`
	Time       Millis `json:"time"`
}

func (b *builder) addHistories() {
	b.Details.Histories = make(map[string]History, len(b.catalog.Projects))
	for i := range b.catalog.Projects {
		project := &b.catalog.Projects[i]
		history := History{Events: b.eventsOf(project)}
		for _, use := range project.History {
			folder := FolderUse{Folder: Label(use.Folder), First: Millis(use.First), Last: Millis(use.Last)}
			if use.Repository != project.Key {
				folder.Repository = Label(use.Repository)
			}
			history.Folders = append(history.Folders, folder)
		}
		b.Details.Histories[render.TerminalText(project.Key)] = history
	}
}

func (b *builder) eventsOf(project *ledger.Project) []Event {
	var events []Event
	for i := range b.in.Ledger.RepoEvents {
		event := &b.in.Ledger.RepoEvents[i]
		id := project.IdentityID
		namesIt := id != "" && (event.IdentityID == id || event.RelatedID == id)
		touchesItsFolder := slices.Contains(project.Folders, event.FromPath) || slices.Contains(project.Folders, event.ToPath)
		if !namesIt && (event.IdentityID != "" || !touchesItsFolder) {
			continue
		}
		summary := event.Summary
		if event.FromPath != "" || event.ToPath != "" {
			summary = event.FromPath + " → " + event.ToPath
		}
		events = append(events, Event{
			Type:       Label(event.Type),
			Summary:    Label(summary),
			Confidence: Label(event.Confidence),
			Time:       Millis(event.Time),
		})
	}
	slices.SortStableFunc(events, func(x, y Event) int { return cmp.Compare(x.Time, y.Time) })
	return events
}

// AddCommands fills in how each of a ledger's sessions is resumed on a machine. Sub-agents are not.
func (d *Details) AddCommands(l *ledger.Ledger, machine resume.Machine) {
	files := make(map[record.Key]*ledger.Observation, len(l.Observations))
	for i := range l.Observations {
		files[l.Observations[i].Key] = &l.Observations[i]
	}
	d.Commands = make([]string, len(l.Sessions))
	d.Obstacles = make([]string, len(l.Sessions))
	for no := range l.Sessions {
		session := &l.Sessions[no]
		file := files[session.Observation]
		switch {
		case session.IsSubagent:
		case file == nil:
			d.Obstacles[no] = "its file was never read"
		case file.Present && file.RootKind != record.Live:
			d.Obstacles[no] = "its file is only in an archive or a backup"
		default:
			command, obstacle := resume.Command(machine, session, file)
			d.Commands[no] = command
			d.Obstacles[no] = Label(obstacle)
		}
	}
}
