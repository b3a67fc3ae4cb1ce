// Package site takes a ledger, and writes the HTML reports: static pages that open from disk and load
// nothing from a network. The pages with a period and filters are drawn by the scripts in assets, from
// the tables of package dataset. The others are written here, from the reports of the prompt.
package site

import (
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/dataset"
	"astore/reports/graph"
	"astore/reports/resume"
)

// Options say what sort of copy is written.
type Options struct {
	// IsRedacted means that the ledger's names were replaced, so that commands made from them are of no use.
	IsRedacted bool
	// InStore means that the pages lie in the store's reports folder, among the other reports.
	InStore bool
	// Exists looks at this machine's disk, for the commands that resume sessions. Without it there are none.
	Exists func(path string) bool
}

// ProjectsFolder held a page for each project in release 1. An earlier copy may still have it.
const ProjectsFolder = "projects"

// site is what the pages share.
type site struct {
	*output.Inputs
	Options
	quotas quotas
}

// file is one file of the site, with its path from the top.
type file struct {
	path    string
	content encode.Content
}

// Write writes index.html and its pages. Their number does not depend on the size of the ledger.
func Write(in *output.Inputs, options Options, files output.Files) error {
	s := &site{Inputs: in, Options: options, quotas: newQuotas(in)}
	data := dataset.New(in)
	if options.Exists != nil && !options.IsRedacted {
		data.Details.AddCommands(in.Ledger, resume.Machine{Host: in.Host, Exists: options.Exists})
	}
	all := []file{
		{path: stylePath, content: encode.Text(string(style()))},
		{path: scriptPath, content: encode.Text(string(script()))},
		{path: dataPath, content: defineInScript("dataset", data)},
		{path: detailsPath, content: defineInScript("details", &data.Details)},
		{path: graphDataPath, content: defineInScript("graphData", newGraphData(graph.New(in, graph.Options{})))},
		{path: "index.html", content: s.viewPage("overview", "Overview", "Overview")},
		{path: "projects.html", content: s.viewPage("projects", "Projects", "Projects")},
		{path: "sessions.html", content: s.viewPage("sessions", "Sessions", "Sessions")},
		{path: "session.html", content: s.viewPage("session", "Session", "Sessions")},
		{path: "limits.html", content: s.limitsPage()},
		{path: "roster.html", content: s.agentsPage()},
		{path: "quality.html", content: s.qualityPage()},
	}
	for _, one := range append(all, s.graphFiles()...) {
		if err := files(one.path, one.content); err != nil {
			return err
		}
	}
	return nil
}
