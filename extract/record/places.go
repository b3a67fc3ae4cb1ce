package record

import (
	"slices"
	"strings"
)

var bucketSeparators = strings.NewReplacer("/", "-", `\`, "-", ":", "-")

// BucketOf returns the name of the folder in which Pi keeps the sessions of a cwd. Several cwds can
// share one name, so a name is never decoded.
func BucketOf(cwd string) string {
	if strings.HasPrefix(cwd, "/") || strings.HasPrefix(cwd, `\`) {
		cwd = cwd[1:]
	}
	return "--" + bucketSeparators.Replace(cwd) + "--"
}

// trashFolders are the trash of macOS and of Linux, and the folder in which the sessions that
// pi-session-move has pruned wait for deletion.
var trashFolders = []string{"/.Trash/", "/.local/share/Trash/", "/session-archive/to-delete/"}

// IsInTrash reports whether a file lies in a folder whose contents are meant to be deleted.
func IsInTrash(path string) bool {
	return slices.ContainsFunc(trashFolders, func(folder string) bool { return strings.Contains(path, folder) })
}
