package threads

import (
	"cmp"
	"path"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/unionfind"
	"astore/transform/ledger"
	"astore/transform/sessions"
)

// group is the sessions of one thread, in order of precedence.
type group struct {
	id      string
	members []*sessions.Node
}

// groupSessions joins the sessions that a link joins, that share the client's id, or that name the
// same ancestor, even one that was never read. The groups are in the order of their first members.
func groupSessions(graph *sessions.Graph) []group {
	type scopedName struct{ provider, name string }
	related := unionfind.Sets[*sessions.Node]{}
	firstWithName := make(map[scopedName]*sessions.Node, len(graph.Nodes))
	for _, n := range graph.Nodes {
		for _, name := range append(clientIDs(n), n.Identity) {
			key := scopedName{provider: n.Provider, name: name}
			if first := firstWithName[key]; first != nil {
				related.Union(first, n)
			} else if name != "" {
				firstWithName[key] = n
			}
		}
	}
	for _, link := range graph.Links {
		related.Union(link.From, link.To)
	}

	var groups []group
	indexOf := make(map[*sessions.Node]int, len(graph.Nodes))
	for _, n := range graph.Nodes {
		root := related.Find(n)
		if _, isKnown := indexOf[root]; !isKnown {
			indexOf[root] = len(groups)
			groups = append(groups, group{})
		}
		g := &groups[indexOf[root]]
		g.members = append(g.members, n)
	}
	for i := range groups {
		groups[i].id = threadID(groups[i].members)
	}
	return groups
}

// clientIDs returns the ids of a session's oldest ancestor, of its parent and of itself. Any may be empty.
func clientIDs(n *sessions.Node) []string {
	parent := n.Lineage.Parent
	if parent == "" && n.Lineage.ParentRef != "" && len(n.Parents) == 0 {
		parent = parentIDFromFileName(n)
	}
	return []string{n.Lineage.Ancestor, parent, n.ProviderSessionID}
}

// parentIDFromFileName reads the client's id out of the name of a parent's file that was never read.
// It looks where the session's own file has its id. Failing that, it returns the whole name.
func parentIDFromFileName(n *sessions.Node) string {
	name := path.Base(n.Lineage.ParentRef)
	start := strings.Index(path.Base(n.Observations[0].Ref), n.ProviderSessionID)
	end := start + len(n.ProviderSessionID)
	if start >= 0 && end < len(name) && (name[end] == '.' || name[end] == '_') {
		return name[start:end]
	}
	return name
}

// threadID is a hash of the id of the root, or of the ancestor that the root names. So it stays the
// same when the thread gains members.
func threadID(members []*sessions.Node) string {
	for _, n := range members {
		if oldest := cmp.Or(clientIDs(n)...); oldest != "" {
			return record.PublicID("thread", n.Provider, oldest)
		}
	}
	return record.PublicID("thread", members[0].Provider, members[0].Identity)
}

// label returns the first title, else the first folder, else the client's id, else a file's name.
func (g group) label(rows []ledger.Session) string {
	var title, folder, id string
	for _, n := range g.members {
		if !n.IsSubagent() {
			title = cmp.Or(title, n.Title)
		}
		folder = cmp.Or(folder, rows[n.No].Folder)
		id = cmp.Or(id, n.ProviderSessionID)
	}
	return cmp.Or(title, folder, id, path.Base(g.members[0].Path))
}
