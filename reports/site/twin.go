package site

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
)

// converter leaves out raw HTML, so even Markdown that failed to escape something stays text.
var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
})

// WithHTMLCopies writes an HTML twin beside each Markdown file that goes through it. A twin stands alone.
func WithHTMLCopies(files output.Files) output.Files {
	// Some outputs write the same text under several names.
	var mutex sync.Mutex
	twins := map[string][]byte{}
	return func(path string, content encode.Content) error {
		stem, isMarkdown := strings.CutSuffix(path, ".md")
		if !isMarkdown {
			return files(path, content)
		}
		var source bytes.Buffer
		if err := content(&source); err != nil {
			return err
		}
		if err := files(path, encode.Text(source.Bytes())); err != nil {
			return err
		}
		return files(stem+".html", func(w io.Writer) (err error) {
			mutex.Lock()
			defer mutex.Unlock()
			twin := twins[source.String()]
			if twin == nil {
				if twin, err = renderTwin(filepath.Base(stem), source.Bytes()); err != nil {
					return err
				}
				twins[source.String()] = twin
			}
			_, err = w.Write(twin)
			return err
		})
	}
}

func renderTwin(name string, source []byte) ([]byte, error) {
	if heading, isTitled := bytes.CutPrefix(source, []byte("# ")); isTitled {
		heading, _, _ = bytes.Cut(heading, []byte("\n"))
		name = string(heading)
	}
	var w writer
	w.add(opening, name)
	w.add(`<style>{}</style></head><body><main class="document">`, joinAssets("base.css"))
	var body bytes.Buffer
	err := converter().Convert(shortenTables(source), &body)
	w.add("{}</main></body></html>\n", foldCharts(body.String()))
	return w.text, err
}

// foldCharts folds Mermaid source away, since drawing it would need a script from a network.
func foldCharts(body string) markup {
	const start, end = `<pre><code class="language-mermaid">`, `</code></pre>`
	parts := strings.Split(body, start)
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.Replace(parts[i], end, end+`</details>`, 1)
	}
	return markup(strings.Join(parts, `<details><summary>A chart, which GitHub draws from the Markdown file</summary>`+start))
}

// maxTwinRows bounds a twin's tables. Some list every file, and would cost more than all the pages.
const maxTwinRows = 250

func shortenTables(source []byte) (short []byte) {
	rows := 0
	endTable := func() {
		if left := rows - 2 - maxTwinRows; left > 0 {
			short = fmt.Appendf(short, "\nThe Markdown file has %s.\n", render.Plural(left, "more row"))
		}
		rows = 0
	}
	for line := range bytes.Lines(source) {
		if line[0] == '|' {
			rows++
		} else {
			endTable()
		}
		if rows-2 <= maxTwinRows {
			short = append(short, line...)
		}
	}
	endTable()
	return short
}
