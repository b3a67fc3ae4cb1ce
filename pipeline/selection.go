package pipeline

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/extract"
	"astore/reports"
	"astore/transform"
)

// screenRows is how many rows a terminal gets unless --limit says otherwise.
const screenRows = 40

// selection is a question about a part of the ledger.
type selection struct {
	*question
	flags               *pflag.FlagSet
	since, until        string
	projects, providers []string
	limit               int
}

func newSelection(flags *pflag.FlagSet) *selection {
	s := &selection{flags: flags}
	flags.StringVar(&s.since, "since", "", "only from `WHEN`: 2026-03-01, 2026-03, today, yesterday, 12h, 7d or 4w")
	flags.StringVar(&s.until, "until", "", "only up to `WHEN`, that date included")
	flags.StringArrayVar(&s.projects, "project", nil, "only this `PROJECT`: its name, its key or a folder such as . (repeatable)")
	flags.StringSliceVar(&s.providers, "provider", nil, "only this `PROVIDER` (repeatable)")
	flags.IntVar(&s.limit, "limit", 0, "show `N` rows, or 0 for all (default 40 on a terminal, else all)")
	offer(flags, "since", "today", "yesterday", "7d", "30d")
	offer(flags, "until", "today", "yesterday")
	offer(flags, "provider", extract.Providers()...)
	s.question = newQuestion(flags)
	return s
}

// query checks all that can be checked without the store.
func (s *selection) query(a *app) (query transform.Query, err error) {
	query = a.newEdition(nil, time.Now()).Query()
	badDate := func(flag, text string) error {
		return usageError("%s %q is not a date such as 2026-03-01, 2026-03, today, yesterday, 12h, 7d or 4w", flag, text)
	}
	var ok bool
	if s.flags.Changed("since") {
		if query.Since, _, ok = transform.ParseSpan(s.since, time.Now(), a.zone); !ok {
			return query, badDate("--since", s.since)
		}
	}
	if s.flags.Changed("until") {
		if _, query.Until, ok = transform.ParseSpan(s.until, time.Now(), a.zone); !ok {
			return query, badDate("--until", s.until)
		} else if query.Until < query.Since || query.Until == query.Since && query.Since > 1 {
			return query, usageError("--since %s is not before --until %s", s.since, s.until)
		}
	}
	if s.limit < 0 {
		return query, usageError("--limit cannot be negative")
	}
	return query, nil
}

// narrow applies the names, which only the ledger can resolve.
func (s *selection) narrow(a *app, ledger *transform.Ledger, query *transform.Query) error {
	for _, name := range s.projects {
		keys, err := reports.FindProjects(ledger.Projects, name, a.own.Expand(name))
		if err != nil {
			return exitError{exitUsage, err}
		}
		query.Projects = append(query.Projects, keys...)
	}
	for _, name := range s.providers {
		name = strings.ToLower(strings.TrimSpace(name))
		// An import can bring a provider that this build does not read.
		if !slices.ContainsFunc(ledger.Sessions, func(s transform.Session) bool { return s.Provider == name }) {
			if err := choose("--provider", name, extract.Providers()); err != nil {
				return err
			}
		}
		query.Providers = append(query.Providers, name)
	}
	return nil
}

// limited is an answer that can be cut short.
type limited interface {
	reports.Answer
	Limit(rows int)
}

// measures picks the tables that only some questions need.
type measures struct{ usage, time, tools, agents bool }

// read gives a ledger with the measures, and with what names their groups.
func (m measures) read(a *app, from *snapshot, more ...parts) (*transform.Ledger, error) {
	needed := func(l *transform.Ledger) []any {
		tables := []any{&l.Sessions, &l.Dimensions, &l.Projects}
		if m.usage {
			tables = append(tables, &l.Usage)
		}
		if m.time {
			tables = append(tables, &l.Intervals)
		}
		if m.tools {
			tables = append(tables, &l.ToolCalls, &l.Kinds)
		}
		if m.agents {
			tables = append(tables, &l.Agents)
		}
		for _, part := range more {
			tables = append(tables, part(l)...)
		}
		return tables
	}
	if m.time {
		return a.timedLedger(from, needed)
	}
	return from.read(needed)
}

// ask answers a question about the selected part of the ledger.
func (s *selection) ask(a *app, needed measures, by []*transform.Dimension, ask func(*transform.Ledger, transform.Query) limited) error {
	query, err := s.query(a)
	if err != nil {
		return err
	}
	query.By, needed.agents = by, slices.Contains(by, transform.ByAgent)
	if !s.flags.Changed("limit") && s.isTable() && isTerminal(a.stdout) {
		s.limit = screenRows
	}
	return s.answer(a, func(from *snapshot) (reports.Answer, error) {
		ledger, err := needed.read(a, from)
		if err == nil {
			err = s.narrow(a, ledger, &query)
		}
		if err != nil {
			return nil, err
		}
		answer := ask(ledger, query)
		answer.Limit(s.limit)
		return answer, nil
	})
}

// choose fails unless a value is one of the choices.
func choose(what, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usageError("%s cannot be %q; %s", what, value, reports.DidYouMean(value, choices, "choose from "+strings.Join(choices, ", ")))
}

// choicesKey marks the values that the shell offers for a flag.
const choicesKey = "choices"

func offer(flags *pflag.FlagSet, name string, values ...string) {
	flags.Lookup(name).Annotations = map[string][]string{choicesKey: values}
}
