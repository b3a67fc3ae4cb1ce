package pipeline

import (
	"strings"

	"github.com/spf13/pflag"

	"astore/reports"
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
		q := newQuestion(flags)
		return func(a *app, args []string) error {
			if strings.TrimSpace(args[0]) == "" {
				return usageError("the query is empty; see `astore sql --help`")
			}
			return q.answer(a, func(from *snapshot) (reports.Answer, error) {
				from.close()
				result, err := a.dir.Query(a.ctx, args[0], a.zone)
				return reports.Query{Result: result}, err
			})
		}
	},
}
