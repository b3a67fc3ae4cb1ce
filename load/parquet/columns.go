package parquet

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/inventory"
)

// In an export, the rows of transcripts have strings in place of the dictionary's numbers, which mean
// nothing outside one store.
const (
	contextColumn = "context_id"
	kindColumn    = "kind_id"
)

// column is a struct field with a db tag.
type column struct {
	name   string
	goType reflect.Type
}

type columns []column

func columnsOf(row reflect.Type) columns {
	var found columns
	for field := range row.Fields() {
		if name := field.Tag.Get("db"); name != "" {
			found = append(found, column{name: name, goType: field.Type})
		} else if field.Anonymous {
			found = append(found, columnsOf(field.Type)...)
		}
	}
	return found
}

var (
	contextColumns = columnsOf(reflect.TypeFor[record.Context]())
	kindColumns    = columnsOf(reflect.TypeFor[record.Kind]())
)

func (all columns) has(name string) bool {
	return slices.ContainsFunc(all, func(c column) bool { return c.name == name })
}

func (all columns) without(names ...string) columns {
	return slices.DeleteFunc(slices.Clone(all), func(c column) bool { return slices.Contains(names, c.name) })
}

// join formats each quoted name, and joins the results.
func (all columns) join(format, separator string) string {
	parts := make([]string, len(all))
	for i, c := range all {
		parts[i] = fmt.Sprintf(format, `"`+c.name+`"`)
	}
	return strings.Join(parts, separator)
}

// list is SQL for the columns in a SELECT.
func (all columns) list() string { return all.join("%s", ", ") }

// plainColumns are those that are the same in the store and in an export. The partition has the host.
func plainColumns(t inventory.Table) columns {
	all := columnsOf(t.RowType())
	switch t.Scope {
	case inventory.OfHost:
		return all.without(t.OwnerColumn())
	case inventory.OfObservation:
		return all.without(contextColumn, kindColumn)
	}
	return all
}

func hasKind(t inventory.Table) bool { return columnsOf(t.RowType()).has(kindColumn) }

// exportedColumns are those of a table's Parquet files.
func exportedColumns(t inventory.Table) columns {
	all := plainColumns(t)
	if t.Scope == inventory.OfObservation {
		all = append(all, contextColumns...)
	}
	if hasKind(t) {
		all = append(all, kindColumns...)
	}
	return all
}

// unknown is SQL for the value that the column has where nothing was recorded.
func (c column) unknown() string {
	if c.goType == reflect.TypeFor[record.Time]() {
		return "NULL::TIMESTAMP"
	}
	zeros := map[reflect.Kind]string{
		reflect.Bool:    "false",
		reflect.Uint8:   "0::UTINYINT",
		reflect.Int32:   "0::INTEGER",
		reflect.Int64:   "0::BIGINT",
		reflect.Float64: "0::DOUBLE",
	}
	return cmp.Or(zeros[c.goType.Kind()], "NULL::VARCHAR")
}

// monthOf is SQL for the partition of a time.
func monthOf(time string) string {
	return "coalesce(strftime(" + time + ", '%Y-%m'), '" + noMonth + "')"
}

// isInMonth is SQL for whether a time lies in a partition. It is much faster than comparing monthOf.
func isInMonth(time, month string) string {
	if month == noMonth {
		return time + " IS NULL"
	}
	return fmt.Sprintf("%[1]s >= TIMESTAMP '%[2]s-01' AND %[1]s < TIMESTAMP '%[2]s-01' + INTERVAL 1 MONTH", time, month)
}
