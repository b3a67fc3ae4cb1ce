package cli

import (
	"astore/extract"
	"astore/pipeline"
	"astore/reports/answers"
	"astore/reports/lookup"
	"astore/reports/render"
	"astore/reports/resume"
	"astore/transform/ledger"
)

var showCommand = &command{
	name: "show", group: groupQuestions, arguments: "SESSION", minArgs: 1, maxArgs: 1,
	summary:  "Explain one session: its context over time, origin, sub-agents and tools",
	details:  "SESSION is an id from `astore sessions` or from the client, the start of one, a title, or a file.",
	examples: []string{"astore show 3fa85f64", `astore show "Refund flow" --json`},
	setup:    setupQuestion(showSession),
}

func showSession(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
	return pipeline.Ask(from, in.settings.Idle, func(source ledger.Source) (render.Answer, error) {
		session, err := lookup.FindSession(source, in.args[0], in.path(in.args[0]))
		if err != nil {
			return nil, withExitCode(ExitUsage, err)
		}
		machine := resume.Machine{Host: from.Info.Host, Exists: extract.Exists}
		return answers.NewSessionDetail(source, session, in.settings.Query(), machine), nil
	})
}
