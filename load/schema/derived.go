package schema

import (
	"fmt"
	"regexp"
	"strings"

	"astore/load/internal/duck"
)

// objectsTable lists what the derived definitions made in a store. Only that is ever dropped, so a
// table that a person added in a DuckDB shell stays.
const objectsTable = "internal.derived_objects"

type object struct {
	Kind string `db:"kind"`
	Name string `db:"name"`
}

var objectPattern = regexp.MustCompile(`(?m)^CREATE (?:OR REPLACE )?(TABLE|VIEW|MACRO|SCHEMA) ([\w.]+)`)

func createDerived(conn *duck.Conn, script string) error {
	var objects []object
	for _, found := range objectPattern.FindAllStringSubmatch(script, -1) {
		objects = append(objects, object{Kind: found[1], Name: found[2]})
	}
	if err := conn.Exec("BEGIN;\n" + script + "COMMIT;"); err != nil {
		return err
	}
	return conn.Append(objectsTable, objects)
}

func dropDerived(conn *duck.Conn) error {
	// An empty database has no list, and neither has schema 1, whose derived tables step 2 drops.
	hasList, err := conn.Count("SELECT count(*) FROM duckdb_tables() WHERE database_name = current_database()" +
		" AND schema_name || '.' || table_name = " + duck.Quote(objectsTable))
	if err != nil || hasList == 0 {
		return err
	}
	var objects []object
	if err := conn.Select(&objects, "SELECT kind, name FROM "+objectsTable+" ORDER BY no DESC"); err != nil {
		return err
	}
	var script strings.Builder
	for _, o := range objects {
		fmt.Fprintf(&script, "DROP %s IF EXISTS %s CASCADE;\n", o.Kind, o.Name)
	}
	return conn.Exec("BEGIN;\n" + script.String() + "DELETE FROM " + objectsTable + "; COMMIT;")
}
