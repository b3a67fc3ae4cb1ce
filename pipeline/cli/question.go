package cli

import (
	"github.com/spf13/pflag"

	"astore/pipeline"
	"astore/reports/render"
)

const noRefreshUsage = "answer from the store as it is, without reading files first"

// question has the flags that all questions share.
type question struct {
	display
	noRefresh bool
	// readsViews is set by a question that takes cost and active time from the store's views.
	readsViews bool
}

func (q *question) declare(flags *pflag.FlagSet) {
	q.display.declare(flags)
	flags.BoolVar(&q.noRefresh, "no-refresh", false, noRefreshUsage)
}

// open returns the store to answer from.
func (q *question) open(in *invocation) (*pipeline.Snapshot, error) {
	if q.noRefresh {
		return openUnrefreshed(in)
	}
	return openRefreshedWith(in, pipeline.Options{KeepViews: !q.readsViews})
}

// answer brings the store up to date, asks it, and shows the answer.
func (q *question) answer(in *invocation, ask askFunc) error {
	from, err := q.open(in)
	if err != nil {
		return err
	}
	defer from.Close()
	answer, err := ask(in, from)
	if err != nil {
		return err
	}
	return q.show(in, answer)
}

type askFunc func(*invocation, *pipeline.Snapshot) (render.Answer, error)

// plainQuestion is a question without flags of its own.
type plainQuestion struct {
	anyValues
	question
	ask askFunc
}

func setupQuestion(ask askFunc) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		a := &plainQuestion{ask: ask}
		a.declare(flags)
		return a
	}
}

func (a *plainQuestion) run(in *invocation) error { return a.answer(in, a.ask) }
