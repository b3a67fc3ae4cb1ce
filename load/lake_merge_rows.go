package load

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/internal/duck"
)

// mergeRows merges what transcripts said. knownParts were merged last time, and are not read again.
func (m *merge) mergeRows(limits []passLimit, knownParts []string) error {
	conn := m.update.conn
	if err := scratchTable(conn, "limits", "(own_key BIGINT, exported_key BIGINT, pass_limit INTEGER)", limits); err != nil {
		return err
	}
	for _, t := range travellingRows {
		var knownMonths []string
		for _, p := range m.manifest.Parts {
			if m.isLater && p.Table == t.exported && slices.Contains(knownParts, filepath.Base(p.Path)) {
				knownMonths = append(knownMonths, p.Month)
			}
		}
		source := m.source(t.exported, knownMonths)
		if source == "" {
			continue
		}
		if err := m.viewArriving(t, source); err != nil {
			return err
		}
		if err := conn.Exec(m.mergeScript(t, knownMonths)); err != nil {
			return err
		}
	}
	return nil
}

// viewArriving shows an exported table as the view "arriving", with this store's keys and numbers.
func (m *merge) viewArriving(t rowTable, source string) error {
	if err := numberValues(m.update.conn, "context", source, &m.dictionary.Contexts); err != nil {
		return err
	}
	numbers, joins := "context_id", joinNumbers[record.Context]("context")
	if t.hasKind() {
		if err := numberValues(m.update.conn, "kind", source, &m.dictionary.Kinds); err != nil {
			return err
		}
		numbers, joins = numbers+", kind_id", joins+joinNumbers[record.Kind]("kind")
	}
	return m.update.conn.Exec(fmt.Sprintf(`CREATE OR REPLACE TEMP VIEW arriving AS
		SELECT own_key AS observation_key, %s, %s, pass_limit FROM %s r JOIN limits ON exported_key = r.observation_key %s`,
		t.plainColumns(observationColumn), numbers, source, joins))
}

func (m *merge) mergeScript(t rowTable, knownMonths []string) string {
	isSame := "s.observation_key = a.observation_key"
	for _, column := range t.identity {
		isSame += fmt.Sprintf(" AND s.%[1]s = a.%[1]s", column)
	}
	// Rows of one file stay together, which is what their compression and deriving count on.
	const order = " ORDER BY observation_key, pass, row_number, key"
	if !m.isLater {
		return fmt.Sprintf(`INSERT INTO %[1]s BY NAME SELECT * EXCLUDE (pass_limit) REPLACE (least(pass, pass_limit) AS pass)
			FROM arriving a ANTI JOIN %[1]s s ON %[2]s`+order, t.stored, isSame)
	}
	isArriving := "true"
	if len(knownMonths) > 0 {
		isArriving = monthOf("s.time") + " NOT IN ('" + strings.Join(knownMonths, "', '") + "')"
	}
	return fmt.Sprintf(`DELETE FROM %[1]s s WHERE s.observation_key IN (SELECT own_key FROM limits) AND %[3]s
			AND EXISTS (FROM arriving a WHERE %[2]s);
		UPDATE %[1]s s SET pass = pass_limit FROM limits WHERE s.observation_key = own_key AND s.pass > pass_limit AND %[3]s;
		INSERT INTO %[1]s BY NAME SELECT * EXCLUDE (pass_limit) FROM arriving`+order, t.stored, isSame, isArriving)
}

// numberValues adds the values that an exported table has to a numbering, and lists them with their
// numbers in a table of the given name.
func numberValues[T comparable](conn *duck.Conn, name, source string, numbering *record.Numbering[T]) error {
	var values []T
	columns := columnsOf(reflect.TypeFor[T]())
	if err := conn.Select(&values, "SELECT DISTINCT "+strings.Join(columns, ", ")+" FROM "+source+" ORDER BY ALL"); err != nil {
		return err
	}
	numbers := make([]struct {
		Number int32 `db:"number"`
	}, len(values))
	for i, value := range values {
		numbers[i].Number = numbering.Number(value)
	}
	if err := scratchTable(conn, name+"_values", "("+strings.Join(columns, " VARCHAR, ")+" VARCHAR)", values); err != nil {
		return err
	}
	if err := scratchTable(conn, name+"_ids", "(number INTEGER)", numbers); err != nil {
		return err
	}
	return conn.Exec(fmt.Sprintf("CREATE OR REPLACE TEMP TABLE %[1]s AS SELECT v.*, number AS %[1]s_id FROM %[1]s_values v POSITIONAL JOIN %[1]s_ids", name))
}

// joinNumbers is SQL that joins the rows r with the table of numberValues.
func joinNumbers[T any](name string) string {
	var conditions []string
	for _, column := range columnsOf(reflect.TypeFor[T]()) {
		conditions = append(conditions, fmt.Sprintf("r.%[2]s IS NOT DISTINCT FROM %[1]s.%[2]s", name, column))
	}
	return " JOIN " + name + " ON " + strings.Join(conditions, " AND ")
}
