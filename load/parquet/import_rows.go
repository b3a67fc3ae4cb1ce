package parquet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load/store"
	"astore/transform/inventory"
)

// rowMerger merges what the transcripts of one export said.
type rowMerger struct {
	*source
	update     *store.Update
	dictionary *record.Dictionary
	// isLater means that of two rows with one key, the export's stands and not the store's. If the other
	// is the larger, it stays too, as an absent row.
	isLater bool
	// isRepeat means that an earlier export of the host was merged.
	isRepeat bool
	// withdrawn counts the rows of an earlier partial export that this one no longer has.
	withdrawn int64
}

// merge merges each table of rows. knownParts were merged last time, and are not read again.
func (m *rowMerger) merge(matches []inventory.ObservationMatch, knownParts []string) error {
	m.isRepeat = len(knownParts) > 0
	err := m.update.ScratchTable("all_matches", "(own_key BIGINT, exported_key BIGINT, pass_limit INTEGER)", matches)
	if err != nil {
		return err
	}
	for _, t := range inventory.RowTables() {
		if err := m.mergeTable(t, m.knownMonths(t, knownParts)); err != nil {
			return err
		}
	}
	return nil
}

// knownMonths returns the months of a table that are as they were merged last time.
func (m *rowMerger) knownMonths(t inventory.Table, knownParts []string) []string {
	var months []string
	for _, p := range m.manifest.Parts {
		if m.isLater && p.Table == t.ExportName && slices.Contains(knownParts, filepath.Base(p.Path)) {
			months = append(months, p.Month)
		}
	}
	return months
}

func (m *rowMerger) mergeTable(t inventory.Table, knownMonths []string) error {
	if err := m.update.Conn().Exec("CREATE OR REPLACE TEMP TABLE matches AS FROM all_matches"); err != nil {
		return err
	}
	rows := m.rows(t, knownMonths)
	if rows != "" {
		if err := m.viewArriving(t, rows); err != nil {
			return err
		}
	}
	if m.manifest.Partial {
		if err := m.dropReplaced(t, knownMonths, rows != ""); err != nil {
			return err
		}
	}
	if rows == "" {
		return nil
	}
	if m.isRepeat && m.isLater && !m.manifest.Partial {
		if err := m.update.Conn().Exec(dropEqualMatchesScript(t, knownMonths)); err != nil {
			return err
		}
	}
	return m.update.Conn().Exec(m.mergeScript(t, knownMonths))
}

// dropEqualMatchesScript returns the SQL that takes out of the table "matches" the observations whose
// arriving rows are just those that are stored. Most of a changed month is as it was, and rows that are
// left alone need not be counted again.
func dropEqualMatchesScript(t inventory.Table, knownMonths []string) string {
	digest := "SELECT observation_key, count(*), " + sumOfHashes(columnsOf(t.RowType()).list())
	return fmt.Sprintf(`DELETE FROM matches WHERE own_key IN (SELECT observation_key FROM (
		%[1]s FROM arriving GROUP BY 1 INTERSECT %[1]s FROM %[2]s s WHERE %[3]s GROUP BY 1))`,
		digest, t.Name, isOutside(knownMonths))
}

// isOutside is SQL for whether the stored row s lies in none of some months.
func isOutside(months []string) string {
	terms := []string{"true"}
	for _, month := range months {
		terms = append(terms, "("+isInMonth("s.time", month)+") IS NOT TRUE")
	}
	return strings.Join(terms, " AND ")
}

// viewArriving shows an exported table as the view "arriving", with this store's keys and numbers.
func (m *rowMerger) viewArriving(t inventory.Table, rows string) error {
	joins, err := joinNumbers(m.update, "context", rows, &m.dictionary.Contexts)
	if err != nil {
		return err
	}
	numbers := contextColumn
	if hasKind(t) {
		join, err := joinNumbers(m.update, "kind", rows, &m.dictionary.Kinds)
		if err != nil {
			return err
		}
		joins += join
		numbers += ", " + kindColumn
	}
	return m.update.Conn().Exec(fmt.Sprintf(`CREATE OR REPLACE TEMP VIEW arriving AS
		SELECT own_key AS observation_key, %s, %s, pass_limit FROM %s r JOIN matches ON exported_key = r.observation_key %s`,
		plainColumns(t).without(t.OwnerColumn()).list(), numbers, rows, joins))
}

