package record

import (
	"regexp"
	"strings"
)

// The parts of a remote that are admitted.
const (
	hostPattern = `(?:[\pL\pN_.-]+|\[[0-9A-Fa-f:.]+\])`
	pathPattern = `[\pL\pM\pN_.~+%/(),-]*`
)

var (
	schemeForm = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*$`)
	urlForm    = regexp.MustCompile(`^` + hostPattern + `(?::[0-9]{1,5}|:)?/` + pathPattern + `$`)
	scpForm    = regexp.MustCompile(`^` + hostPattern + `:` + pathPattern + `$`)
	hostForm   = regexp.MustCompile(`^` + hostPattern + `$`)
	// relativeForm is a relative folder, or a host and path without a scheme.
	relativeForm = regexp.MustCompile(`^` + pathPattern + `$`)
	folderStart  = regexp.MustCompile(`^(?:[/\\~]|\.\.?[/\\]|[A-Za-z]:[/\\])`)
	helperStart  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*::`)
	queryStart   = regexp.MustCompile(`[?;][\w.%-]+=`)
)

// CleanRemote returns only the scheme, host and repository path of a git remote, or "" if it has
// none of the forms that git knows. A secret can stand in the user, the password, the query, or the
// command of a remote helper.
func CleanRemote(remote string) string {
	remote = Clean(strings.TrimSpace(remote), MaxPath)
	if helper := helperStart.FindString(remote); helper != "" {
		// The address of a helper is any text, such as a command line. Only a URL is understood.
		remote = remote[len(helper):]
		if helper == "ext::" || !strings.Contains(remote, "://") {
			return ""
		}
	}
	scheme, rest, isURL := strings.Cut(remote, "://")
	switch {
	case isURL && !schemeForm.MatchString(scheme):
		return ""
	case isURL && strings.EqualFold(scheme, "file") && folderStart.MatchString(rest):
		return scheme + "://" + cutAtAny(rest, "?")
	case isURL:
		address := bareAddress(rest)
		// Without a path, what looks like a host can be the rest of a password or query.
		if urlForm.MatchString(address) || hostForm.MatchString(rest) {
			return scheme + "://" + address
		}
		return ""
	case folderStart.MatchString(remote):
		return cutAtAny(remote, "?")
	}
	address := bareAddress(remote)
	switch {
	case scpForm.MatchString(address) && strings.HasPrefix(remote, "git@"):
		return "git@" + address // Any other user may be a token.
	case scpForm.MatchString(address) || relativeForm.MatchString(address):
		return address
	}
	return ""
}

// bareAddress removes the user, password, query and fragment. A password may hold any character, so
// it ends at the last @ ahead of the query.
func bareAddress(address string) string {
	if query := queryStart.FindStringIndex(address); query != nil {
		address = address[:query[0]]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	return cutAtAny(address, "?#;")
}

func cutAtAny(text, characters string) string {
	if end := strings.IndexAny(text, characters); end >= 0 {
		return text[:end]
	}
	return text
}
