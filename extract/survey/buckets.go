package survey

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var separators = strings.NewReplacer("/", "-", `\`, "-", ":", "-")

// BucketOf is the name of the folder in which Pi keeps the sessions of a cwd. Several cwds can
// share one, so a name is never decoded.
func BucketOf(cwd string) string {
	if strings.HasPrefix(cwd, "/") || strings.HasPrefix(cwd, `\`) {
		cwd = cwd[1:]
	}
	return "--" + separators.Replace(cwd) + "--"
}

// IsBucket reports whether a folder's name is that of a bucket.
func IsBucket(name string) bool {
	return len(name) >= 4 && strings.HasPrefix(name, "--") && strings.HasSuffix(name, "--")
}

// Checkouts lists the work trees at most four levels below a folder, in path order.
func Checkouts(dir string) []string { return checkouts(dir, 4) }

func checkouts(dir string, depth int) (found []string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed offers no candidates.
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == ".git" || entry.Name() == ".jj" }) {
		return []string{dir}
	}
	for _, entry := range entries {
		if depth > 0 && entry.IsDir() && entry.Name() != "node_modules" {
			found = append(found, checkouts(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return found
}
