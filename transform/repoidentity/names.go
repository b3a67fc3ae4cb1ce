package repoidentity

import (
	"strings"

	"astore/transform/folderpath"
)

// The prefixes of a repository's stable name.
const (
	gitHubPrefix = "github:"
	gitPrefix    = "git:"
	pathPrefix   = "path:"
)

// RepositoryName returns a repository's stable name and its short one. All ways of writing one
// remote have the same names. Without a remote, they come from the root folder.
func RepositoryName(remote, root string) (key, name string) {
	if remote == "" {
		return pathPrefix + root, folderpath.Base(root)
	}
	host, path := splitRemote(remote)
	switch {
	case host == "":
		return pathPrefix + "/" + path, folderpath.Base(path)
	case isGitHub(host):
		path = strings.ToLower(path)
		return gitHubPrefix + path, folderpath.Base(path)
	}
	return gitPrefix + host + "/" + path, folderpath.Base(path)
}

// splitRemote takes a URL, an address of the form user@host:path, or a path. It returns the host
// without user and port, and the path without .git.
func splitRemote(remote string) (host, path string) {
	address := remote
	if _, rest, isURL := strings.Cut(remote, "://"); isURL {
		address = rest
	} else if before, after, hasColon := strings.Cut(remote, ":"); hasColon {
		// One letter before the colon is a Windows drive.
		if len(before) > 1 && !strings.Contains(before, "/") {
			address = before + "/" + strings.TrimPrefix(after, "/")
		}
	}
	address = strings.TrimRight(address, "/")
	address = strings.TrimSuffix(address, ".git")
	address = strings.TrimRight(address, "/")
	authority, path, _ := strings.Cut(address, "/")
	hostAndPort := authority[strings.LastIndexByte(authority, '@')+1:]
	host, _, _ = strings.Cut(strings.ToLower(hostAndPort), ":")
	return host, path
}

// isGitHub also knows the aliases, such as github.com-work, that people with two accounts give to
// the host in their SSH settings.
func isGitHub(host string) bool {
	return host == "github.com" || host == "ssh.github.com" || host == "www.github.com" ||
		strings.HasPrefix(host, "github.com-")
}

// RemoteKey returns the stable name of a remote's repository, or "" for no remote.
func RemoteKey(remote string) string {
	if remote == "" {
		return ""
	}
	key, _ := RepositoryName(remote, "")
	return key
}

// RemoteOf returns a remote that has a stable name, or "" if the name is not that of a remote.
func RemoteOf(key string) string {
	if path, found := strings.CutPrefix(key, gitHubPrefix); found {
		return "https://github.com/" + path
	}
	if address, found := strings.CutPrefix(key, gitPrefix); found {
		return "https://" + address
	}
	return ""
}

// IsPathName reports whether a stable name is that of a repository without a remote host.
func IsPathName(name string) bool { return strings.HasPrefix(name, pathPrefix) }

func isRepositoryName(name string) bool { return RemoteOf(name) != "" || IsPathName(name) }
