package cli

import (
	"astore/pipeline"
	"astore/reports/answers"
	"astore/reports/lookup"
	"astore/reports/render"
)

var showCommand = &command{
	name: "show", group: groupQuestions, arguments: "SESSION", minArgs: 1, maxArgs: 1,
	summary:  "Explain one session: its origin, sub-agents, tools, models and files",
	details:  "SESSION is an id from `astore sessions` or from the client, the start of one, a title, or a file.",
	examples: []string{"astore show 3fa85f64", `astore show "Refund flow" --json`},
	setup:    setupQuestion(showSession),
}

func showSession(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
	l, err := measures{usage: true, time: true, tools: true, lineage: true}.read(from, in.settings.Idle)
	if err != nil {
		return nil, err
	}
	session, err := lookup.FindSession(l, in.args[0], in.path(in.args[0]))
	if err != nil {
		return nil, withExitCode(ExitUsage, err)
	}
	return answers.NewSessionDetail(l, session, in.settings.Query()), nil
}
