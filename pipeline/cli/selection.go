package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/pipeline"
	"astore/reports/lookup"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// screenRows is how many rows a terminal gets unless --limit says otherwise.
const screenRows = 40

// selection is a question about a part of the ledger.
type selection struct {
	question
	dates               dates
	projects, providers []string
	where               []string
	limit               int
	// isUntimed is set by a question that reads no intervals, and so has no use for the idle limit.
	isUntimed bool
	// query is set by validate. The names in it, which only the ledger knows, are resolved by ask.
	query totals.Query
}

func (s *selection) declare(flags *pflag.FlagSet) {
	s.dates.declare(flags)
	flags.StringArrayVar(&s.projects, "project", nil,
		"only this `PROJECT`: its name, its key, a folder in it such as ., or one above several (repeatable)")
	flags.StringSliceVar(&s.providers, "provider", nil, "only this `PROVIDER` (repeatable)")
	flags.StringArrayVar(&s.where, "where", nil,
		"only where `WHAT=VALUE`, for anything that usage can group by; * is a wildcard (repeatable)")
	flags.IntVar(&s.limit, "limit", 0, "show `N` rows, or 0 for all (default 40 on a terminal, else all)")
	offer(flags, "provider", extract.Providers()...)
	s.question.declare(flags)
}

func (s *selection) validate(in *invocation) (err error) {
	s.query = in.settings.Query()
	if err := s.dates.narrow(in, &s.query); err != nil {
		return err
	}
	if s.limit < 0 {
		return usageError("--limit cannot be negative")
	}
	if !in.flags.Changed("limit") && s.isTable() && isTerminal(in.Stdout) {
		s.limit = screenRows
	}
	s.query.Where, err = parseWhere(s.where)
	return err
}

// resolveNames turns the names that the flags give into the keys of the query.
func (s *selection) resolveNames(in *invocation, source ledger.Source) error {
	catalog := source.Catalog()
	for _, name := range s.projects {
		keys, err := selectProjects(in, catalog.Projects, name)
		if err != nil {
			return withExitCode(ExitUsage, err)
		}
		s.query.Projects = append(s.query.Projects, keys...)
	}
	for _, name := range s.providers {
		name = strings.ToLower(strings.TrimSpace(name))
		// An import can bring a provider that this build does not read.
		if !slices.ContainsFunc(catalog.Sessions, func(s ledger.Session) bool { return s.Provider == name }) {
			if err := choose("--provider", extract.Providers(), name); err != nil {
				return err
			}
		}
		s.query.Providers = append(s.query.Providers, name)
	}
	for i := range s.query.Where {
		if err := resolveFilter(in, source, &s.query.Where[i]); err != nil {
			return err
		}
	}
	warnOfSets(in, catalog, s.query)
	return nil
}

// selectProjects is findProjects, but a folder that is no project means all those below it. So does
// any folder that is written with a last separator.
func selectProjects(in *invocation, all []ledger.Project, text string) ([]string, error) {
	keys, err := findProjects(in, all, text)
	wantsAllBelow := strings.HasSuffix(filepath.ToSlash(text), "/")
	if !isPath(text) && !wantsAllBelow {
		return keys, err
	}
	below := lookup.ProjectsBelow(all, in.path(text))
	below = slices.DeleteFunc(below, func(key string) bool { return slices.Contains(keys, key) })
	switch {
	case len(below) == 0:
		return keys, err
	case len(keys) == 0 || wantsAllBelow:
		return append(keys, below...), nil
	}
	in.warn("%s is a project itself; as %[1]s/ it takes in the %s below it.", text, render.Plural(len(below), "project"))
	return keys, nil
}

// limited is an answer that can be cut short.
type limited interface {
	render.Answer
	Limit(rows int)
}

// totalFunc answers a query from a ledger's rows.
type totalFunc func(ledger.Source, totals.Query) limited

// ask answers a question about the selected part of the ledger, and shows the answer.
func (s *selection) ask(in *invocation, total totalFunc) error {
	idle := in.settings.Idle
	if s.isUntimed {
		idle = 0
	}
	return s.answer(in, func(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
		return pipeline.Ask(from, idle, func(source ledger.Source) (render.Answer, error) {
			if err := s.resolveNames(in, source); err != nil {
				return nil, err
			}
			answer := total(source, s.query)
			answer.Limit(s.limit)
			return answer, nil
		})
	})
}
