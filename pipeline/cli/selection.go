package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/pipeline"
	"astore/reports/render"
	"astore/transform/ledger"
	"astore/transform/totals"
)

// screenRows is how many rows a terminal gets unless --limit says otherwise.
const screenRows = 40

// selection is a question about a part of the ledger.
type selection struct {
	question
	since, until        string
	projects, providers []string
	limit               int
	// query is set by validate. It lacks the projects and providers, which only the ledger can resolve.
	query totals.Query
}

func (s *selection) declare(flags *pflag.FlagSet) {
	flags.StringVar(&s.since, "since", "", "only from `WHEN`: 2026-03-01, 2026-03, today, yesterday, 12h, 7d or 4w")
	flags.StringVar(&s.until, "until", "", "only up to `WHEN`, that date included")
	flags.StringArrayVar(&s.projects, "project", nil, "only this `PROJECT`: its name, its key or a folder such as . (repeatable)")
	flags.StringSliceVar(&s.providers, "provider", nil, "only this `PROVIDER` (repeatable)")
	flags.IntVar(&s.limit, "limit", 0, "show `N` rows, or 0 for all (default 40 on a terminal, else all)")
	offer(flags, "since", "today", "yesterday", "7d", "30d")
	offer(flags, "until", "today", "yesterday")
	offer(flags, "provider", extract.Providers()...)
	s.question.declare(flags)
}

func (s *selection) validate(in *invocation) error {
	const notADate = "%s %q is not a date such as 2026-03-01, 2026-03, today, yesterday, 12h, 7d or 4w"
	s.query = in.settings.Query()
	if in.flags.Changed("since") {
		start, _, ok := totals.ParseSpan(s.since, time.Now(), in.settings.Zone)
		if !ok {
			return usageError(notADate, "--since", s.since)
		}
		s.query.Since = start
	}
	if in.flags.Changed("until") {
		_, end, ok := totals.ParseSpan(s.until, time.Now(), in.settings.Zone)
		if !ok {
			return usageError(notADate, "--until", s.until)
		}
		if end < s.query.Since || end == s.query.Since && end > 1 {
			return usageError("--since %s is not before --until %s", s.since, s.until)
		}
		s.query.Until = end
	}
	if s.limit < 0 {
		return usageError("--limit cannot be negative")
	}
	if !in.flags.Changed("limit") && s.isTable() && isTerminal(in.Stdout) {
		s.limit = screenRows
	}
	return nil
}

// resolveNames adds the projects and providers to the query.
func (s *selection) resolveNames(in *invocation, l *ledger.Ledger) error {
	for _, name := range s.projects {
		keys, err := findProjects(in, l.Projects, name)
		if err != nil {
			return withExitCode(ExitUsage, err)
		}
		s.query.Projects = append(s.query.Projects, keys...)
	}
	for _, name := range s.providers {
		name = strings.ToLower(strings.TrimSpace(name))
		// An import can bring a provider that this build does not read.
		if !slices.ContainsFunc(l.Sessions, func(s ledger.Session) bool { return s.Provider == name }) {
			if err := choose("--provider", extract.Providers(), name); err != nil {
				return err
			}
		}
		s.query.Providers = append(s.query.Providers, name)
	}
	return nil
}

// limited is an answer that can be cut short.
type limited interface {
	render.Answer
	Limit(rows int)
}

// totalFunc answers a query from a ledger.
type totalFunc func(*ledger.Ledger, totals.Query) limited

// ask answers a question about the selected part of the ledger.
func (s *selection) ask(in *invocation, needed measures, total totalFunc) error {
	needed.agents = slices.Contains(s.query.By, totals.ByAgent)
	return s.answer(in, func(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
		l, err := needed.read(from, in.settings.Idle)
		if err != nil {
			return nil, err
		}
		if err := s.resolveNames(in, l); err != nil {
			return nil, err
		}
		answer := total(l, s.query)
		answer.Limit(s.limit)
		return answer, nil
	})
}
