package pipeline

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"astore/extract"
)

// eachSourceFile visits the project's Go files, tests aside, with the top folder of each.
func eachSourceFile(t *testing.T, visit func(stage, name string, text []byte)) {
	t.Helper()
	project := os.DirFS("..")
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "bin" || name == ".git" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(project, name)
		visit(name[:strings.IndexByte(name, '/')], name, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	stages := []string{"extract", "transform", "load", "reports", "pipeline"}
	eachSourceFile(t, func(stage, name string, text []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			path := strings.Trim(spec.Path.Value, `"`)
			inner, isOurs := strings.CutPrefix(path, "astore/")
			target, _, _ := strings.Cut(inner, "/")
			pointsRight := slices.Index(stages, target) > slices.Index(stages, stage)
			if isOurs && (pointsRight || target == "fixtures" && stage != "fixtures" && stage != "pipeline") {
				t.Errorf("%s imports %s", name, path)
			}
			if stage == "transform" && (path == "os" || path == "io/fs" || isOurs && target == "extract" && inner != "extract/record") {
				t.Errorf("%s imports %s, but transform touches no file", name, path)
			}
		}
	})
}

func TestTransformNamesNoProvider(t *testing.T) {
	eachSourceFile(t, func(stage, name string, text []byte) {
		for _, provider := range extract.Providers() {
			if stage == "transform" && strings.Contains(string(text), `"`+provider+`"`) {
				t.Errorf("%s names %s", name, provider)
			}
		}
	})
}
