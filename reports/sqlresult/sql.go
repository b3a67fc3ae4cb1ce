package sqlresult

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	json "github.com/goccy/go-json"

	"astore/load"
	"astore/reports/render"
)

// Result is the result of a user's SQL. As JSON it is an array with one object a row.
type Result struct{ *load.Result }

// MarshalJSON keeps the order of the columns.
func (q Result) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	text.WriteByte('[')
	for i, row := range q.Rows {
		text.WriteString(strings.Repeat(",", min(i, 1)) + "{")
		for j, value := range row {
			name, _ := json.Marshal(q.Columns[j]) // A string always encodes.
			encoded, err := json.Marshal(plainValue(value, q.Types[j]))
			if err != nil {
				return nil, fmt.Errorf("column %s cannot be shown as JSON; cast it to VARCHAR", q.Columns[j])
			}
			fmt.Fprintf(&text, "%s%s:%s", strings.Repeat(",", min(j, 1)), name, encoded)
		}
		text.WriteByte('}')
	}
	return append(text.Bytes(), ']'), nil
}

// plainValue turns what the driver gives into something that JSON has a form for.
func plainValue(value any, columnType string) any {
	switch v := value.(type) {
	case time.Time:
		if layout, isPartial := map[string]string{"DATE": time.DateOnly, "TIME": "15:04:05.999999"}[columnType]; isPartial {
			return v.Format(layout)
		}
		return v.UTC().Format("2006-01-02T15:04:05.000Z")
	case *big.Int:
		return json.Number(v.String())
	case duckdb.Decimal:
		return json.Number(v.String())
	case duckdb.Interval:
		return (time.Duration(v.Months*30+v.Days)*24*time.Hour + time.Duration(v.Micros)*time.Microsecond).String()
	case float32:
		return plainValue(float64(v), "")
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
			v[i] = plainValue(v[i], "")
		}
	case map[string]any:
		for key := range v {
			v[key] = plainValue(v[key], "")
		}
	case duckdb.OrderedMap:
		object, values := map[string]any{}, v.Values()
		for i, key := range v.Keys() {
			object[fmt.Sprint(key)] = plainValue(values[i], "")
		}
		return object
	}
	return value
}

// Table lays out the result.
func (q Result) Table() render.Table {
	var table render.Table
	for i, name := range q.Columns {
		isNumeric := strings.HasSuffix(q.Types[i], "INT") || strings.HasPrefix(q.Types[i], "DECIMAL") ||
			strings.HasSuffix(q.Types[i], "INTEGER") || q.Types[i] == "DOUBLE" || q.Types[i] == "FLOAT"
		table.Columns = append(table.Columns, render.Column{name, isNumeric})
	}
	for _, row := range q.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			switch plain := plainValue(value, q.Types[i]).(type) {
			case nil:
			case string:
				cells[i] = plain
			default:
				encoded, _ := json.Marshal(plain) // What cannot be encoded stays empty.
				cells[i] = string(encoded)
			}
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
