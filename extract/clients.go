package extract

import (
	"cmp"
	"slices"

	"astore/extract/internal/source"
	"astore/extract/record"
)

// Client says where a scan looked for one client's sessions, and what it found there.
type Client struct {
	Provider string
	// CheckedVersion is the newest version whose files were checked against its bill, or empty.
	CheckedVersion string
	Places         []Place
}

// Place is a folder or file in which a client keeps sessions.
type Place struct {
	Path   string
	Exists bool
	// Files counts the files with a name that the client's sessions can have.
	Files int
}

// Clients describes each provider's own places, in the order of Providers. Archives belong to no client.
func (s *Scan) Clients() []Client {
	var clients []Client
	for _, provider := range Providers() {
		holdsSessions := func(format *source.Format) bool { return format.Provider == provider && !format.IsSidecar }
		client := Client{Provider: provider}
		for _, format := range keep(formats, holdsSessions) {
			client.CheckedVersion = cmp.Or(client.CheckedVersion, format.CheckedClient)
		}
		files := map[*Root]int{}
		for _, file := range s.found {
			if slices.ContainsFunc(file.formats, holdsSessions) {
				files[file.root]++
			}
		}
		for _, root := range s.Roots {
			if root.Kind == record.Live && slices.ContainsFunc(root.formats, holdsSessions) {
				client.Places = append(client.Places, Place{Path: root.Path, Exists: root.Exists, Files: files[root]})
			}
		}
		clients = append(clients, client)
	}
	return clients
}