// mergeScript returns the SQL that merges the view "arriving" into a table. In it, s is a stored row and
// a an arriving one.
func (m *rowMerger) mergeScript(t inventory.Table, knownMonths []string) string {
	// Rows of one file stay together, which is what their compression and deriving count on.
	const order = " ORDER BY observation_key, pass, row_number, key"
	if !m.isLater {
		return fmt.Sprintf(`INSERT INTO %[1]s BY NAME
			SELECT * EXCLUDE (pass_limit, amount) REPLACE (least(pass, pass_limit) AS pass)
			FROM %[2]s a ANTI JOIN %[3]s s ON %[4]s`+order,
			t.Name, withAmount(t, "arriving"), withAmount(t, t.Name), covers(t, "s", "a"))
	}
	return fmt.Sprintf(`DELETE FROM %[1]s WHERE rowid IN (
			SELECT id FROM (SELECT rowid AS id, *, %[2]s AS amount FROM %[1]s s
				WHERE observation_key IN (SELECT own_key FROM matches) AND %[3]s) s
			SEMI JOIN %[4]s a ON %[5]s);
		UPDATE %[1]s s SET pass = pass_limit FROM matches WHERE s.observation_key = own_key AND s.pass > pass_limit AND %[3]s;
		INSERT INTO %[1]s BY NAME SELECT * EXCLUDE (pass_limit) FROM arriving`+order,
		t.Name, amountOf(t), isOutside(knownMonths), withAmount(t, "arriving"), covers(t, "a", "s"))
}

// amountOf is SQL for the size of a row. In a table without amounts, all rows are equal.
func amountOf(t inventory.Table) string { return cmp.Or(t.Amount, "0") }

// withAmount is SQL for some rows of a table with the further column "amount".
func withAmount(t inventory.Table, rows string) string {
	return fmt.Sprintf("(SELECT *, %s AS amount FROM %s)", amountOf(t), rows)
}

// covers is SQL for whether one row makes another needless: it has its key, and is at least as large.
func covers(t inventory.Table, row, other string) string {
	terms := []string{fmt.Sprintf("%s.amount >= %s.amount", row, other)}
	same := append([]string{t.OwnerColumn()}, t.Key...)
	if t.Name == inventory.Events.Name {
		// Two parsers' readings of an event must meet in the store, where the newer one's records then
		// replace the older one's.
		same = append(same, "parser_version")
	}
	for _, name := range same {
		terms = append(terms, fmt.Sprintf("%[1]s.%[3]s = %[2]s.%[3]s", row, other, name))
	}
	return strings.Join(terms, " AND ")
}

// joinNumbers adds the values that some exported rows have to a numbering. It returns a JOIN that
// gives the rows r their number, in the column NAME_id.
func joinNumbers[T comparable](update *store.Update, name, rows string, numbering *record.Numbering[T]) (string, error) {
	parts := columnsOf(reflect.TypeFor[T]())
	var values []T
	if err := update.Conn().Select(&values, "SELECT DISTINCT "+parts.list()+" FROM "+rows+" ORDER BY ALL"); err != nil {
		return "", err
	}
	numbers := make([]struct {
		Number int32 `db:"number"`
	}, len(values))
	for i, value := range values {
		numbers[i].Number = numbering.Number(value)
	}
	if err := update.ScratchTable(name+"_values", "("+parts.join("%s VARCHAR", ", ")+")", values); err != nil {
		return "", err
	}
	if err := update.ScratchTable(name+"_ids", "(number INTEGER)", numbers); err != nil {
		return "", err
	}
	err := update.Conn().Exec(fmt.Sprintf(`CREATE OR REPLACE TEMP TABLE %[1]s AS
		SELECT v.*, number AS %[1]s_id FROM %[1]s_values v POSITIONAL JOIN %[1]s_ids`, name))
	return " JOIN " + name + " ON " + parts.join("r.%[1]s IS NOT DISTINCT FROM "+name+".%[1]s", " AND "), err
}
