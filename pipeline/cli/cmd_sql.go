package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"astore/load/store"
	"astore/pipeline"
	"astore/reports/render"
	"astore/reports/sqlresult"
)

var sqlCommand = &command{
	name: "sql", group: groupQuestions, arguments: "QUERY", minArgs: 1, maxArgs: 1,
	summary: "Ask the store in DuckDB's SQL",
	details: "The query can change nothing, and reach no other file. Times are stored in UTC.",
	examples: []string{
		`astore sql "SHOW TABLES"`,
		`astore sql "SELECT model, sum(output) AS output FROM usage GROUP BY model ORDER BY output DESC"`,
		`astore sql --json "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'sessions'"`,
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &sqlAction{question: question{readsViews: true}}
		a.declare(flags)
		return a
	},
}

type sqlAction struct{ question }

func (*sqlAction) validate(in *invocation) error {
	if strings.TrimSpace(in.args[0]) == "" {
		return usageError("the query is empty; see `astore sql --help`")
	}
	return nil
}

func (a *sqlAction) run(in *invocation) error {
	return a.answer(in, func(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
		from.Close() // The query gets an engine of its own, which can reach no other file.
		result, err := store.Query(in.ctx, in.settings.Dir, in.args[0], in.settings.Zone)
		return sqlresult.Result{Result: result}, err
	})
}
