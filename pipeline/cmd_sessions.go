package pipeline

import (
	"strings"
	"time"

	"github.com/spf13/pflag"

	"astore/reports"
	"astore/transform"
)

var sessionsCommand = &command{
	name: "sessions", group: groupQuestions,
	summary:  "List sessions with their time, tokens and cost",
	details:  "A session's figures include its sub-agents', and leave out history that it copied.",
	examples: []string{"astore sessions", "astore sessions --sort cost --since 30d --limit 10", "astore sessions --project . --subagents"},
	setup: func(flags *pflag.FlagSet) action {
		apart := flags.Bool("subagents", false, "list sub-agents by themselves, not within their parents")
		return listAction(flags, "recent", func(l *transform.Ledger, q transform.Query, order string) limited {
			if q.By = []*transform.Dimension{transform.ByTopSession}; *apart {
				q.By[0] = transform.BySession
			}
			return reports.NewSessionList(l, q, order)
		})
	},
}

var projectsCommand = &command{
	name: "projects", group: groupQuestions,
	summary:  "List projects with their sessions, time, tokens and cost",
	details:  "A project is a curated identity, else a git repository, else a folder.",
	examples: []string{"astore projects", "astore projects --sort recent", "astore projects --since 2026-01 --json"},
	setup: func(flags *pflag.FlagSet) action {
		return listAction(flags, "time", func(l *transform.Ledger, q transform.Query, order string) limited {
			return reports.NewProjectList(l, q, order)
		})
	},
}

func listAction(flags *pflag.FlagSet, usualOrder string, list func(*transform.Ledger, transform.Query, string) limited) action {
	order := flags.String("sort", usualOrder, "sort by `WHAT`: "+strings.Join(reports.Orders, ", "))
	offer(flags, "sort", reports.Orders...)
	s := newSelection(flags)
	return func(a *app, _ []string) error {
		if err := choose("--sort", *order, reports.Orders); err != nil {
			return err
		}
		return s.ask(a, measures{usage: true, time: true}, nil, func(l *transform.Ledger, q transform.Query) limited { return list(l, q, *order) })
	}
}

var showCommand = &command{
	name: "show", group: groupQuestions, arguments: "SESSION", minArgs: 1, maxArgs: 1,
	summary:  "Explain one session: its origin, sub-agents, tools, models and files",
	details:  "SESSION is an id from `astore sessions` or from the client, the start of one, a title, or a file.",
	examples: []string{"astore show 3fa85f64", `astore show "Refund flow" --json`},
	setup: func(flags *pflag.FlagSet) action {
		q := newQuestion(flags)
		return func(a *app, args []string) error {
			return q.answer(a, func(from *snapshot) (reports.Answer, error) {
				ledger, err := measures{usage: true, time: true, tools: true}.read(a, from,
					func(l *transform.Ledger) []any { return []any{&l.Observations, &l.Edges} })
				if err != nil {
					return nil, err
				}
				session, err := reports.FindSession(ledger, args[0], a.own.Expand(args[0]))
				if err != nil {
					return nil, exitError{exitUsage, err}
				}
				return reports.NewSessionDetail(ledger, session, a.newEdition(ledger, time.Now()).Query()), nil
			})
		}
	},
}
