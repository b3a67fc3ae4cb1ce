// Package site writes the HTML reports: static pages that open from disk and load nothing from a
// network. Every figure is one of transform's totals, under the same query as at the prompt.
package site

import (
	"cmp"
	"path"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/graph"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// Options say what sort of copy is written.
type Options struct {
	// IsRedacted means that the ledger's names were replaced, so that commands made from them are of no use.
	IsRedacted bool
	// InStore means that the pages lie in the store's reports folder, among the other reports.
	InStore bool
}

// ProjectsFolder holds the pages of the projects.
const ProjectsFolder = "projects"

// maxProjectPages bounds the files of a run, since each has to be synced.
const maxProjectPages = 100

// site is the totals that several pages share.
type site struct {
	*output.Inputs
	Options
	graph *graph.Graph

	time  totals.TimeSum
	usage totals.UsageSum
	// projects are sorted by active time. Work in no known folder has one too, with an empty key.
	projects      []*project
	projectsByKey map[string]*project
	providers     []string
	sessionTimes  map[string]totals.TimeSum
}

// project is a project with its totals.
type project struct {
	*ledger.Project
	// name tells it from the other projects.
	name  string
	rank  int
	time  totals.TimeSum
	usage totals.UsageSum
	last  record.Time
	// page is empty for a project beyond maxProjectPages.
	page string
}

// Write writes index.html and its pages, with paths from the top of the site.
func Write(edition *output.Inputs, options Options, files output.Files) error {
	s := newSite(graph.New(edition, graph.Options{}), options)
	s.addUsage()
	weeks := s.newWeeks()
	byProject := s.sumWeeks(totals.ByProject)
	for _, file := range []struct {
		path    string
		content encode.Content
	}{
		{stylePath, encode.Text(string(style()))},
		{scriptPath, encode.Text(string(script()))},
		{"index.html", s.overview(weeks, byProject)},
		{"projects.html", s.projectList()},
		{"roster.html", s.agents()},
		{"quality.html", s.quality()},
	} {
		if err := files(file.path, file.content); err != nil {
			return err
		}
	}
	return cmp.Or(s.writeProjects(weeks, byProject, files), s.writeGraphs(files))
}

func newSite(g *graph.Graph, options Options) *site {
	edition := *g.Edition
	edition.Ledger = totals.JoinIntervals(edition.Ledger, edition.Idle)
	s := &site{Inputs: &edition, Options: options, graph: g, projectsByKey: map[string]*project{}}
	s.sessionTimes = timesByKey(totals.Time(s.Ledger, s.Query(totals.BySession)))
	for i := range s.Ledger.Projects {
		s.projectsByKey[s.Ledger.Projects[i].Key] = &project{Project: &s.Ledger.Projects[i]}
	}
	for i := range s.Ledger.Sessions {
		session := &s.Ledger.Sessions[i]
		if at, isListed := slices.BinarySearch(s.providers, session.Provider); !isListed {
			s.providers = slices.Insert(s.providers, at, session.Provider)
		}
		p := s.project(session.Project)
		p.last = max(p.last, session.End)
	}
	times := totals.Time(s.Ledger, s.Query(totals.ByProject))
	s.time = times.Total
	for _, sum := range times.Groups {
		s.project(sum.Key[0]).time = sum
	}
	s.rankProjects()
	return s
}

func (s *site) addUsage() {
	usage := totals.Usage(s.Ledger, s.Query(totals.ByProject))
	s.usage = usage.Total
	for _, sum := range usage.Groups {
		s.project(sum.Key[0]).usage = sum
	}
}

func (s *site) project(key string) *project {
	if s.projectsByKey[key] == nil {
		s.projectsByKey[key] = &project{Project: &ledger.Project{Key: key, Name: cmp.Or(key, "unknown folder")}, name: "unknown folder"}
	}
	return s.projectsByKey[key]
}

func (s *site) rankProjects() {
	uses := map[string]int{}
	for _, p := range s.projectsByKey {
		s.projects = append(s.projects, p)
		uses[p.Name]++
		for _, use := range p.History {
			p.last = max(p.last, use.Last)
		}
	}
	slices.SortFunc(s.projects, func(a, b *project) int {
		return cmp.Or(cmp.Compare(b.time.Active, a.time.Active), cmp.Compare(a.Key, b.Key))
	})
	for rank, p := range s.projects {
		if p.rank, p.name = rank, p.Name; uses[p.Name] > 1 {
			p.name += " (" + path.Dir(p.Key) + ")"
		}
	}
	// Half of the pages go to the largest projects, and the rest to the latest.
	paged := slices.Clone(s.projects)
	slices.SortStableFunc(paged[min(len(paged), maxProjectPages/2):], func(a, b *project) int { return cmp.Compare(b.last, a.last) })
	for _, p := range paged[:min(len(paged), maxProjectPages)] {
		p.page = ProjectsFolder + "/" + record.PublicID("project", p.Key) + ".html"
	}
}

func (s *site) providerRank(provider string) int {
	rank, _ := slices.BinarySearch(s.providers, provider)
	return rank
}

func timesByKey(sums totals.TimeSums) map[string]totals.TimeSum {
	byKey := make(map[string]totals.TimeSum, len(sums.Groups))
	for _, sum := range sums.Groups {
		byKey[sum.Key[0]] = sum
	}
	return byKey
}
