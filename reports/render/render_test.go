package render

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"
)

var awkwardNames = []string{
	"/home/dev/a/very/long/path/that/no/narrow/window/can/hold/at/all/project",
	"日本語のプロジェクトの名前はとても長いです",
	"=cmd|' /C calc'!A0",
	"two\nlines",
	"\x1b[31mred\u202e",
	`"quoted", <b>|`,
	" +1",
}

type item struct {
	name  string
	count int64
}

func (i item) Name() string { return i.name }
func (i item) Count() int64 { return i.count }

func awkwardItems() []item {
	var items []item
	for i, name := range awkwardNames {
		items = append(items, item{name: name, count: 1e12 >> (4 * i)})
	}
	return items
}

var itemColumns = []Column[item]{
	LabelColumn("name", item.Name),
	TextColumn("name", "name", item.Name).Only(Text | CSV),
	CountColumn("cache read", "cacheRead", item.Count).Droppable(1),
	CountColumn("cache write", "", item.Count).Droppable(2),
	CountColumn("tokens", "tokens", item.Count),
	BarColumn("tokens", func(i item) float64 { return float64(i.count) }),
}

func TestTablesFitEveryWidth(t *testing.T) {
	items := awkwardItems()
	tables := []Table{
		NewTableWithTotal(items, items[0], itemColumns...),
		NewGroupedTable([]RowGroup[item]{{Subtotal: items[0], Rows: items}}, items[0], itemColumns...),
		NewTable(items,
			TextColumn("name", "", item.Name),
			CountColumn("n", "", func(item) int { return 1000 }),
			TextColumn("again", "", func(i item) string { return i.name + " " + i.name }),
		),
	}
	for _, table := range tables {
		for width := 40; width <= 160; width++ {
			bare := Screen{Width: width}.format(table)
			colored := Screen{Width: width, Color: true}.format(table)
			if strings.ContainsAny(bare, "\x1b\u202e") {
				t.Fatalf("a control character is printed:\n%q", bare)
			}
			if !slices.Equal(strings.Fields(text.StripEscape(colored)), strings.Fields(bare)) {
				t.Fatalf("at %d columns, colour changes more than colour:\n%s\n%s", width, colored, bare)
			}
			for line := range strings.SplitSeq(bare, "\n") {
				if textWidth(line) > width {
					t.Fatalf("a line has %d of %d columns:\n%s", textWidth(line), width, bare)
				}
			}
		}
	}
}

func TestANarrowScreenNamesWhatItDrops(t *testing.T) {
	table := NewTable([]item{{name: "the first of all agents"}},
		TextColumn("name", "", item.Name),
		TextColumn("id", "", func(item) string { return "89f763c3-860b-463a-a9a2-bdd81aba66f0" }).Droppable(1),
		TextColumn("state", "", func(item) string { return "running" }).Droppable(2),
	)
	got := Screen{Width: 40}.format(table)
	if !strings.Contains(got, "agents  running\n") || !strings.HasSuffix(got, "also shows id.\n") {
		t.Fatal(got)
	}
}

func TestANoWrapValueStaysWhole(t *testing.T) {
	table := NewTable(awkwardItems()[:1], TextColumn("path", "", item.Name).NoWrap(), CountColumn("n", "", item.Count))
	if got := (Screen{Width: 40}).format(table); !strings.Contains(got, awkwardNames[0]+"\n") {
		t.Fatal(got)
	}
}

func TestAPipeGetsWholeValuesOneRowALine(t *testing.T) {
	items := awkwardItems()
	lines := strings.Split(Screen{}.format(NewTable(items, itemColumns...)), "\n")
	for i, item := range items {
		line := lines[i+1]
		if !strings.HasPrefix(line, TerminalText(item.name)) || !strings.HasSuffix(line, " "+Count(item.count)) {
			t.Errorf("the row of %q is %q", item.name, line)
		}
	}
}

