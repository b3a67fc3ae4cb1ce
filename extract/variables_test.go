package extract

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A variable that is read but not listed would be missing from scheduled runs.
func TestEveryVariableThatIsReadIsListed(t *testing.T) {
	read, found := regexp.MustCompile(`(?:\.Var\(|\.Dirs\(|\.Env\[|Variable(?:\{\s*Name)?: )"([A-Z_]+)"`), 0
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		code, err := os.ReadFile(path)
		for _, match := range read.FindAllStringSubmatch(string(code), -1) {
			found++
			if !slices.Contains(slices.Concat(pathVariables, nameVariables, []string{"HOME", "PATH"}), match[1]) {
				t.Errorf("%s reads %s, which variables.go does not list", path, match[1])
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d variables: %v", found, err)
	}
}
