// Package site takes a ledger, and writes the HTML reports: static pages that open from disk and load
// nothing from a network. Their figures and caveats are those of package answers, as at the prompt.
package site

import (
	"cmp"
	"maps"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/answers"
	"astore/reports/graph"
	"astore/transform/folderpath"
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

	total answers.Figures
	// time has the blocks of all activity, for the charts.
	time totals.TimeSum
	// projects are sorted by active time. Work in no known folder has one too, with an empty key.
	projects      []*project
	projectsByKey map[string]*project
	// providers are sorted by key.
	providers    []string
	sessionTimes map[string]totals.TimeSum
}

// project is a project with its totals.
type project struct {
	*ledger.Project
	// name tells it from the other projects.
	name    string
	rank    int
	figures answers.Figures
	blocks  []totals.Block
	// page is empty for a project beyond maxProjectPages.
	page string
}

// Write writes index.html and its pages, with paths from the top of the site.
func Write(in *output.Inputs, options Options, files output.Files) error {
	s := newSite(graph.New(in, graph.Options{}), options)
	weeks := s.chartWeeks()
	byProject := s.sumWeeks(totals.ByProject)
	for _, file := range []struct {
		path    string
		content encode.Content
	}{
		{stylePath, encode.Text(string(style()))},
		{scriptPath, encode.Text(string(script()))},
		{"index.html", s.overviewPage(weeks, byProject)},
		{"projects.html", s.projectsPage()},
		{"roster.html", s.agentsPage()},
		{"quality.html", s.qualityPage()},
	} {
		if err := files(file.path, file.content); err != nil {
			return err
		}
	}
	if err := s.writeProjects(weeks, byProject, files); err != nil {
		return err
	}
	return s.writeGraphs(files)
}

func newSite(g *graph.Graph, options Options) *site {
	// The pages add up the intervals many times, which is quicker once they are joined.
	in := *g.Inputs
	in.Ledger = totals.JoinIntervals(in.Ledger, in.Idle)
	l := in.Ledger
	s := &site{
		Inputs:        &in,
		Options:       options,
		graph:         g,
		projectsByKey: map[string]*project{},
		sessionTimes:  timesByKey(totals.Time(l, in.Query(totals.BySession))),
	}
	for i := range l.Projects {
		s.projectsByKey[l.Projects[i].Key] = &project{Project: &l.Projects[i]}
	}
	isProvider := map[string]bool{}
	for i := range l.Sessions {
		isProvider[l.Sessions[i].Provider] = true
		s.ensureProject(l.Sessions[i].Project)
	}
	s.providers = slices.Sorted(maps.Keys(isProvider))

	groups, total := totals.Overviews(l, in.Query(totals.ByProject))
	s.total = answers.NewFigures(total)
	s.time = total.Time
	for _, group := range groups {
		p := s.ensureProject(group.Key[0])
		p.figures = answers.NewFigures(group)
		p.blocks = group.Time.Blocks
	}
	s.rankProjects()
	s.assignPages()
	return s
}

// ensureProject returns the project of a key, and adds one for a key that the ledger does not list.
func (s *site) ensureProject(key string) *project {
	if s.projectsByKey[key] == nil {
		s.projectsByKey[key] = &project{Project: &ledger.Project{Key: key, Name: cmp.Or(key, "unknown folder")}}
	}
	return s.projectsByKey[key]
}

// rankProjects sorts the projects, and tells those of one name apart by their parent folders.
func (s *site) rankProjects() {
	s.projects = slices.SortedFunc(maps.Values(s.projectsByKey), func(a, b *project) int {
		return cmp.Or(cmp.Compare(b.figures.ActiveSeconds, a.figures.ActiveSeconds), cmp.Compare(a.Key, b.Key))
	})
	uses := map[string]int{}
	for _, p := range s.projects {
		uses[p.Name]++
	}
	for rank, p := range s.projects {
		p.rank = rank
		p.name = p.Name
		if uses[p.Name] > 1 {
			p.name += " (" + cmp.Or(folderpath.Dir(p.Key), p.Key) + ")"
		}
	}
}

// assignPages gives half of the pages to the largest projects, and the rest to the latest.
func (s *site) assignPages() {
	ordered := slices.Clone(s.projects)
	smaller := ordered[min(len(ordered), maxProjectPages/2):]
	slices.SortStableFunc(smaller, func(a, b *project) int { return cmp.Compare(b.figures.LastActive, a.figures.LastActive) })
	for _, p := range firstN(ordered, maxProjectPages) {
		p.page = ProjectsFolder + "/" + record.PublicID("project", p.Key) + ".html"
	}
}

func (s *site) providerRank(provider string) int {
	rank, _ := slices.BinarySearch(s.providers, provider)
	return rank
}

// figuresBy returns the figures of each key of a dimension.
func (s *site) figuresBy(dimension *totals.Dimension) map[string]answers.Figures {
	groups, _ := totals.Overviews(s.Ledger, s.Query(dimension))
	byKey := make(map[string]answers.Figures, len(groups))
	for _, group := range groups {
		byKey[group.Key[0]] = answers.NewFigures(group)
	}
	return byKey
}

func timesByKey(sums totals.TimeSums) map[string]totals.TimeSum {
	byKey := make(map[string]totals.TimeSum, len(sums.Groups))
	for _, sum := range sums.Groups {
		byKey[sum.Key[0]] = sum
	}
	return byKey
}

func firstN[T any](items []T, n int) []T { return items[:min(len(items), n)] }
