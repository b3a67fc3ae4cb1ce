package site

import (
	"errors"
	"io"

	json "github.com/goccy/go-json"

	"astore/load/encode"
	"astore/reports/render"
)

// viewPage returns a page that a script fills with one of its views.
func (s *site) viewPage(view, title, section string) encode.Content {
	p := s.newPage(title, section)
	if len(s.Ledger.Sessions) == 0 {
		p.heading(title, "")
		s.explainEmptiness(p)
		return s.finish(p)
	}
	p.add(`<div id="view" data-view="{}" data-problems="{}"></div>`, view, len(s.Ledger.Problems))
	p.add(`<noscript><h1>{}</h1><p class="empty">A script in the page draws it. Allow it to run.</p></noscript>`, title)
	if view == "overview" {
		s.presentCards(p)
	}
	p.add(`<script src="{}"></script>`, dataPath)
	return s.finish(p)
}

func (s *site) explainEmptiness(p *page) {
	problems := len(s.Ledger.Problems)
	if problems == 0 {
		p.empty("No session has been read yet. Run astore demo to see these pages filled.")
		return
	}
	p.add(`<p class="empty">No session could be read. <a href="quality.html">See the {}, and what to do.</a></p>`,
		render.Plural(problems, "problem"))
}

// defineInScript returns a script that sets a global variable, since a page on disk may load a script
// but no JSON. The encoder escapes what would end a script element.
func defineInScript(name string, value any) encode.Content {
	return func(w io.Writer) error {
		encoded, err := json.Marshal(value)
		if err != nil {
			return errors.New("the data of the pages cannot be encoded")
		}
		for _, part := range [][]byte{[]byte("window." + name + " = "), encoded, []byte(";\n")} {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	}
}
