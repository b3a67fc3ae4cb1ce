package load

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"astore/load/internal/duck"
)

//go:embed schema
var schemaFiles embed.FS

// steps is a folder per schema step, named 001, 002 and so on. A step is its .sql files in name
// order. A released step is never edited.
var steps fs.FS = mustSub(schemaFiles, "schema")

func mustSub(files fs.FS, dir string) fs.FS {
	sub, err := fs.Sub(files, dir)
	if err != nil {
		panic(err)
	}
	return sub
}

// SchemaVersion is the version of the stores that this program writes.
func SchemaVersion() int32 {
	entries, _ := fs.ReadDir(steps, ".") // An embedded folder can always be read.
	return int32(len(entries))
}

// migrate applies the steps after from. It gives the statements that add the last step's comments,
// which nothing depends on, for the caller to run when it suits.
func migrate(conn *duck.Conn, from int32) (comments string, err error) {
	for step := from + 1; step <= SchemaVersion(); step++ {
		files, err := fs.Glob(steps, fmt.Sprintf("%03d/*.sql", step))
		if err != nil {
			return "", err
		}
		script := "BEGIN;\n" + comments
		comments = ""
		for _, file := range files {
			text, err := fs.ReadFile(steps, file)
			if err != nil {
				return "", err
			}
			script, comments = script+string(text), comments+commentStatements(string(text))
		}
		if err := conn.Exec(script + "COMMIT;"); err != nil {
			return "", fmt.Errorf("schema step %d: %w", step, err)
		}
	}
	return comments, nil
}

var createPattern = regexp.MustCompile(`^CREATE (?:OR REPLACE )?(TABLE|VIEW) ([\w.]+)`)

var addColumnPattern = regexp.MustCompile(`^ALTER TABLE ([\w.]+) ADD COLUMN (\w+)`)

// commentStatements turns a script's comments into the store's own: the lines above a CREATE
// describe that table or view, and a comment that ends a line describes that line's column.
func commentStatements(script string) string {
	var statements strings.Builder
	var kind, name string
	var above []string
	for line := range strings.Lines(script) {
		code, comment, hasComment := strings.Cut(line, "-- ")
		code, comment = strings.TrimRight(code, ", \r\n"), strings.TrimSpace(comment)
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
		case hasComment:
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
