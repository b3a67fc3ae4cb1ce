package repoidentity

import (
	"strings"

	"astore/transform/folderpath"
)

// RepositoryName gives a repository's stable name and its short one. All ways of writing one
// remote give the same names; without a remote they come from the root folder.
func RepositoryName(remote, root string) (key, name string) {
	address := remote
	if _, rest, isURL := strings.Cut(remote, "://"); isURL {
		address = rest
	} else if host, path, found := strings.Cut(remote, ":"); found && len(host) > 1 && !strings.Contains(host, "/") {
		address = host + "/" + strings.TrimPrefix(path, "/")
	}
	host, path, _ := strings.Cut(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), "/"), "/")
	host, _, _ = strings.Cut(strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]), ":")
	switch {
	case remote == "":
		return "path:" + root, folderpath.Base(root)
	case host == "":
		return "path:/" + path, folderpath.Base(path)
	// People with two accounts give the host an alias, such as github.com-work, in their SSH settings.
	case host == "github.com" || host == "ssh.github.com" || host == "www.github.com" || strings.HasPrefix(host, "github.com-"):
		return "github:" + strings.ToLower(path), strings.ToLower(folderpath.Base(path))
	}
	return "git:" + host + "/" + path, folderpath.Base(path)
}

// RemoteKey is the same for all ways of writing a remote, and empty for none.
func RemoteKey(remote string) string {
	if remote == "" {
		return ""
	}
	key, _ := RepositoryName(remote, "")
	return key
}

// RemoteOf gives a remote that has a key, or "" if the key is not a remote's.
func RemoteOf(key string) string {
	if path, found := strings.CutPrefix(key, "github:"); found {
		return "https://github.com/" + path
	}
	if address, found := strings.CutPrefix(key, "git:"); found {
		return "https://" + address
	}
	return ""
}

func isRepositoryName(name string) bool {
	return strings.HasPrefix(name, "github:") || strings.HasPrefix(name, "git:") || strings.HasPrefix(name, "path:")
}
