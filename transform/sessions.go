package transform

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// node is a session while it is being derived.
type node struct {
	no       ledger.SessionNo
	id       string
	provider string
	identity string
	// holders are its observations. A session that is only named has none, and a namedPath.
	holders   []*holder
	namedPath string
	namedID   string
	cwd       string
	born, end record.Time
	isCopy    bool

	lineage record.Lineage
	parents []*node
	// move is the last relocation that led to this file.
	move *move
	// model is the first one that it names, which stands for the rows before that.
	model  string
	family record.Key
}

// holder is an observation while it is being derived.
type holder struct {
	*ledger.Observation
	node *node
	file *record.File
	// index is its place in the ledger's observations, and host in the derivation's hosts.
	index, host int32
}

// holds reports whether the file still has a row.
func (h *holder) holds(position record.Position) bool {
	return h.Present && position.Pass == h.file.Pass
}

func sessionID(provider, identity string) string { return record.PublicID("ses", provider, identity) }

// gatherSessions joins the observations that share an identity.
func (d *derivation) gatherSessions() {
	files := make(map[record.Key]*record.File, len(d.facts.Files))
	for i := range d.facts.Files {
		file := &d.facts.Files[i]
		files[file.Key] = file
		if host := d.hostName(file.Host); !slices.Contains(d.hosts, host) {
			d.hosts = append(d.hosts, host)
		}
	}
	slices.Sort(d.hosts)
	observations := make([]ledger.Observation, 0, len(d.facts.Observations))
	for i := range d.facts.Observations {
		seen := &d.facts.Observations[i]
		if file := files[seen.File]; file != nil {
			observations = append(observations, ledger.Observation{
				Observation: *seen, Present: file.Present && seen.Pass == file.Pass, Host: d.hostName(file.Host),
				Path: file.Path, Root: file.Root, RootKind: file.RootKind, Size: file.Size,
				Modified: file.ModifiedAt(), Lines: file.Lines, SHA256: file.SHA256,
			})
		}
	}
	d.ledger.Observations = sliceutil.SortedBy(observations, func(a, b *ledger.Observation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Identity, b.Identity), cmp.Compare(a.Key, b.Key))
	})

	d.holders, d.refs = make(map[record.Key]*holder, len(observations)), newRefIndex(len(observations))
	for i := range d.ledger.Observations {
		observation := &d.ledger.Observations[i]
		session := d.refs.byIdentity[scoped{observation.Provider, observation.Identity}]
		if session == nil {
			session = d.addNode(observation.Provider, observation.Identity)
		}
		host, _ := slices.BinarySearch(d.hosts, observation.Host)
		held := &holder{Observation: observation, node: session, file: files[observation.File], index: int32(i), host: int32(host)}
		observation.SessionID, session.holders = session.id, append(session.holders, held)
		d.holders[observation.Key] = held
		d.refs.addFile(session, observation.Ref)
	}
}

func (d *derivation) addNode(provider, identity string) *node {
	session := &node{id: sessionID(provider, identity), provider: provider, identity: identity}
	d.nodes = append(d.nodes, session)
	d.refs.byIdentity[scoped{provider, identity}] = session
	return session
}

// summarise settles what a session's files say. It must not depend on which of them still exist,
// or deleting a file would move history.
func (n *node) summarise() {
	// Of two files with one row, the one that ends first is where the row was first written.
	slices.SortStableFunc(n.holders, func(a, b *holder) int {
		return cmp.Or(sliceutil.CompareBool(a.Auxiliary, b.Auxiliary), cmp.Compare(a.Last, b.Last))
	})
	for _, held := range n.holders {
		n.cwd = cmp.Or(n.cwd, held.Cwd)
		if !held.Auxiliary || n.born == 0 {
			n.born = record.Earliest(n.born, cmp.Or(held.Born, held.First))
		}
		n.end, n.isCopy = max(n.end, held.Last), n.isCopy || held.IsCopy
		// A copy that was cut short may name only a more distant ancestor.
		if held.Relation != "" {
			n.lineage = held.Lineage
		}
		n.lineage.Ancestor = cmp.Or(held.Ancestor, n.lineage.Ancestor)
	}
}

// best is the file to show or resume.
func (n *node) best() *holder {
	return slices.MinFunc(n.holders, func(a, b *holder) int {
		return cmp.Or(sliceutil.CompareBool(a.Auxiliary, b.Auxiliary), sliceutil.CompareBool(b.Present, a.Present),
			sliceutil.CompareBool(a.file.Host != "", b.file.Host != ""),
			sliceutil.CompareBool(a.RootKind != record.Live, b.RootKind != record.Live),
			cmp.Compare(b.Last, a.Last), cmp.Compare(b.Events, a.Events), cmp.Compare(a.index, b.index))
	})
}

// describeSessions fills in what does not depend on ownership.
func (d *derivation) describeSessions() {
	titles := d.outsideTitles()
	d.ledger.Sessions = make([]ledger.Session, len(d.nodes))
	for no, n := range d.nodes {
		session := &d.ledger.Sessions[no]
		*session = ledger.Session{
			ID: n.id, Provider: n.provider, ProviderSessionID: n.namedID, Path: n.namedPath, Top: n.id,
			IsSubagent: n.lineage.Relation == record.Subagent, Host: d.options.Host,
		}
		if len(n.holders) > 0 {
			best := n.best()
			session.ProviderSessionID, session.AgentID, session.Host = best.ProviderID, best.AgentID, best.Host
			session.Observation, session.Path, session.Present = best.Key, best.Path, best.Present
			session.Title = cmp.Or(best.Title, titles[scoped{n.provider, n.identity}])
		}
		if session.IsSubagent && len(n.parents) > 0 && n.parents[0].no < n.no {
			session.Top = d.ledger.Sessions[n.parents[0].no].Top
		}
		session.Dimensions = d.places.at(session.Host, record.Context{Cwd: n.cwd, Model: n.model}, cmp.Or(n.end, n.born)).no
		session.Folder, session.Project = d.places.list[session.Dimensions].Folder, d.places.list[session.Dimensions].Project
	}
}

func (d *derivation) outsideTitles() map[scoped]string {
	titles := map[scoped]string{}
	for _, title := range sliceutil.SortedBy(d.facts.Titles, func(a, b *record.Title) int { return ledger.CompareLines(a.SourceLine, b.SourceLine) }) {
		titles[scoped{title.Provider, title.Identity}] = title.Title
	}
	return titles
}
