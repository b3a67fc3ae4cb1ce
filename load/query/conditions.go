package query

import (
	"fmt"
	"strconv"
	"strings"

	"astore/transform/ledger"
)

// selected returns the condition that a row of a large table is in a selection.
func selected(selection ledger.Selection) string { return touching(selection, "time") }

// touching is selected for a row that lasts from another column up to its time. The conditions on
// time are plain comparisons, so that DuckDB can skip the row groups that lie outside them.
func touching(selection ledger.Selection, startColumn string) string {
	conditions := []string{isAmong("session_no", selection.Sessions), isAmong("place_no", selection.Dimensions)}
	window := selection.Window
	if window.From > 0 {
		conditions = append(conditions, fmt.Sprintf("time >= epoch_ms(%d)", window.From))
	}
	if window.To != ledger.Always.To {
		isEarlier := fmt.Sprintf("%s < epoch_ms(%d)", startColumn, window.To)
		if window.Contains(0) {
			isEarlier = "(" + isEarlier + " OR time IS NULL)"
		}
		conditions = append(conditions, isEarlier)
	}
	return strings.Join(conditions, " AND ")
}

// isAmong returns the condition that a column has one of the wanted numbers. Nil wants all.
func isAmong(column string, isWanted []bool) string {
	var numbers []string
	for number, wanted := range isWanted {
		if wanted {
			numbers = append(numbers, strconv.Itoa(number))
		}
	}
	switch {
	case len(numbers) == len(isWanted):
		return "true"
	case len(numbers) == 0:
		return "false"
	}
	// The range lets DuckDB skip row groups. One string is parsed much faster than a list of thousands.
	return fmt.Sprintf("%[1]s BETWEEN %[2]s AND %[3]s AND %[1]s IN (SELECT unnest(string_split('%[4]s', ','))::INTEGER)",
		column, numbers[0], numbers[len(numbers)-1], strings.Join(numbers, ","))
}

// limitsReached returns an expression for the number of limits that the column context reaches.
func limitsReached(limits []int64) string {
	terms := []string{"0::UTINYINT"}
	for _, limit := range limits {
		terms = append(terms, fmt.Sprintf("(context >= %d)::UTINYINT", limit))
	}
	return strings.Join(terms, " + ")
}
