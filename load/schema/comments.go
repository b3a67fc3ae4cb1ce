package schema

import (
	"fmt"
	"regexp"
	"strings"

	"astore/load/internal/duck"
)

var createPattern = regexp.MustCompile(`^CREATE (?:OR REPLACE )?(TABLE|VIEW) ([\w.]+)`)

var addColumnPattern = regexp.MustCompile(`^ALTER TABLE ([\w.]+) ADD (?:COLUMN )?(?:IF NOT EXISTS )?("?\w+"?)`)

// commentStatements turns a script's comments into the store's own: the lines above a CREATE
// describe that table or view, and a comment that ends an indented line or an ADD COLUMN describes
// that column.
func commentStatements(script string) string {
	var statements strings.Builder
	var kind, name string
	var above []string
	for line := range strings.Lines(script) {
		code, comment, hasComment := strings.Cut(line, "-- ")
		code = strings.TrimRight(code, ", \r\n")
		comment = strings.TrimSpace(comment)
		words := strings.Fields(code)
		switch {
		case len(words) == 0 && hasComment:
			above = append(above, comment)
			continue
		case strings.HasPrefix(code, "CREATE "):
			if found := createPattern.FindStringSubmatch(code); found != nil {
				kind, name = found[1], found[2]
				fmt.Fprintf(&statements, "COMMENT ON %s %s IS %s;\n", kind, name, duck.Quote(strings.Join(above, " ")))
			}
		case strings.HasPrefix(code, "ALTER ") && hasComment:
			if found := addColumnPattern.FindStringSubmatch(code); found != nil {
				fmt.Fprintf(&statements, "COMMENT ON COLUMN %s.%s IS %s;\n", found[1], found[2], duck.Quote(comment))
			}
		case hasComment && strings.HasPrefix(code, " "):
			column := words[0]
			if last := words[len(words)-1]; kind == "VIEW" {
				column = last[strings.LastIndexByte(last, '.')+1:]
			}
			fmt.Fprintf(&statements, "COMMENT ON COLUMN %s.%s IS %s;\n", name, column, duck.Quote(comment))
		}
		above = nil
	}
	return statements.String()
}

var internalComment = regexp.MustCompile(`(?m)^COMMENT ON \w+ internal\..*\n`)

// offeredComments leaves out those of the schema internal, which only the docs need. DuckDB copies a
// table's definition for each comment, so they would be a third of the cost of a new store.
func offeredComments(script string) string {
	return internalComment.ReplaceAllString(commentStatements(script), "")
}

// AllComments returns the statements that comment on everything, the schema internal included.
func (s *Schema) AllComments() string {
	return commentStatements(strings.Join(s.steps, "") + s.derived)
}
