package transform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"astore/extract/record"
)

// ProjectKind says what a project's name rests on.
type ProjectKind string

// The kinds of project.
const (
	RepositoryProject ProjectKind = "repository"
	FolderProject     ProjectKind = "folder"
)

// Project is what time and tokens are credited to.
type Project struct {
	// Key is a stable name, or a folder's path.
	Key     string      `db:"key"`
	Name    string      `db:"name"`
	Kind    ProjectKind `db:"kind"`
	Folders []string    `db:"folders"`
}

type hostFolder struct{ host, folder string }

// projects finds the project of a folder.
type projects struct {
	// repositories has the project of each folder that is known to lie in one.
	repositories map[hostFolder]string
	known        map[string]*Project
}

func newProjects(d *derivation, folders *folders) *projects {
	p := &projects{repositories: map[hostFolder]string{}, known: map[string]*Project{}}
	add := func(host, folder, remote, root string) {
		key, name := RepositoryName(remote, root)
		p.repositories[hostFolder{host, folders.spelling(folder)}] = key
		p.known[key] = &Project{Key: key, Name: name, Kind: RepositoryProject}
	}
	// What git shows now overrides what a client recorded, and a later session an earlier one.
	for _, n := range d.nodes {
		for _, h := range n.holders {
			if h.Remote != "" && h.Cwd != "" {
				add(h.Host, h.Cwd, h.Remote, "")
			}
		}
	}
	for _, checkout := range d.facts.Checkouts {
		add(d.hostName(checkout.Host), checkout.Folder, checkout.Remote, checkout.Root)
	}
	return p
}

// RepositoryName gives a repository's stable name and its short one. All ways of writing one
// remote give the same names; without a remote they come from the root folder.
func RepositoryName(remote, root string) (key, name string) {
	address := remote
	if _, rest, isURL := strings.Cut(remote, "://"); isURL {
		address = rest
	} else if host, path, found := strings.Cut(remote, ":"); found && len(host) > 1 && !strings.Contains(host, "/") {
		address = host + "/" + strings.TrimPrefix(path, "/")
	}
	host, path, _ := strings.Cut(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), "/")
	host, _, _ = strings.Cut(strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]), ":")
	switch {
	case remote == "":
		return "path:" + root, baseName(root)
	case host == "":
		return "path:/" + path, baseName(path)
	case host == "github.com" || host == "ssh.github.com" || host == "www.github.com":
		return "github:" + strings.ToLower(path), strings.ToLower(baseName(path))
	}
	return "git:" + host + "/" + path, baseName(path)
}

func baseName(path string) string {
	trimmed := strings.TrimRight(path, `/\`)
	return cmp.Or(trimmed[strings.LastIndexAny(trimmed, `/\`)+1:], path)
}

// at gives a folder's project at a time, and the times for which that holds.
func (p *projects) at(host, folder string, _ record.Time) (string, window) {
	return cmp.Or(p.repositories[hostFolder{host, folder}], folder), always
}

// list describes the projects of the places, by key.
func (p *projects) list(places []Place) []Project {
	folders := map[string]map[string]bool{}
	for _, place := range places {
		if folders[place.Project] == nil {
			folders[place.Project] = map[string]bool{}
		}
		folders[place.Project][place.Folder] = true
	}
	delete(folders, "")
	list := make([]Project, 0, len(folders))
	for _, key := range slices.Sorted(maps.Keys(folders)) {
		project := Project{Key: key, Name: baseName(key), Kind: FolderProject}
		if known := p.known[key]; known != nil {
			project = *known
		}
		project.Folders = slices.Sorted(maps.Keys(folders[key]))
		list = append(list, project)
	}
	return list
}
