package inventory

import (
	"reflect"
	"strings"

	"astore/extract/record"
)

// This file lets one rule work on the slices of all tables, whose rows are of different types.

// fieldIndex finds the field whose tag names a table or a column. It returns nil if there is none.
func fieldIndex(holder reflect.Type, tag, name string) []int {
	for _, field := range reflect.VisibleFields(holder) {
		if tagged, _, _ := strings.Cut(field.Tag.Get(tag), ","); tagged == name {
			return field.Index
		}
	}
	return nil
}

// column returns a function that picks a column's field from a row.
func (t Table) column(name string) func(row reflect.Value) reflect.Value {
	index := fieldIndex(t.RowType(), "db", name)
	return func(row reflect.Value) reflect.Value { return row.FieldByIndex(index) }
}

// OwnerColumn returns the column that says what a row belongs to, or "" if no column does.
func (t Table) OwnerColumn() string {
	switch t.Scope {
	case OfHost:
		return "host"
	case OfFile, OfEveryHost:
		return "file_key"
	case OfObservation:
		return "observation_key"
	}
	return ""
}

// rowIdentity holds a row's owner, and then the columns of its key.
type rowIdentity [4]any

// identity returns a function whose result is equal for rows with the same owner and key.
func (t Table) identity() func(row reflect.Value) rowIdentity {
	columns := []func(reflect.Value) reflect.Value{t.column(t.OwnerColumn())}
	for _, name := range t.Key {
		columns = append(columns, t.column(name))
	}
	return func(row reflect.Value) (identity rowIdentity) {
		for i, column := range columns {
			identity[i] = column(row).Interface()
		}
		return identity
	}
}

// supersede returns the earlier rows that still stand, followed by the later ones. In a table that is
// kept, a row gives way only to one with its key. In any other, it goes if its file was read again.
func (t Table) supersede(earlier, later reflect.Value, isReread func(file record.Key) bool) reflect.Value {
	if t.Retention == Replaced {
		file := t.column(t.OwnerColumn())
		standing := filter(earlier, func(row reflect.Value) bool { return !isReread(record.Key(file(row).Int())) })
		return reflect.AppendSlice(standing, later)
	}
	identity := t.identity()
	isSuperseded := make(map[rowIdentity]bool, later.Len())
	for _, row := range later.Seq2() {
		isSuperseded[identity(row)] = true
	}
	standing := filter(earlier, func(row reflect.Value) bool { return !isSuperseded[identity(row)] })
	return reflect.AppendSlice(standing, later)
}

// filter returns a new slice of the rows that are wanted.
func filter(rows reflect.Value, wanted func(row reflect.Value) bool) reflect.Value {
	kept := reflect.Zero(rows.Type())
	for _, row := range rows.Seq2() {
		if wanted(row) {
			kept = reflect.Append(kept, row)
		}
	}
	return kept
}
