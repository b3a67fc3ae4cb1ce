package site

import (
	"cmp"
	"errors"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/answers"
	"astore/reports/graph"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/ledger"
)

// graphData is what stage.js reads. Rows refer to each other by index, and times are seconds on
// the report's clock, so that the browser's own zone plays no part. 0 is unknown.
type graphData struct {
	Providers []string       `json:"providers"`
	Projects  []graphProject `json:"projects"`
	Sessions  []graphSession `json:"sessions"`
	Links     []graphLink    `json:"links"`
	// Blocks are stretches of activity: session, project, start and length.
	Blocks [][4]int64 `json:"blocks"`
}

type graphProject struct {
	Name    string `json:"name"`
	Active  string `json:"active"`
	Warning string `json:"warning,omitempty"`
}

type graphSession struct {
	ID         string `json:"id"`
	Thread     string `json:"thread"`
	Title      string `json:"title,omitempty"`
	Folder     string `json:"folder"`
	Provider   int    `json:"provider"`
	Project    int    `json:"project"`
	Start      int64  `json:"start"`
	End        int64  `json:"end"`
	Lines      int32  `json:"lines"`
	Active     string `json:"active"`
	Warning    string `json:"warning,omitempty"`
	IsSubagent bool   `json:"subagent,omitempty"`
	IsGone     bool   `json:"gone,omitempty"`
	IsNotable  bool   `json:"notable,omitempty"`
}

type graphLink struct {
	From         ledger.SessionNo `json:"from"`
	To           ledger.SessionNo `json:"to"`
	Time         int64            `json:"time"`
	Type         string           `json:"type"`
	Kind         string           `json:"kind"`
	Evidence     string           `json:"evidence"`
	Lines        int64            `json:"lines,omitempty"`
	Inferred     string           `json:"inferred,omitempty"`
	IsUnresolved bool             `json:"unresolved,omitempty"`
}

// graphScript returns a script that defines the data. The encoder escapes what would end a script element.
func (s *site) graphScript() (markup, error) {
	data := graphData{
		Providers: encode.List(s.providers),
		Projects:  []graphProject{},
		Sessions:  make([]graphSession, len(s.graph.Nodes)),
		Links:     make([]graphLink, len(s.graph.Links)),
		Blocks:    [][4]int64{},
	}
	for _, p := range s.projects {
		data.Projects = append(data.Projects, graphProject{
			Name:    label(p.name),
			Active:  p.figures.ActiveCell().Text,
			Warning: strings.Join(p.figures.TimeCaveats(), " "),
		})
		for _, block := range p.blocks {
			seconds := int64(block.Duration() / time.Second)
			data.Blocks = append(data.Blocks, [4]int64{int64(block.Session), int64(p.rank), s.clock(block.Start), seconds})
		}
	}
	for i := range s.graph.Nodes {
		data.Sessions[i] = s.graphSession(&s.graph.Nodes[i])
	}
	for i := range s.graph.Links {
		data.Links[i] = s.graphLink(&s.graph.Links[i])
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return "", errors.New("the graphs' data cannot be encoded")
	}
	return markup("window.graphData = " + string(encoded) + ";\n"), nil
}

func (s *site) graphSession(node *graph.Node) graphSession {
	session := graphSession{
		ID:         node.ID,
		Thread:     node.Thread,
		Title:      label(node.Name),
		Folder:     label(node.Folder),
		Provider:   s.providerRank(node.Provider),
		Project:    s.projectsByKey[node.Project].rank,
		Start:      s.clock(node.Began()),
		End:        s.clock(node.Ended()),
		Lines:      node.Lines,
		Active:     answers.NewTimeSpent(s.sessionTimes[node.ID]).ActiveCell().Text,
		IsSubagent: node.IsSubagent,
		IsGone:     !node.Present,
		IsNotable:  node.IsNotable,
	}
	switch {
	case node.Observation == 0:
		session.Active = render.Unknown
		session.Warning = "Another file names it, but it was never read."
	case node.Messages > 0 && quality.HasFewTimes(node.TimedEvents, node.Events):
		session.Warning = "Fewer than half of its rows have a time, so its active time may be short."
	}
	return session
}

func (s *site) graphLink(edge *graph.Link) graphLink {
	shown := graphLink{
		From:         edge.From.No,
		To:           edge.To.No,
		Time:         s.clock(edge.Time),
		Type:         label(string(edge.Type)),
		Kind:         label(cmp.Or(edge.Class.Label, edge.Kind)),
		Evidence:     label(edge.Provenance),
		Lines:        edge.SourceLines,
		IsUnresolved: edge.IsUnresolved(),
	}
	if edge.IsInferred() {
		shown.Inferred = label(cmp.Or(edge.Confidence, render.Unknown))
	}
	return shown
}

// clock returns a time as seconds on the report's clock, or 0 if it is unknown.
func (s *site) clock(at record.Time) int64 {
	if at == 0 {
		return 0
	}
	_, offset := at.In(s.Zone).Zone()
	return int64(at)/1000 + int64(offset)
}
