package answers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/render"
	"astore/reports/resume"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// SessionDetail explains one session. Its figures include the sub-agents that work for it.
type SessionDetail struct {
	SessionRow
	Prompts  int32 `json:"prompts"`
	Messages int32 `json:"messages"`
	// InheritedEvents and InheritedTokens are copied history, which counts in another session.
	InheritedEvents  int32 `json:"inheritedEvents"`
	InheritedTokens  int64 `json:"inheritedTokens"`
	LedgerOnlyEvents int32 `json:"ledgerOnlyEvents"`
	// Resume is a shell command, or null when there is nothing to resume. NoResumeReason says why a
	// live file has none.
	Resume         encode.Nullable `json:"resume"`
	NoResumeReason encode.Nullable `json:"noResumeReason"`
	Files          []SessionFile   `json:"files"`
	// Parents are the sessions that it came from, and Children those that came from it.
	Parents  []Relative `json:"parents"`
	Children []Relative `json:"children"`
	Models   []UsageRow `json:"models"`
	// Shares has the session's own figures, and then each sub-agent's.
	Shares []SessionRow `json:"shares"`
	Tools  []ToolRow    `json:"tools"`
	Prices *PriceSource `json:"prices"`
	History

	byModel *Usage
	names   *labels
}

// SessionFile is a file that holds or held a session.
type SessionFile struct {
	Path    string `json:"path"`
	Host    string `json:"host"`
	Present bool   `json:"present"`
}

// Relative is the session at the other end of an edge.
type Relative struct {
	Session    string `json:"session"`
	Relation   string `json:"relation"`
	Confidence string `json:"confidence"`
}

// NewSessionDetail describes one of a ledger's sessions. The query only brings the settings.
func NewSessionDetail(
	source ledger.Source, session *ledger.Session, query totals.Query, machine resume.Machine,
) *SessionDetail {
	queryBy := func(by ...*totals.Dimension) totals.Query {
		narrowed := query
		narrowed.Sessions = []string{session.ID}
		narrowed.By = by
		return narrowed
	}
	shares := NewSessionList(source, queryBy(totals.BySession), orderTokens)
	byModel := NewUsage(source, queryBy(totals.ByModel))
	detail := &SessionDetail{
		SessionRow:       newSessionRow(session, shares.Total),
		Prompts:          session.Prompts,
		Messages:         session.Messages,
		InheritedEvents:  session.InheritedEvents,
		InheritedTokens:  session.InheritedTokens,
		LedgerOnlyEvents: session.LedgerOnlyEvents,
		Files:            []SessionFile{},
		Parents:          []Relative{},
		Children:         []Relative{},
		Models:           byModel.Rows,
		Shares:           moveToFront(shares.Rows, session.ID),
		Tools:            NewTools(source, queryBy(), false).Rows,
		Prices:           shares.Prices,
		byModel:          byModel,
		names:            shares.names,
	}
	lineage := source.Lineage(session.ID)
	detail.History = newHistory(source, queryBy(), lineage.Compactions)
	detail.addRelatives(lineage.Edges)
	detail.addFiles(lineage.Observations, session, machine)
	return detail
}

func moveToFront(rows []SessionRow, id string) []SessionRow {
	i := indexOfSession(rows, id)
	if i <= 0 {
		return rows
	}
	return slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
}

func indexOfSession(rows []SessionRow, id string) int {
	return slices.IndexFunc(rows, func(row SessionRow) bool { return row.Key == id })
}

func (d *SessionDetail) addRelatives(edges []ledger.Edge) {
	for _, edge := range edges {
		relative := Relative{Relation: string(edge.Type), Confidence: edge.Confidence}
		switch d.Key {
		case edge.Target:
			relative.Session = edge.Source
			d.Parents = append(d.Parents, relative)
		case edge.Source:
			relative.Session = edge.Target
			d.Children = append(d.Children, relative)
		}
	}
}

// addFiles lists the session's files. The best one can be resumed if it lies where its client looks.
func (d *SessionDetail) addFiles(files []ledger.Observation, session *ledger.Session, machine resume.Machine) {
	for i := range files {
		file := &files[i]
		d.Files = append(d.Files, SessionFile{Path: file.Path, Host: file.Host, Present: file.Present})
		isLive := file.Present && file.RootKind == record.Live
		if file.Key == session.Observation && isLive && !session.IsSubagent {
			command, reason := resume.Command(machine, session, file)
			d.Resume = encode.Nullable(command)
			d.NoResumeReason = encode.Nullable(reason)
		}
	}
}

