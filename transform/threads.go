package transform

import (
	"cmp"
	"path"
	"strings"

	"astore/extract/record"
	"astore/transform/ledger"
)

func (d *derivation) deriveThreads(events layout) {
	members := d.groupThreads()
	d.relateEdges()
	tips := d.newTips(events)
	d.markFromSidecar()
	d.markRestored()
	d.markMoves(tips)
	d.listLabels()
	names := d.threadNames()
	tips.settle()
	d.ledger.Threads = make([]ledger.Thread, len(members))
	for i, group := range members {
		thread := &d.ledger.Threads[i]
		thread.ID, thread.Members = d.ledger.Sessions[group[0].no].Thread, int32(len(group))
		thread.Label, thread.Name = d.threadLabel(group), names[thread.ID]
		tips.choose(thread, group)
	}
	d.guessNeighbours()
}

// kinship joins sessions into groups, each led by its first in order of precedence.
type kinship []ledger.SessionNo

func (k kinship) leader(no ledger.SessionNo) ledger.SessionNo {
	for k[no] != no {
		k[no] = k[k[no]]
		no = k[no]
	}
	return no
}

func (k kinship) join(a, b ledger.SessionNo) {
	a, b = k.leader(a), k.leader(b)
	k[max(a, b)] = min(a, b)
}

// groupThreads joins the sessions that an edge links, that share the client's id, or that name the
// same ancestor, even one that was never read. It gives each session its thread.
func (d *derivation) groupThreads() (groups [][]*node) {
	kin, bearers := make(kinship, len(d.nodes)), make(map[scoped]ledger.SessionNo, len(d.nodes))
	for _, n := range d.nodes {
		kin[n.no] = n.no
		for _, name := range d.kinNames(n) {
			if other, known := bearers[scoped{n.provider, name}]; known {
				kin.join(n.no, other)
			} else if name != "" {
				bearers[scoped{n.provider, name}] = n.no
			}
		}
	}
	for _, link := range d.links {
		kin.join(link.source.no, link.target.no)
	}
	places := make([]int, len(d.nodes))
	for _, n := range d.nodes {
		leader := kin.leader(n.no)
		if leader == n.no {
			places[leader], groups = len(groups), append(groups, nil)
		}
		groups[places[leader]] = append(groups[places[leader]], n)
	}
	for _, group := range groups {
		id := d.threadID(group)
		for _, n := range group {
			d.ledger.Sessions[n.no].Thread = id
		}
	}
	return groups
}

// kinNames are the names by which a session is related to others, the oldest ancestor's first.
func (d *derivation) kinNames(n *node) [4]string {
	id := d.ledger.Sessions[n.no].ProviderSessionID
	parent := n.lineage.Parent
	if parent == "" && n.lineage.ParentRef != "" && len(n.parents) == 0 {
		parent = idInFileName(n, id, n.lineage.ParentRef)
	}
	return [...]string{n.lineage.Ancestor, parent, id, n.identity}
}

// idInFileName reads the client's id out of the name of a file that was never read, at the place
// where the session's own file has its id. Failing that, the whole name stands for the file.
func idInFileName(n *node, id, ref string) string {
	name := path.Base(ref)
	if at := strings.Index(path.Base(n.holders[0].Ref), id); at >= 0 && len(name) > at+len(id) && strings.ContainsRune("._", rune(name[at+len(id)])) {
		return name[at : at+len(id)]
	}
	return name
}

// threadID names a thread after its root, or after the ancestor that the root names.
func (d *derivation) threadID(group []*node) string {
	for _, n := range group {
		if names := d.kinNames(n); cmp.Or(names[:3]...) != "" {
			return record.PublicID("thread", n.provider, cmp.Or(names[:3]...))
		}
	}
	return record.PublicID("thread", group[0].provider, group[0].identity)
}

func (d *derivation) threadLabel(group []*node) string {
	var title, folder, id string
	for _, n := range group {
		session := &d.ledger.Sessions[n.no]
		if !session.IsSubagent {
			title = cmp.Or(title, session.Title)
		}
		folder, id = cmp.Or(folder, session.Folder), cmp.Or(id, session.ProviderSessionID)
	}
	return cmp.Or(title, folder, id, path.Base(d.ledger.Sessions[group[0].no].Path))
}

// relateEdges says what each edge means for its thread.
func (d *derivation) relateEdges() {
	classes := map[int32]string{}
	isManifestEdge := map[int32]bool{}
	// successors has the one session that a source led to, or nil if it led to several.
	successors := map[*node]*node{}
	for _, link := range d.links {
		isManifestEdge[link.manifestIndex] = true
		if link.Type == record.Subagent || link.Type == record.Fork || link.Type == record.Branched {
			continue
		}
		if other, known := successors[link.source]; known && other != link.target {
			successors[link.source] = nil
		} else {
			successors[link.source] = link.target
		}
	}
	for _, o := range d.ledger.OverlaysOf(record.ClassificationOverlay) {
		if classes[o.ManifestIndex] += " " + o.LineageKind; !isManifestEdge[o.ManifestIndex] {
			d.refuseNote(o.SourceLine, "no manifest record has this manifestIndex; the merged records count from 1 in time order")
		}
	}
	d.ledger.ThreadEdges = make([]ledger.ThreadEdge, len(d.links))
	for i := range d.links {
		link := &d.links[i]
		class := classes[link.manifestIndex]
		if link.overlay != 0 {
			class = string(link.Type)
		}
		edge := ledger.ThreadEdge{
			EdgeID: link.ID, Thread: d.ledger.Sessions[link.source.no].Thread, Overlay: link.overlay, ManifestIndex: link.manifestIndex,
		}
		edge.Relation, edge.Reason = relationOf(link, strings.ToLower(class), successors[link.source] == nil)
		d.ledger.ThreadEdges[i] = edge
	}
}

func relationOf(l *link, class string, hasSiblings bool) (relation ledger.ThreadRelation, reason string) {
	switch {
	case l.Type == record.Subagent:
		return ledger.Delegation, "spawned-subagent"
	case strings.Contains(class, "context"):
		return ledger.ContextJump, "classified-context-jump"
	case l.Type == record.Branched || l.Type == record.Fork:
		return ledger.ThreadFork, "explicit-branch"
	case strings.Contains(class, "fork") || strings.Contains(class, "branch"):
		return ledger.ThreadFork, "classified-fork"
	case hasSiblings:
		return ledger.ThreadFork, "multiple-outgoing-edges"
	case l.Move != 0 && l.Confidence == ledger.Authoritative:
		return ledger.Continuation, "authoritative-manifest-move"
	case strings.Contains(class, "continuation"):
		return ledger.Continuation, "classified-continuation"
	case l.Move == 0 && l.overlay == 0:
		return ledger.Continuation, "copied-history"
	}
	return ledger.UnknownRelation, "insufficient-deterministic-evidence"
}

// refuseNote reports a curated line that is well-formed but cannot be applied.
func (d *derivation) refuseNote(origin record.SourceLine, message string) {
	d.ledger.Problems = append(d.ledger.Problems, record.Problem{Path: origin.Path, Line: origin.Line, Code: "bad_record", Message: message})
}
