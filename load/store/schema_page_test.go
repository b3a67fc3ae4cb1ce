package store

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"astore/load/schema"
	"astore/load/storedir"
)

var rewriteDocs = flag.Bool("update", false, "rewrite docs/schema.md from the schema's comments")

const schemaPage = "../../docs/schema.md"

const schemaIntroduction = `# Schema

Every table, view and column of ` + "`session-store.duckdb`" + `, and so every field that astore keeps. Ask it with
` + "`astore sql`" + `, or open it in DuckDB 1.2.2 or later. Times are UTC, and an unknown value is NULL.

Schema ` + "`main`" + ` is [offered](compatibility.md), but for the columns marked internal. Schema ` + "`compat`" + ` has
the layout of [agent-session-store](switching.md). Schema ` + "`internal`" + ` may change in any release.

This page is made from the comments in ` + "`load/schema`" + `, by ` + "`go test ./load/store -run TestSchemaPage -update`" + `.
`

type schemaColumn struct {
	Schema       string `db:"schema"`
	Table        string `db:"table"`
	TableComment string `db:"table_comment"`
	Name         string `db:"name"`
	Type         string `db:"type"`
	Comment      string `db:"comment"`
}

// TestSchemaPage checks that all has a comment, and that the page says what the comments do.
func TestSchemaPage(t *testing.T) {
	lock := must(storedir.Dir(t.TempDir()).Lock(t.Context(), false))(t)
	defer lock.Unlock()
	store := must(Begin(lock, nil))(t)
	defer store.Close()
	check(t, store.conn.Exec(schema.Current.AllComments()))
	var columns []schemaColumn
	check(t, store.conn.Select(&columns, `
		SELECT c.schema_name AS "schema", c.table_name AS "table", coalesce(t.comment, v.comment) AS table_comment,
			c.column_name AS "name", c.data_type AS "type", c.comment
		FROM duckdb_columns() c
		LEFT JOIN duckdb_tables() t ON t.table_oid = c.table_oid
		LEFT JOIN duckdb_views() v ON v.view_oid = c.table_oid
		WHERE c.database_name = 'store' AND NOT c.internal AND (c.schema_name = 'main' OR t.table_oid IS NOT NULL)
			-- usage_cost repeats the columns of usage, which are described once.
			AND NOT (c.table_name = 'usage_cost' AND c.column_name IN (SELECT column_name FROM (DESCRIBE usage)))
		ORDER BY c.schema_name DESC, c.table_name, c.column_index`))
	var page strings.Builder
	page.WriteString(schemaIntroduction)
	for i, column := range columns {
		if column.TableComment == "" || column.Comment == "" {
			t.Errorf("%s.%s or its column %s has no comment", column.Schema, column.Table, column.Name)
		}
		if i == 0 || columns[i-1].Schema != column.Schema {
			fmt.Fprintf(&page, "\n## Schema %s\n", column.Schema)
		}
		if i == 0 || columns[i-1].Table != column.Table {
			fmt.Fprintf(&page, "\n### %s\n\n%s\n\n| Column | Type | Meaning |\n| --- | --- | --- |\n",
				strings.TrimPrefix(column.Schema+"."+column.Table, "main."), column.TableComment)
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", column.Name, column.Type, strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(column.Comment))
	}
	if *rewriteDocs {
		check(t, os.WriteFile(schemaPage, []byte(page.String()), 0o600))
	}
	if string(must(os.ReadFile(schemaPage))(t)) != page.String() {
		t.Error("docs/schema.md is out of date; its introduction says how to make it again")
	}
}
