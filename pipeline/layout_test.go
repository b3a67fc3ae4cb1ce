package pipeline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"astore/extract"
)

// layout lists the stages in order, and each stage's packages in order. A package may import only what
// comes before it. "." is the stage's own folder. The packages that share a pattern may import each other.
var layout = []struct{ stage, packages string }{
	{stage: "extract", packages: `
		record internal/birthtime internal/jsonl internal/jscan internal/source internal/sqlitefile internal/agentfile
		internal/gitrepo internal/* . survey statusinput`},
	{stage: "transform", packages: `
		internal/sliceutil internal/unionfind folderpath internal/tombstone pricing ledger totals budget insight worktime limits
		sessions repoidentity projects candidates clusters ownership redundancy threads forensic accounts agentlog agents
		forget partial inventory . factstest`},
	{stage: "load", packages: `
		internal/* encode storedir backup prices prices/generate output schema store query parquet residue compat`},
	{stage: "reports", packages: `
		render mermaid lookup resume rates answers roster migrations quality identities status backups doctor forgotten outgoing sqlresult
		digest timesheet quota statusline lineage graph redact dataset site`},
	{stage: "fixtures", packages: `. providers cmd/*`},
	{stage: "pipeline", packages: `config schedule . cli cmd/astore e2e`},
}

// rank returns a package's place in the layout, or -1. The first entry that matches counts.
func rank(dir string) int {
	place := 0
	for _, s := range layout {
		for _, pattern := range strings.Fields(s.packages) {
			if matches, _ := path.Match(path.Join(s.stage, pattern), dir); matches {
				return place
			}
			place++
		}
	}
	return -1
}

// eachSourceFile visits the project's Go files, tests aside.
func eachSourceFile(t *testing.T, visit func(name string, file *ast.File)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name == "bin" || name == ".git") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.SkipObjectResolution)
		if err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	eachSourceFile(t, func(name string, file *ast.File) {
		own := rank(path.Dir(name))
		if own < 0 {
			t.Errorf("%s has no place in the layout; add it after the packages that it imports", path.Dir(name))
			return
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			dir, isOurs := strings.CutPrefix(imported, "astore/")
			isFixtureForTests := strings.HasSuffix(file.Name.Name, "test") && strings.HasPrefix(dir, "fixtures")
			if isOurs && rank(dir) > own && !isFixtureForTests {
				t.Errorf("%s imports %s, which comes after it", name, dir)
			}
			readsFiles := imported == "os" || imported == "io/fs" || isOurs && strings.HasPrefix(dir, "extract") && dir != "extract/record"
			if readsFiles && strings.HasPrefix(name, "transform/") {
				t.Errorf("%s imports %s, but transform touches no file", name, imported)
			}
		}
	})
}

// clientDetails are what a literal must not have, beside a provider's name: the dashes around one of
// Pi's buckets, a command's flag, and the folders and suffix of clients' files.
var clientDetails = regexp.MustCompile(`^--|session-(archive|move|graph)|(^|/)sessions/|^\.jsonl$|(^|/)\.omp\b`)

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// namesProvider reports whether a name, or a literal that is not a sentence, has a provider's name as a word.
func namesProvider(text string, names []string) bool {
	words := "-" + strings.ToLower(strings.Join(word.FindAllString(text, -1), "-")) + "-"
	return !strings.Contains(text, " ") && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(words, "-"+name+"-") })
}

func TestTransformNamesNoProvider(t *testing.T) {
	names := extract.Providers()
	// These are also plain English, and so fair names for a variable.
	distinctive := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "late" || name == "factory" })
	eachSourceFile(t, func(name string, file *ast.File) {
		// Prices are by model, and a model may share its name with a client. factstest invents files.
		if !strings.HasPrefix(name, "transform/") || file.Name.Name == "pricing" || file.Name.Name == "factstest" {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Ident:
				if namesProvider(node.Name, distinctive) {
					t.Errorf("%s has the name %s", name, node.Name)
				}
			case *ast.BasicLit:
				if text, err := strconv.Unquote(node.Value); err == nil && (namesProvider(text, names) || clientDetails.MatchString(text)) {
					t.Errorf("%s has the text %s, which only extract or the command line should know", name, node.Value)
				}
			}
			return true
		})
	})
}