// Table lays out the answer.
func (d *SessionDetail) Table() render.Table {
	var details render.Details
	d.describeIdentity(&details)
	d.describeWork(&details)
	d.describeLineage(&details)
	table := details.Table()
	if chart := d.table(d.byModel.query.Zone); len(chart.Rows) > 1 {
		table.More = append(table.More, chart)
	}
	if len(d.Shares) > 1 {
		table.More = append(table.More, d.sharesTable())
	}
	if len(d.Tools) > 0 {
		table.More = append(table.More, render.NewTable(d.Tools, toolColumns(perTool)...))
	}
	if len(d.Models) > 0 {
		table.More = append(table.More, d.byModel.Table())
	}
	return table
}

func (d *SessionDetail) describeIdentity(details *render.Details) {
	details.Add("session", d.Key)
	details.Add("title", string(d.Title))
	details.Add("provider", strings.TrimSpace(d.Provider+" "+string(d.ProviderSessionID)))
	details.Add("project", string(d.Project))
	details.Add("folder", string(d.Folder))
	details.Add("host", d.Host)
}

func (d *SessionDetail) describeWork(details *render.Details) {
	if d.FirstActive != 0 {
		zone := d.byModel.query.Zone
		first := d.FirstActive.In(zone).Format(render.MinuteLayout)
		last := d.LastActive.In(zone).Format(render.MinuteLayout + " MST")
		details.Add("when", first+" to "+last)
	}
	details.AddCell("active", d.ActiveCell())
	details.Add("turns", render.Plural(d.Prompts, "prompt")+", "+render.Plural(d.Messages, "message"))
	details.AddCell("tokens", d.TokensCell())
	details.AddCell("cost", d.CostCell())
	details.Add("context", d.describePeak())
	if d.CacheMisses > 0 {
		details.Add("cache misses", d.describeMisses())
	}
	if len(d.Commits) > 0 {
		details.AddCell("commits", render.CountCell(len(d.Commits)))
	}
	if d.InheritedEvents > 0 {
		details.Add("copied", fmt.Sprintf("%s and %s, which count where they came from",
			render.Plural(d.InheritedEvents, "event"), render.Plural(d.InheritedTokens, "token")))
	}
	if d.LedgerOnlyEvents > 0 {
		details.Add("remembered", render.Plural(d.LedgerOnlyEvents, "event")+" that no file holds any more")
	}
}

func (d *SessionDetail) describeMisses() string {
	text := render.Count(d.CacheMisses) + ", which sent " + render.Plural(d.CacheMissTokens, "token") + " again"
	if d.CacheMissCost > 0 {
		text += " for " + render.Dollars(d.CacheMissCost)
	}
	return text
}

func (d *SessionDetail) describeLineage(details *render.Details) {
	describe := func(r Relative) string {
		return fmt.Sprintf("%s (%s, %s)", d.names.of(totals.BySession, r.Session), r.Relation, r.Confidence)
	}
	for _, parent := range d.Parents {
		details.Add("came from", describe(parent))
	}
	for _, child := range d.Children {
		// Its sub-agents have a table of their own.
		if indexOfSession(d.Shares, child.Session) < 0 {
			details.Add("led to", describe(child))
		}
	}
	for _, file := range d.Files {
		if file.Present {
			details.Add("file", file.Path)
		} else {
			details.Add("file, gone", file.Path)
		}
	}
	details.Add("resume", string(d.Resume))
	details.Add("cannot resume", string(d.NoResumeReason))
}

func (d *SessionDetail) sharesTable() render.Table {
	columns := []render.Column[SessionRow]{
		render.TextColumn("session", "", SessionRow.shortID),
		render.TextColumn("share", "", func(row SessionRow) encode.Nullable {
			if row.Key == d.Key {
				return "own"
			}
			return cmp.Or(row.Title, row.AgentType, "sub-agent")
		}),
		render.BarColumn("tokens", func(row SessionRow) float64 { return float64(row.KnownTokens()) }),
	}
	columns = append(columns, figureColumns[SessionRow](render.CSV)...)
	return render.NewTableWithTotal(d.Shares, d.SessionRow, columns...)
}
