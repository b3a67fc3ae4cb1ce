package duck

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"golang.org/x/sync/errgroup"

	"astore/extract/record"
)

type point struct {
	Name string `json:"name"`
	X    int    `json:"x"`
}

type embedded struct {
	Small uint8       `db:"small"`
	Time  record.Time `db:"time"`
}

// testRow has a field of every supported type, in an order that leaves padding between them.
type testRow struct {
	Flag   bool    `db:"flag"`
	Large  int64   `db:"large"`
	Medium int32   `db:"medium"`
	Ratio  float64 `db:"ratio" null:"zero"`
	embedded
	Key   record.Key `db:"key"`
	Text  string     `db:"text"`
	List  []string   `db:"list"`
	Point point      `db:"point"`
}

// testColumns are in another order than the fields.
const testColumns = `(no INTEGER, text VARCHAR, list JSON, point JSON, flag BOOLEAN, small UTINYINT, medium INTEGER,
	large BIGINT, key BIGINT, ratio DOUBLE, time TIMESTAMP)`

var testRowType = reflect.TypeFor[testRow]()

func open(t *testing.T) *Conn {
	t.Helper()
	conn, err := Open(map[string]string{"threads": "1"})
	check(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomText returns text of a length on either side of what DuckDB stores in place.
func randomText(random *rand.Rand) string {
	length := oneOf(random, 0, 1, 4, 5, maxInlineLength, maxInlineLength+1, random.IntN(300))
	var text strings.Builder
	for text.Len() < length {
		text.WriteString(oneOf(random, "a", "b", "c", "'", `"`, "\n", "\x00", "é", "語", "🙂"))
	}
	return text.String()
}

func randomRows(random *rand.Rand, count int) []testRow {
	const year2100 = 4_102_444_800_000
	rows := make([]testRow, count)
	for i := range rows {
		// Equal neighbours share their text, which is a path of its own.
		if i > 0 && random.IntN(4) == 0 {
			rows[i] = rows[i-1]
			continue
		}
		rows[i] = testRow{
			Flag:   random.IntN(2) == 0,
			Large:  oneOf(random, 0, math.MinInt64, math.MaxInt64, random.Int64()),
			Medium: oneOf(random, 0, math.MinInt32, math.MaxInt32, random.Int32()),
			Ratio:  oneOf(random, 0, math.Inf(1), math.SmallestNonzeroFloat64, random.NormFloat64()),
			embedded: embedded{
				Small: uint8(random.Uint32()),
				Time:  record.Time(oneOf(random, 0, 1, -1, random.Int64N(year2100))),
			},
			Key:   record.Key(random.Uint64()),
			Text:  randomText(random),
			List:  oneOf(random, nil, []string{}, []string{randomText(random), randomText(random)}),
			Point: oneOf(random, point{}, point{Name: randomText(random), X: random.IntN(100)}),
		}
	}
	return rows
}

// roundTrip appends rows to a new table in two calls, and selects them again.
func roundTrip(conn *Conn, table string, rows []testRow, splitAt int) error {
	if err := conn.Exec("CREATE TABLE " + table + testColumns); err != nil {
		return err
	}
	appender, err := conn.NewAppender(table, testRowType)
	if err != nil {
		return err
	}
	for _, part := range [][]testRow{rows[:splitAt], rows[splitAt:]} {
		if err := appender.Append(part); err != nil {
			return err
		}
	}
	if err := appender.Close(); err != nil {
		return err
	}

	// The slice's spare capacity holds other rows, of which nothing may show through a NULL.
	got := randomRows(rand.New(rand.NewPCG(0, 0)), len(rows))[:0]
	query := fmt.Sprintf("SELECT %s FROM %s WHERE no = rowid ORDER BY no", Columns(testRowType), table)
	if err := conn.Select(&got, query); err != nil {
		return err
	}
	if len(got) != len(rows) {
		return fmt.Errorf("%d of %d rows came back", len(got), len(rows))
	}
	for i := range rows {
		if !reflect.DeepEqual(got[i], rows[i]) {
			return fmt.Errorf("row %d of %d is %#v, want %#v", i, len(rows), got[i], rows[i])
		}
	}
	return nil
}

func TestRowsComeBackAsTheyWereAppended(t *testing.T) {
	conn := open(t)
	chunk := int(mapping.VectorSize())
	var group errgroup.Group
	for seed, count := range []int{0, 1, bitsPerWord, bitsPerWord + 1, chunk - 1, chunk, chunk + 1, 3*chunk + 7} {
		group.Go(func() error {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			rows := randomRows(random, count)
			splitAt := oneOf(random, 0, random.IntN(count+1))
			return conn.WithAnother(func(other *Conn) error {
				return roundTrip(other, fmt.Sprint("seed_", seed), rows, splitAt)
			})
		})
	}
	check(t, group.Wait())
}

// A round trip alone would not notice a mistake that reading undoes.
func TestSQLSeesTheValuesThatWereAppended(t *testing.T) {
	conn := open(t)
	check(t, conn.Exec("CREATE TABLE t"+testColumns))
	full := testRow{
		Flag:     true,
		Large:    -5,
		Medium:   7,
		Ratio:    0.5,
		embedded: embedded{Small: 200, Time: 1500},
		Key:      9,
		Text:     "not UTF-8: \xff",
		List:     []string{"x"},
		Point:    point{Name: "p", X: 1},
	}
	check(t, conn.Append("t", []testRow{full, {}}))
	for _, condition := range []string{
		`no = 0 AND flag AND large = -5 AND medium = 7 AND ratio = 0.5 AND small = 200 AND key = 9
			AND time = '1970-01-01 00:00:01.5' AND text = 'not UTF-8: ' || chr(65533)
			AND list = '["x"]' AND point = '{"name":"p","x":1}'`,
		`no = 1 AND NOT flag AND large = 0 AND ratio IS NULL AND time IS NULL AND text IS NULL AND list IS NULL AND point IS NULL`,
	} {
		count, err := conn.Count("SELECT count(*) FROM t WHERE " + condition)
		check(t, err)
		if count != 1 {
			t.Errorf("%d rows have %s", count, condition)
		}
	}
}

func TestNullIsReadAsTheZeroValue(t *testing.T) {
	conn := open(t)
	check(t, conn.Exec("CREATE TABLE t"+testColumns+"; INSERT INTO t (no) VALUES (0)"))
	var got []testRow
	check(t, conn.Select(&got, "SELECT * EXCLUDE (no) FROM t"))
	if !reflect.DeepEqual(got, []testRow{{}}) {
		t.Errorf("got %#v", got)
	}
}

func TestAColumnThatFitsNoFieldIsNamed(t *testing.T) {
	conn := open(t)
	check(t, conn.Exec("CREATE TABLE unknown (other INTEGER); CREATE TABLE wider (medium BIGINT)"))
	for table, column := range map[string]string{"unknown": "column other", "wider": "column medium"} {
		appendErr := conn.Append(table, []testRow{{}})
		selectErr := conn.Select(new([]testRow), "FROM "+table)
		for _, err := range []error{appendErr, selectErr} {
			if err == nil || !strings.Contains(err.Error(), column) {
				t.Errorf("%s: got %v, want an error about %s", table, err, column)
			}
		}
	}
}

func TestDigestChangesWithAnyField(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(1, 1)), 500)
	digest := func(change func(*testRow)) int64 {
		changed := slices.Clone(rows)
		change(&changed[3])
		hash, err := Digest(changed)
		check(t, err)
		return hash
	}
	before := digest(func(*testRow) {})
	if digest(func(r *testRow) { r.Text = strings.Clone(r.Text) }) != before {
		t.Error("equal text at another address changes the digest")
	}
	for name, change := range map[string]func(*testRow){
		"flag":   func(r *testRow) { r.Flag = !r.Flag },
		"medium": func(r *testRow) { r.Medium ^= 1 << 30 },
		"time":   func(r *testRow) { r.Time++ },
		"text":   func(r *testRow) { r.Text += "x" },
		"point":  func(r *testRow) { r.Point.X++ },
	} {
		if digest(change) == before {
			t.Errorf("another %s leaves the digest as it was", name)
		}
	}
}
