package jscan

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"astore/extract/record"
	"astore/fixtures"
)

// decode builds a whole value from the scanner's methods, with numbers as their text.
func decode(s *Scanner) any {
	switch s.Peek() {
	case '{':
		object := map[string]any{}
		for key := range s.Fields() {
			object[string(key)] = decode(s)
		}
		return object
	case '[':
		array := []any{}
		for range s.Elements() {
			array = append(array, decode(s))
		}
		return array
	case '"':
		return string(s.Bytes())
	case 't', 'f':
		return s.Bool()
	case 'n':
		s.Skip()
		return nil
	}
	return json.Number(s.Value())
}

// tameStrings replaces what the scanner does not check, the inside of each string, by letters.
func tameStrings(data []byte) []byte {
	tamed, inString := bytes.Clone(data), false
	for i := 0; i < len(tamed); i++ {
		switch {
		case tamed[i] == '"':
			inString = !inString
		case inString && tamed[i] == '\\' && i+1 < len(tamed):
			tamed[i], tamed[i+1] = 'x', 'x'
		case inString:
			tamed[i] = 'x'
		}
	}
	return tamed
}

// FuzzAgainstLibraries holds the scanner to the libraries. It accepts what encoding/json does, which
// is stricter than goccy/go-json, and gives the values that goccy/go-json does.
func FuzzAgainstLibraries(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e+3,true,false,null,{"b":"c"}],"":{}}`, ` { "k\u0065y" : "a\"b\\" , "x" : [ ] } `, `"\ud83d\ude00 \ud83d \u00e9\/\n"`,
		`{"a":"cut`, `{"a":1,}`, `[01]`, `{"a" 1}`, `[1 2]`, `nul`, `{"a":1}{"b":2}`, "\"raw\nline\"", `-`, `1.`, "[\x00]", ``, `"\\\"\\"`,
		`"` + strings.Repeat(`0123456789\"abcde\\`, 20) + `"`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var skipping, reading Scanner
		skipping.Reset(data)
		skipping.Skip()
		reading.Reset(data)
		got := decode(&reading)
		err := reading.End()
		if !errors.Is(skipping.End(), err) {
			t.Fatalf("skipping gives %v, and reading %v", skipping.End(), err)
		}
		if isValid := stdjson.Valid(tameStrings(data)); isValid != (err == nil) && !errors.Is(err, ErrTooDeep) {
			t.Fatalf("valid is %v, but the scanner gives %v", isValid, err)
		}
		if err != nil || !stdjson.Valid(data) || !utf8.Valid(data) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if decoder.Decode(&want) != nil {
			return // It refuses a few valid numbers, such as 1e999.
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("values differ (-library +scanner):\n%s", diff)
		}
	})
}

// FuzzClock checks the shortcut for a second time in the same hour against the standard library.
func FuzzClock(f *testing.F) {
	f.Add("2026-03-02T12:00:00.000Z", "2026-03-02T12:59:58.123Z")
	f.Add("2026-03-02T12:10:00.000Z", "2026-03-02T12:60:00.000Z")
	f.Fuzz(func(t *testing.T, first, second string) {
		var used, fresh clock
		used.read([]byte(first))
		if got, want := used.read([]byte(second)), fresh.read([]byte(second)); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestEveryPrefixOfARowIsCutAndNotInvalid(t *testing.T) {
	row := `{"a":[-1.5e3,true,null,{"b\"":"c\\"}],"d":false}`
	for end := range len(row) {
		var s Scanner
		s.Reset([]byte(row[:end]))
		if s.Skip(); !errors.Is(s.End(), ErrCut) {
			t.Errorf("%s gives %v", row[:end], s.End())
		}
	}
}

func TestNestingLimit(t *testing.T) {
	for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: ErrTooDeep, 1 << 20: ErrTooDeep} {
		var s Scanner
		s.Reset([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)))
		if s.Skip(); !errors.Is(s.End(), want) {
			t.Errorf("depth %d gives %v, want %v", depth, s.End(), want)
		}
	}
}

func TestTimesAndCountsOfAnyType(t *testing.T) {
	const noon = record.Time(1772452800000)
	for text, want := range map[string]record.Time{
		`"2026-03-02T12:00:00Z"`: noon, `"2026-03-02T14:00:00.250+02:00"`: noon + 250, `"2026-03-02T07:00:00-0500"`: noon,
		`"2026-03-02 12:00:00"`: noon, `"2026-03-02T12:00:00.000999Z"`: noon, `1772452800`: noon, `1772452800.5`: noon + 500,
		`1772452800000`: noon, `"1772452800000"`: noon, `1772452800000000`: noon, `null`: 0, `"noon"`: 0, `{}`: 0, `-5`: 0,
	} {
		var s Scanner
		s.Reset([]byte(text))
		if got, isOdd := s.Time(), s.Anomalies() == BadTime; got != want || s.End() != nil || isOdd != (want == 0 && text != "null") {
			t.Errorf("time %s gives %d, oddities %d; want %d", text, got, s.Anomalies(), want)
		}
	}
	for text, want := range map[string]int64{`12`: 12, `"12"`: 12, `1.2e1`: 12, `null`: 0, `-1`: 0, `1e30`: 0, `[1]`: 0, `"NaN"`: 0} {
		var s Scanner
		s.Reset([]byte(text))
		if got, isOdd := s.Count(), s.Anomalies() == BadCount; got != want || s.End() != nil || isOdd != (want == 0 && text != "null") {
			t.Errorf("count %s gives %d, oddities %d; want %d", text, got, s.Anomalies(), want)
		}
	}
}

// BenchmarkPickFields takes the same fields from the same rows with the scanner and with the library.
func BenchmarkPickFields(b *testing.B) {
	home := fixtures.NewHome("", 1)
	home.TextScale = 1
	home.Corpus(16<<20, 4)
	var rows [][]byte
	for _, data := range home.Files {
		rows = append(rows, bytes.Split(bytes.TrimSpace(data), []byte("\n"))...)
	}
	run := func(name string, pick func(row []byte)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(home.Bytes)
			for b.Loop() {
				for _, row := range rows {
					pick(row)
				}
			}
		})
	}
	var s Scanner
	run("scanner", func(row []byte) {
		s.Reset(row)
		for key := range s.Fields() {
			switch string(key) {
			case "type", "uuid", "timestamp":
				s.Bytes()
			case "message":
				s.Within("usage", func() { s.Within("output_tokens", func() { s.Count() }) })
			}
		}
	})
	run("goccy", func(row []byte) {
		var fields struct {
			Type, UUID, Timestamp string
			Message               struct {
				Usage struct {
					Output int64 `json:"output_tokens"`
				}
			}
		}
		if err := json.Unmarshal(row, &fields); err != nil {
			b.Fatal(err)
		}
	})
}
