package cli

import (
	"path/filepath"
	"strings"

	"astore/extract"
	"astore/reports/lookup"
	"astore/transform/ledger"
	"astore/transform/projects"
)

// findProjects returns the keys of the projects that a person means by a name or a folder. A folder
// that no session has run in yet means the project of the repository that it now holds.
func findProjects(in *invocation, all []ledger.Project, text string) ([]string, error) {
	keys, err := lookup.FindProjects(all, text, in.path(text))
	if err != nil && isPath(text) {
		if ofRepository := projectsOfRepository(in, all, in.path(text)); len(ofRepository) > 0 {
			return ofRepository, nil
		}
	}
	return keys, err
}

func projectsOfRepository(in *invocation, all []ledger.Project, folder string) []string {
	return projects.OfCheckout(all, extract.WorkTreeOf(in.ctx, in.settings.Scope.Home, folder))
}

// isPath reports whether an argument is written as a path, and so is no name.
func isPath(text string) bool {
	return filepath.IsAbs(text) || strings.HasPrefix(text, ".") || strings.HasPrefix(text, "~")
}
