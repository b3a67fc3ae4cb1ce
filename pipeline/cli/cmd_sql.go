package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"astore/load/store"
	"astore/pipeline"
	"astore/reports/render"
	"astore/reports/sqlresult"
)

var sqlCommand = &command{
	name: "sql", group: groupQuestions, arguments: "[QUERY]", maxArgs: 1, takesSQL: true,
	summary: "Ask the store in DuckDB's SQL",
	details: "The query can change nothing, and reach no other file. Times are stored in UTC.\n" +
		"Without QUERY, or with -, it is read from standard input.",
	examples: []string{
		`astore sql "SHOW TABLES"`,
		`astore sql --csv < monthly.sql`,
		`astore sql "SELECT model, sum(output) AS output FROM usage GROUP BY model ORDER BY output DESC"`,
		`astore sql --json "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'sessions'"`,
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &sqlAction{question: question{readsViews: true}}
		a.declare(flags)
		return a
	},
}

type sqlAction struct {
	question
	query string
}

func (a *sqlAction) validate(in *invocation) error {
	query, err := readQuery(in)
	if err != nil {
		return err
	}
	if !utf8.ValidString(query) || strings.ContainsRune(query, 0) {
		return usageError("the query is not in UTF-8; save it in that encoding")
	}
	a.query = strings.TrimPrefix(query, "\uFEFF")
	if strings.TrimSpace(a.query) == "" {
		return usageError("the query is empty: sql needs QUERY, or one on standard input; see `astore sql --help`")
	}
	return nil
}

// readQuery waits for a terminal only if "-" asks for that.
func readQuery(in *invocation) (string, error) {
	if len(in.args) > 0 && in.args[0] != "-" {
		return in.args[0], nil
	}
	file, isFile := in.Stdin.(*os.File)
	if in.Stdin == nil || len(in.args) == 0 && isFile && isTerminal(file) {
		return "", nil
	}
	query, err := io.ReadAll(in.Stdin)
	if err != nil {
		return "", fmt.Errorf("cannot read the query from standard input: %w", err)
	}
	return string(query), nil
}

// shieldSQLComments puts a space before a query that begins with a comment, so that it is not parsed as
// a flag. Such a query has a line break, and no flag has one.
func shieldSQLComments(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") && strings.Contains(arg, "\n") {
			args[i] = " " + arg
		}
	}
	return args
}

func (a *sqlAction) run(in *invocation) error {
	return a.answer(in, func(in *invocation, from *pipeline.Snapshot) (render.Answer, error) {
		from.Close() // The query gets an engine of its own, which can reach no other file.
		result, err := store.Query(in.ctx, in.settings.Dir, a.query, in.settings.Zone)
		return sqlresult.Result{Result: result}, err
	})
}
