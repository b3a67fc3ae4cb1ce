package site

import (
	"bytes"
	"cmp"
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
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(goldmark.WithExtensions(tables))
})

// WithHTMLCopies returns files that also write an HTML copy beside each Markdown file. A copy needs no
// other file, and one in the store's folder links to the overview.
func WithHTMLCopies(files output.Files) output.Files {
	cache := &htmlCache{byMarkdown: map[string]markup{}}
	return func(path string, content encode.Content) error {
		stem, isMarkdown := strings.CutSuffix(path, ".md")
		if !isMarkdown {
			return files(path, content)
		}
		var markdown bytes.Buffer
		if err := content(&markdown); err != nil {
			return err
		}
		if err := files(path, encode.Text(markdown.Bytes())); err != nil {
			return err
		}
		return files(stem+".html", func(w io.Writer) error {
			body, err := cache.convert(markdown.Bytes())
			if err != nil {
				return err
			}
			title := cmp.Or(markdownTitle(markdown.Bytes()), filepath.Base(stem))
			_, err = w.Write(document(title, wayBack(path), body))
			return err
		})
	}
}

// wayBack returns a link to the overview from a file in the store's folder, and nothing from elsewhere.
func wayBack(path string) markup {
	overview, err := filepath.Rel(filepath.Dir(path), filepath.Join("reports", "index.html"))
	if err != nil {
		return ""
	}
	return format(`<nav class="back"><a href="{}">← Overview</a></nav>`, filepath.ToSlash(overview))
}

func document(title string, navigation, body markup) []byte {
	var w writer
	w.add(opening, title)
	w.add(`<style>{}</style></head><body><main class="document">`, joinAssets("base.css"))
	w.add("{}{}</main></body></html>\n", navigation, body)
	return w.text
}

// htmlCache converts each text once, since some outputs write theirs under several names.
type htmlCache struct {
	mutex      sync.Mutex
	byMarkdown map[string]markup
}

func (c *htmlCache) convert(markdown []byte) (markup, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if converted, isKnown := c.byMarkdown[string(markdown)]; isKnown {
		return converted, nil
	}
	var body bytes.Buffer
	if err := converter().Convert(truncateTables(markdown), &body); err != nil {
		return "", err
	}
	converted := foldCharts(body.String())
	c.byMarkdown[string(markdown)] = converted
	return converted, nil
}

func markdownTitle(markdown []byte) string {
	firstLine, _, _ := bytes.Cut(markdown, []byte("\n"))
	title, isHeading := bytes.CutPrefix(firstLine, []byte("# "))
	if !isHeading {
		return ""
	}
	return string(title)
}

// foldCharts folds Mermaid source away, since drawing it would need a script from a network.
func foldCharts(body string) markup {
	const (
		start = `<pre><code class="language-mermaid">`
		end   = `</code></pre>`
		fold  = `<details><summary>A chart, which GitHub draws from the Markdown file</summary>`
	)
	parts := strings.Split(body, start)
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.Replace(parts[i], end, end+`</details>`, 1)
	}
	return markup(strings.Join(parts, fold+start))
}

// maxCopyRows bounds the tables of an HTML copy. Some list every file, and would cost more than all the pages.
const maxCopyRows = 250

func truncateTables(markdown []byte) []byte {
	const maxLines = maxCopyRows + 2 // A table begins with its titles and a rule.
	var kept []byte
	tableLines := 0
	endTable := func() {
		if omitted := tableLines - maxLines; omitted > 0 {
			kept = fmt.Appendf(kept, "\nThe Markdown file has %s.\n", render.Plural(omitted, "more row"))
		}
		tableLines = 0
	}
	for line := range bytes.Lines(markdown) {
		if line[0] == '|' {
			tableLines++
		} else {
			endTable()
		}
		if tableLines <= maxLines {
			kept = append(kept, line...)
		}
	}
	endTable()
	return kept
}
