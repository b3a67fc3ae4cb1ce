package load

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
	"astore/transform"
)

// rowTable is a table of what transcripts said, as it travels: with the strings in place of the
// dictionary's numbers, which mean nothing outside one store.
type rowTable struct {
	stored, exported string
	row              reflect.Type
	// identity tells the rows of one observation apart.
	identity []string
}

var travellingRows = []rowTable{
	{"internal.events", "events", reflect.TypeFor[record.Event](), []string{"key"}},
	{"internal.usage", "usage_records", reflect.TypeFor[record.Usage](), []string{"key"}},
	{"internal.tools", "tool_records", reflect.TypeFor[record.ToolUse](), []string{"key", "failed", "succeeded"}},
}

func columnsOf(row reflect.Type, without ...string) []string {
	return slices.DeleteFunc(strings.Split(duck.Columns(row), ", "), func(quoted string) bool {
		return slices.Contains(without, strings.Trim(quoted, `"`))
	})
}

func (t rowTable) hasKind() bool { return slices.Contains(columnsOf(t.row), `"kind_id"`) }

// plainColumns are those that are the same in the store and in an export.
func (t rowTable) plainColumns(without ...string) string {
	return strings.Join(columnsOf(t.row, append(without, "context_id", "kind_id")...), ", ")
}

// The columns that tie a row of the inventory to a machine.
const (
	fileColumn        = "file_key"
	hostColumn        = "host"
	observationColumn = "observation_key"
)

// travellingTables lists the inventory's tables whose rows belong to a file or to a host.
func travellingTables(inventory *transform.Inventory) []table {
	return slices.DeleteFunc(tablesOf(inventory), func(t table) bool {
		return t.column(fileColumn) == nil && t.column(hostColumn) == nil
	})
}

// exportedTables adds the history of agents, which knows its hosts in a way of its own.
func exportedTables(inventory *transform.Inventory) []table {
	return append(travellingTables(inventory), tablesOf(&inventory.AgentHistory)...)
}

func (t table) exportedName() string { return strings.TrimPrefix(t.name, "internal.") }

// exportedColumns leaves out the host, which the partition gives.
func (t table) exportedColumns() string {
	return strings.Join(columnsOf(t.rows.Type().Elem(), hostColumn), ", ")
}

// column finds the field of a column, or gives nil.
func (t table) column(name string) []int {
	for _, field := range reflect.VisibleFields(t.rows.Type().Elem()) {
		if field.Tag.Get("db") == name {
			return field.Index
		}
	}
	return nil
}

// is reports whether the table is the slice that field points to.
func (t table) is(field any) bool { return t.rows.Addr().Interface() == field }

// filter makes the table a new slice, of the rows that are wanted.
func (t table) filter(wanted func(row reflect.Value) bool) {
	kept := reflect.Zero(t.rows.Type())
	for _, row := range t.rows.Seq2() {
		if wanted(row) {
			kept = reflect.Append(kept, row)
		}
	}
	t.rows.Set(kept)
}

func keyAt(row reflect.Value, column []int) record.Key {
	return record.Key(row.FieldByIndex(column).Int())
}

// monthOf is SQL for the partition of a time.
func monthOf(time string) string {
	return "coalesce(strftime(" + time + ", '%Y-%m'), '" + noMonth + "')"
}

// scratchTable makes a table of the connection's own memory, and fills it.
func scratchTable(conn *duck.Conn, name, columns string, rows any) error {
	// An appender refuses to work while the default database is read-only.
	if err := conn.Exec("CREATE OR REPLACE TEMP TABLE " + name + " " + columns + "; USE memory"); err != nil {
		return err
	}
	return errors.Join(conn.Append(name, rows), conn.Exec("USE store"))
}
