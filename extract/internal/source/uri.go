package source

import (
	"net/url"
	"regexp"
	"strings"
)

var slashAndDrive = regexp.MustCompile(`^/[A-Za-z]:`)

// FolderOfURI returns the path that an editor's URI names, or nil if it names none.
func FolderOfURI(uri []byte) []byte {
	// The host is cut off first, since url.Parse refuses the escapes that VS Code writes there.
	scheme, rest, _ := strings.Cut(string(uri), "://")
	host, escaped, hasPath := strings.Cut(rest, "/")
	path, err := url.PathUnescape("/" + escaped)
	switch {
	case err != nil || !hasPath || scheme != "file" && scheme != "vscode-remote":
		return nil
	case slashAndDrive.MatchString(path):
		return []byte(path[1:])
	case scheme == "file" && host != "" && host != "localhost":
		return []byte("//" + host + path)
	}
	return []byte(path)
}
