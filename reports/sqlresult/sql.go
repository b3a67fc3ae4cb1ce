// Package sqlresult takes the rows of a user's SQL query, as DuckDB's driver returns them, and shows
// them as JSON or as a table.
package sqlresult

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	json "github.com/goccy/go-json"

	"astore/load/store"
	"astore/reports/render"
)

// Result is the answer to a query. As JSON it is an array with one object a row.
type Result struct{ Result *store.QueryResult }

// MarshalJSON keeps the order of the columns, which a map would lose.
func (r Result) MarshalJSON() ([]byte, error) {
	objects := make([]string, len(r.Result.Rows))
	for i, row := range r.Result.Rows {
		members := make([]string, len(row))
		for column, value := range row {
			name := r.Result.Columns[column]
			encoded, err := json.Marshal(jsonValue(value, r.Result.Types[column]))
			if err != nil {
				return nil, fmt.Errorf("column %s cannot be shown as JSON; cast it to VARCHAR", name)
			}
			key, _ := json.Marshal(name) // A string always encodes.
			members[column] = string(key) + ":" + string(encoded)
		}
		objects[i] = "{" + strings.Join(members, ",") + "}"
	}
	return []byte("[" + strings.Join(objects, ",") + "]"), nil
}

// Table lays out the result.
func (r Result) Table() render.Table {
	var columns []render.Column[[]any]
	for i, name := range r.Result.Columns {
		columnType := r.Result.Types[i]
		cell := func(row []any) render.Cell { return render.TextCell(cellText(row[i], columnType)) }
		if isNumeric(columnType) {
			columns = append(columns, render.NumberColumn(name, name, cell))
		} else {
			columns = append(columns, render.CellColumn(name, name, cell))
		}
	}
	table := render.NewTable(r.Result.Rows, columns...)
	table.ShowEmpty = len(columns) > 0
	return table
}

func isNumeric(columnType string) bool {
	isInteger := strings.HasSuffix(columnType, "INT") || strings.HasSuffix(columnType, "INTEGER")
	return isInteger || strings.HasPrefix(columnType, "DECIMAL") || columnType == "DOUBLE" || columnType == "FLOAT"
}

func cellText(value any, columnType string) string {
	switch converted := jsonValue(value, columnType).(type) {
	case nil:
		return ""
	case string:
		return converted
	default:
		encoded, _ := json.Marshal(converted) // What cannot be encoded stays empty.
		return string(encoded)
	}
}

// jsonValue converts a value of the driver to one that JSON has a form for. The type of a nested
// value is not known.
func jsonValue(value any, columnType string) any {
	switch v := value.(type) {
	case time.Time:
		return formatTime(v, columnType)
	case *big.Int:
		return json.Number(v.String())
	case duckdb.Decimal:
		return json.Number(v.String())
	case duckdb.Interval:
		days := time.Duration(v.Months*30+v.Days) * 24 * time.Hour
		return (days + time.Duration(v.Micros)*time.Microsecond).String()
	case float32:
		return jsonValue(float64(v), "")
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return fmt.Sprint(v)
		}
	case []byte:
		if columnType == "UUID" && len(v) == len(duckdb.UUID{}) {
			return (*duckdb.UUID)(v).String()
		}
		return hex.EncodeToString(v)
	case []any:
		for i := range v {
			v[i] = jsonValue(v[i], "")
		}
	case map[string]any:
		for key := range v {
			v[key] = jsonValue(v[key], "")
		}
	case duckdb.OrderedMap:
		object := map[string]any{}
		values := v.Values()
		for i, key := range v.Keys() {
			object[fmt.Sprint(key)] = jsonValue(values[i], "")
		}
		return object
	}
	return value
}

func formatTime(at time.Time, columnType string) string {
	switch columnType {
	case "DATE":
		return at.Format(time.DateOnly)
	case "TIME":
		return at.Format("15:04:05.999999")
	}
	return at.UTC().Format("2006-01-02T15:04:05.000Z")
}
