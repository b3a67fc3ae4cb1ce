package reports

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"

	"astore/extract/record"
	"astore/load"
	"astore/transform"
)

var awkwardNames = []string{
	"/home/dev/a/very/long/path/that/no/narrow/window/can/hold/at/all/project", "日本語のプロジェクトの名前はとても長いです", "=cmd|' /C calc'!A0",
	"two\nlines", "\x1b[31mred\u202e", `"quoted", <b>|`, " +1",
}

func awkwardUsage(by ...*transform.Dimension) Table {
	ledger := &transform.Ledger{Sessions: []transform.Session{{ID: "ses_1", Top: "ses_1", Provider: "pi", HasUsage: true}}}
	for no, name := range awkwardNames {
		ledger.Dimensions = append(ledger.Dimensions, transform.Dimensions{Project: name})
		tokens := record.Tokens{Input: 1e12 >> (4 * no), Output: 1234, CacheRead: 99_999_999}
		ledger.Usage = append(ledger.Usage, transform.Usage{Attribution: transform.Attribution{Dimensions: transform.DimensionsNo(no)}, UsageAmounts: record.UsageAmounts{Tokens: tokens}})
	}
	return NewUsage(ledger, transform.Query{By: by}).Table()
}

func TestTablesFitEveryWidth(t *testing.T) {
	plain := Table{Columns: []Column{{Title: "name"}, {Title: "n", IsNumeric: true}, {Title: "again"}}}
	for _, name := range awkwardNames {
		plain.Rows = append(plain.Rows, []string{name, "1,000", name + " " + name})
	}
	for _, table := range []Table{awkwardUsage(transform.ByProject), awkwardUsage(transform.ByTopSession, transform.ByProject), plain} {
		for width := 40; width <= 160; width++ {
			colored, bare := Screen{Width: width, Color: true}.render(table), Screen{Width: width}.render(table)
			if strings.ContainsAny(bare, "\x1b\u202e") || !slices.Equal(strings.Fields(text.StripEscape(colored)), strings.Fields(bare)) {
				t.Fatalf("at %d columns, colour changes more than colour:\n%s\n%s", width, colored, bare)
			}
			for line := range strings.SplitSeq(bare, "\n") {
				if widthOf(line) > width {
					t.Fatalf("a line has %d of %d columns:\n%s", widthOf(line), width, bare)
				}
			}
		}
	}
}

func TestANarrowScreenNamesWhatItLeavesOut(t *testing.T) {
	table := Table{
		Columns: []Column{{Title: "name"}, {Title: "id"}, {Title: "state"}}, Spare: []string{"id", "state"},
		Rows: [][]string{{"the first of all agents", "89f763c3-860b-463a-a9a2-bdd81aba66f0", "running"}},
	}
	if got := (Screen{Width: 40}).render(table); !strings.Contains(got, "agents  running\n") || !strings.HasSuffix(got, "also shows id.\n") {
		t.Fatal(got)
	}
}

func TestAPipeGetsWholeValuesOneRowALine(t *testing.T) {
	lines := strings.Split(Screen{}.render(awkwardUsage(transform.ByProject)), "\n")
	for i, name := range awkwardNames {
		if !strings.HasPrefix(lines[i+1], TerminalText(name)) || !strings.Contains(lines[i+1], " 99,999,999 ") {
			t.Errorf("the row of %q is %q", name, lines[i+1])
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	var out strings.Builder
	table := Table{Columns: []Column{{Title: "=a"}, {Title: "n", IsNumeric: true}}, Total: []string{"total", "0"}, Rows: [][]string{
		{"=1+1", "-1,234"}, {"\t@x", "-1+A1"}, {"-2", "1e3"}, {"a,\"b\"\nc\x1b", ""},
	}}
	if err := table.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	got, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	want := []string{"'=a", "n", "'=1+1", "-1234", "'\t@x", "'-1+A1", "'-2", "1e3", "a,\"b\"\nc\\x1b", ""}
	if err != nil || !slices.Equal(slices.Concat(got...), want) {
		t.Fatalf("got %q, want %q: %v", got, want, err)
	}
}

func TestShortNumbers(t *testing.T) {
	got := []string{ShortCount(999), ShortCount(1000), ShortCount(99_950), ShortCount(999_500), ShortCount(3_455_319), Dollars(0), Dollars(0.004), Dollars(1999.999)}
	if want := []string{"999", "1.00K", "100K", "1.00M", "3.46M", "$0.00", "<$0.01", "$2,000.00"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestRunHistoryCheck(t *testing.T) {
	now := time.Unix(1e9, 0)
	run := func(outcome load.Outcome, age time.Duration, process int) load.Run {
		return load.Run{Outcome: outcome, FinishedAt: record.TimeOf(now.Add(-age)), Process: process, Error: "no space"}
	}
	const alive, dead = 1, 2
	good := run(load.Succeeded, time.Minute, dead)
	for _, c := range []struct {
		want string
		runs []load.Run
	}{
		{"", []load.Run{good, run(load.Failed, time.Hour, dead)}},
		{"", []load.Run{run(load.Started, 0, alive), good}},
		{"no run has finished", nil},
		{"failed: no space", []load.Run{run(load.Failed, 0, dead), good}},
		{"killed", []load.Run{run(load.Started, 0, dead), good}},
		{"no run has succeeded for 3h 00m", []load.Run{run(load.Started, 0, alive), run(load.Succeeded, 3*time.Hour, dead)}},
	} {
		err := NewRunHistory(c.runs, func(process int) bool { return process == alive }).Check(now, time.Hour)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v, want %q", c.runs, err, c.want)
		}
	}
}
