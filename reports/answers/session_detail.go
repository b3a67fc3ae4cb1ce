package answers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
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
	// Resume is a shell command, or null when there is nothing to resume.
	Resume load.Nullable `json:"resume"`
	Files  []SessionFile `json:"files"`
	// Parents are the sessions that it came from, and Children those that came from it.
	Parents  []Relative `json:"parents"`
	Children []Relative `json:"children"`
	Models   []UsageRow `json:"models"`
	// Shares has the session's own figures, and then each sub-agent's.
	Shares []SessionRow `json:"shares"`
	Tools  []ToolRow    `json:"tools"`
	Prices *PriceSource `json:"prices"`

	models *Usage
	names  *labels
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

// NewSessionDetail asks a ledger about one of its sessions. The query only brings the settings.
func NewSessionDetail(ledger *transform.Ledger, session *transform.Session, query transform.Query) *SessionDetail {
	query.Sessions, query.By = []string{session.ID}, []*transform.Dimension{transform.BySession}
	shares := NewSessionList(ledger, query, "tokens")
	d := &SessionDetail{
		SessionRow: newSessionRow(session, shares.Total), Prompts: session.Prompts, Messages: session.Messages,
		InheritedEvents: session.InheritedEvents, InheritedTokens: session.InheritedTokens, LedgerOnlyEvents: session.LedgerOnlyEvents,
		Files: []SessionFile{}, Parents: []Relative{}, Children: []Relative{}, Shares: shares.Rows, Prices: shares.Prices, names: shares.names,
	}
	if own := slices.IndexFunc(d.Shares, func(r SessionRow) bool { return r.Key == session.ID }); own > 0 {
		row := d.Shares[own]
		d.Shares = slices.Insert(slices.Delete(d.Shares, own, own+1), 0, row)
	}
	query.By = []*transform.Dimension{transform.ByModel}
	d.models = NewUsage(ledger, query)
	query.By = nil
	d.Models, d.Tools = d.models.Rows, NewTools(ledger, query, false).Rows
	for _, edge := range ledger.Edges {
		if edge.Target == session.ID {
			d.Parents = append(d.Parents, Relative{edge.Source, string(edge.Type), edge.Confidence})
		} else if edge.Source == session.ID {
			d.Children = append(d.Children, Relative{edge.Target, string(edge.Type), edge.Confidence})
		}
	}
	for i := range ledger.Observations {
		if o := &ledger.Observations[i]; o.SessionID == session.ID {
			d.Files = append(d.Files, SessionFile{o.Path, o.Host, o.Present})
			if o.Key == session.Observation && o.Present && o.RootKind == record.Live && !session.IsSubagent {
				d.Resume = load.Nullable(render.ResumeCommand(cmp.Or(o.Cwd, session.Folder), o.ResumeArgs))
			}
		}
	}
	return d
}

func (d *SessionDetail) facts() (f render.Facts) {
	f.Add("session", d.Key)
	f.Add("title", string(d.Title))
	f.Add("provider", strings.TrimSpace(d.Provider+" "+string(d.ProviderSessionID)))
	f.Add("project", string(d.Project))
	f.Add("folder", string(d.Folder))
	f.Add("host", d.Host)
	if zone := d.models.query.Zone; d.FirstActive != 0 {
		f.Add("when", d.FirstActive.In(zone).Format(render.MinuteLayout)+" to "+d.LastActive.In(zone).Format(render.MinuteLayout+" MST"))
	}
	f.AddCell("active", d.cell(d.ActiveSeconds))
	f.Add("turns", render.Plural(d.Prompts, "prompt")+", "+render.Plural(d.Messages, "message"))
	f.AddCell("tokens", render.TokensCell(d.Tokens))
	f.AddCell("cost", d.costCell())
	if d.InheritedEvents > 0 {
		f.Add("copied", fmt.Sprintf("%s and %s, which count where they came from", render.Plural(d.InheritedEvents, "event"), render.Plural(d.InheritedTokens, "token")))
	}
	if d.LedgerOnlyEvents > 0 {
		f.Add("remembered", render.Plural(d.LedgerOnlyEvents, "event")+" that no file holds any more")
	}
	relative := func(r Relative) string {
		return fmt.Sprintf("%s (%s, %s)", d.names.of(transform.BySession, r.Session), r.Relation, r.Confidence)
	}
	for _, parent := range d.Parents {
		f.Add("came from", relative(parent))
	}
	for _, child := range d.Children {
		if !slices.ContainsFunc(d.Shares, func(r SessionRow) bool { return r.Key == child.Session }) {
			f.Add("led to", relative(child))
		}
	}
	for _, file := range d.Files {
		if file.Present {
			f.Add("file", file.Path)
		} else {
			f.Add("file, gone", file.Path)
		}
	}
	f.Add("resume", string(d.Resume))
	return f
}

// Table lays out the answer.
func (d *SessionDetail) Table() render.Table {
	table := d.facts().Table()
	if len(d.Shares) > 1 {
		fields := slices.Concat(
			[]render.Field[SessionRow]{
				render.TextField("session", "", func(r SessionRow) render.Cell { return render.TextCell(shortID(r.Key)) }),
				render.TextField("share", "", func(r SessionRow) render.Cell {
					if r.Key == d.Key {
						return render.TextCell("own")
					}
					return render.TextCell(cmp.Or(r.Title, "sub-agent"))
				}),
			},
			render.Within(func(r SessionRow) Effort { return r.Effort }, effortFields(render.InCSV, render.InCSV)...),
			render.Within(func(r SessionRow) Spending { return r.Spending }, spendingFields(render.InCSV, render.InCSV)...))
		shares := render.NewSheet(fields...).WithBars("tokens", func(r SessionRow) float64 { return r.weight("tokens") })
		table.More = append(table.More, shares.Add(render.PlainLine, d.Shares...).Add(render.TotalLine, d.SessionRow).Table())
	}
	if len(d.Tools) > 0 {
		table.More = append(table.More, toolSheet(false, d.Tools).Table())
	}
	if len(d.Models) > 0 {
		table.More = append(table.More, d.models.Table())
	}
	return table
}
