package survey

import (
	"strings"

	"astore/extract/internal/gitrepo"
)

// IsBucket reports whether a folder's name is that of a bucket.
func IsBucket(name string) bool {
	return len(name) >= 4 && strings.HasPrefix(name, "--") && strings.HasSuffix(name, "--")
}

// Checkouts lists the work trees at most four levels below a folder, in path order.
func Checkouts(dir string) (found []string) {
	// A folder that cannot be listed offers no candidates.
	new(gitrepo.Finder).Walk(dir, func(repository gitrepo.Repository, _ string) { found = append(found, repository.Top) }, func(error) {})
	return found
}
