package rowjson

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"astore/extract/record"
)

type inner struct {
	Ratio float64 `json:"ratio"`
	Count int32   `json:"count,omitempty"`
}

type row struct {
	ID string `json:"id"`
	inner
	Name     string      `json:"name"`
	At       record.Time `json:"at"`
	Size     *int64      `json:"size"`
	Tags     []string    `json:"tags"`
	Notes    []string    `json:"notes,omitempty"`
	Metadata any         `json:"metadata"`
}

func TestStyles(t *testing.T) {
	full := row{"a", inner{0.5, 2}, "é\n\"", 1500, new(int64(0)), []string{"x", "y"}, []string{"n"}, Raw(`{"k":[1]}`)}
	for _, c := range []struct {
		style Style
		value any
		want  string
	}{
		{Style{OneLine: true}, row{ID: "a"}, `{"id":"a","ratio":0,"name":null,"at":null,"size":null,"tags":[],"metadata":{}}`},
		{Style{OneLine: true, OmitAbsent: true}, &row{ID: "a"}, `{"id":"a","ratio":0,"tags":[]}`},
		{Style{OneLine: true}, []*row{&full, nil}, `[{"id":"a","ratio":0.5,"count":2,"name":"é\n\"","at":"1970-01-01T00:00:01.500Z",` +
			`"size":0,"tags":["x","y"],"notes":["n"],"metadata":{"k":[1]}},null]`},
		{Style{OneLine: true}, Lazy(func() any { return []int{1, -2} }), `[1,-2]`},
	} {
		if got, err := c.style.Text(c.value); got != c.want || err != nil {
			t.Errorf("got %s, %v\nwant %s", got, err, c.want)
		}
		var want bytes.Buffer
		c.style.OneLine = false
		got, err := c.style.Text(c.value)
		if err := errors.Join(err, stdjson.Indent(&want, []byte(c.want), "", "  ")); err != nil || got != want.String() {
			t.Errorf("got %s, %v\nwant %s", got, err, &want)
		}
	}
	if _, err := (Style{}).Text(map[string]int{}); err == nil {
		t.Error("a map was not refused")
	}
}

type pieces struct{ count, longest int }

func (p *pieces) Write(data []byte) (int, error) {
	p.count, p.longest = p.count+1, max(p.longest, len(data))
	return len(data), nil
}

func TestWriteStreams(t *testing.T) {
	var written pieces
	if err := (Style{}).Write(&written, make([]row, 20_000)); err != nil || written.count < 10 || written.longest > 2*flushAt {
		t.Errorf("%+v, %v", written, err)
	}
}

func FuzzString(f *testing.F) {
	for b := range 256 {
		f.Add(strings.Repeat("p", b%19) + string([]byte{byte(b)}) + strings.Repeat("q", b%5))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got string
		encoded := appendString([]byte("["), text)[1:]
		if err := stdjson.Unmarshal(encoded, &got); err != nil || got != string([]rune(text)) {
			t.Errorf("%q became %s: %v", text, encoded, err)
		}
	})
}

// BenchmarkEncode compares this encoder with the library's, which is spared the nulls for strings.
func BenchmarkEncode(b *testing.B) {
	rows := make([]row, 10_000)
	for i := range rows {
		rows[i] = row{"session_0123456789abcdef", inner{1.5, 7}, strings.Repeat("/folder", 12), 1.7e12, nil, []string{"pi"}, nil, &inner{1, 1}}
	}
	b.Run("rowjson", func(b *testing.B) {
		for b.Loop() {
			_ = Style{}.Write(io.Discard, rows)
		}
	})
	b.Run("goccy", func(b *testing.B) {
		encoder := json.NewEncoder(io.Discard)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		for b.Loop() {
			_ = encoder.Encode(rows)
		}
	})
}