func TestNotesWrapBetweenWordsAndVerbatimLinesNever(t *testing.T) {
	table := Table{
		Notes:    []string{"stale: a note that has no full stop"},
		Verbatim: []string{"astore export --format sqlite"},
	}
	want := "stale: a note\nthat has no\nfull stop\nastore export --format sqlite\n"
	if got := (Screen{Width: 14}).format(table); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func csvOf(t *testing.T, table Table) string {
	t.Helper()
	var out strings.Builder
	if err := table.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachFormatShowsItsOwnPartOfATable(t *testing.T) {
	group := RowGroup[item]{
		Subtotal: item{name: "both", count: 3000},
		Rows:     []item{{name: "a|b", count: 1000}, {name: "c", count: 2000}},
	}
	table := NewGroupedTable([]RowGroup[item]{group}, group.Subtotal,
		TextColumn("name", "key", item.Name),
		CountColumn("calls", "calls", item.Count),
		JSONColumn("names", func(i item) []string { return []string{i.name} }),
	).WithNotes("A note.")

	wantCSV := "key,calls,names\n" + `a|b,1000,"[""a|b""]"` + "\n" + `c,2000,"[""c""]"` + "\n"
	if got := csvOf(t, table); got != wantCSV {
		t.Errorf("CSV is\n%s", got)
	}
	wantMarkdown := "| name | calls |\n| --- | --: |\n| a\\|b | 1,000 |\n| c | 2,000 |\n| total | 3,000 |\n\nA note.\n"
	if got := table.Markdown(); got != wantMarkdown {
		t.Errorf("Markdown is\n%s", got)
	}
	if got := (Screen{Width: 80}).format(table); !strings.Contains(got, "both   3,000\n  a|b  1,000\n") {
		t.Errorf("the terminal has\n%s", got)
	}
}

func TestAnEmptyTableHasKeysInCSVAndOnlyNotesElsewhere(t *testing.T) {
	table := NewTableWithTotal(nil, item{}, itemColumns...).IfEmpty("Nothing.")
	got := []string{csvOf(t, table), table.Markdown(), Screen{}.format(table)}
	if want := []string{"name,cacheRead,tokens\n", "Nothing.\n", "Nothing.\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTruncatedKeepsTheTotal(t *testing.T) {
	items := []item{{name: "a", count: 1}, {name: "b", count: 2}, {name: "c", count: 3}}
	table := NewTableWithTotal(items, item{count: 6}, TextColumn("name", "", item.Name), CountColumn("n", "", item.Count))
	if got := table.Truncated(1).Markdown(); !strings.HasSuffix(got, "| a | 1 |\n| total | 6 |\n\n2 more are not listed.\n") {
		t.Error(got)
	}
	if got := table.Truncated(3).Markdown(); got != table.Markdown() {
		t.Error(got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	rows := [][]string{{"=1+1", "-1234"}, {"\t@x", "-1+A1"}, {"-2", "1e3"}, {"a,\"b\"\nc\x1b", ""}}
	table := NewTable(rows,
		TextColumn("a", "=a", func(row []string) string { return row[0] }),
		NumberColumn("n", "n", func(row []string) Cell { return TextCell(row[1]) }),
	)
	got, err := csv.NewReader(strings.NewReader(csvOf(t, table))).ReadAll()
	want := []string{"'=a", "n", "'=1+1", "-1234", "'\t@x", "'-1+A1", "'-2", "1e3", "a,\"b\"\nc\\x1b", ""}
	if err != nil || !slices.Equal(slices.Concat(got...), want) {
		t.Fatalf("got %q, want %q: %v", got, want, err)
	}
}

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	const name = "a\u009b2J\u202eb\x7f\u2066\n<é>"
	var out strings.Builder
	if err := WriteJSON(&out, []string{name}); err != nil {
		t.Fatal(err)
	}
	if want := "[\n  " + `"a\u009b2J\u202eb\u007f\u2066\n<é>"` + "\n]\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	var decoded []string
	if err := json.Unmarshal([]byte(out.String()), &decoded); err != nil || decoded[0] != name {
		t.Errorf("it decodes to %q: %v", decoded, err)
	}
}

func TestNumbersAndWords(t *testing.T) {
	for _, c := range [][2]string{
		{ShortCount(999), "999"},
		{ShortCount(1000), "1.00K"},
		{ShortCount(99_950), "100K"},
		{ShortCount(999_500), "1.00M"},
		{ShortCount(3_455_319), "3.46M"},
		{Dollars(0), "$0.00"},
		{Dollars(0.004), "<$0.01"},
		{Dollars(1999.999), "$2,000.00"},
		{Duration(59_499 * time.Millisecond), "59s"},
		{Duration(59_500 * time.Millisecond), "1m"},
		{Duration(61 * time.Minute), "1h 01m"},
		{Percent(0.2), "<1%"},
		{Percent(99.7), ">99%"},
		{JoinWords(strings.Fields("a b c"), "or"), "a, b or c"},
		{JoinWords(strings.Fields("a b c d e f g"), "and"), "a, b, c, d, e and 2 more"},
		{ResumeCommand("-x y", []string{"pi", "a\x1bb"}), `cd './-x y' && pi $'a\033b'`},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
