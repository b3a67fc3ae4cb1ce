// Package sessions takes the inventory and a summary of each observation's rows, and returns the
// session graph: the sessions, the files that hold each, and who came from whom. It also puts the
// sessions in order of precedence, which decides who owns a copied row.
package sessions

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Graph is all sessions and the links between them.
type Graph struct {
	// Host is the name of this machine.
	Host string
	// Nodes are in order of precedence, each at the index of its No.
	Nodes []*Node
	// Observations are sorted by path.
	Observations []ledger.Observation
	// Links are those that manifests and transcripts state, until CompleteLinks adds the others.
	Links []Link

	observationsByKey map[record.Key]*Observation
	byIdentity        map[scopedName]*Node
	files             fileIndex
}

// scopedName is an identity or a file reference. Either is unique only within a provider.
type scopedName struct{ provider, name string }

// ID returns the ledger's id of the session that has an identity.
func ID(provider, identity string) string { return record.PublicID("ses", provider, identity) }

// NewGraph builds the graph. host is the name of this machine.
func NewGraph(inventory *ledger.Inventory, summaries Summaries, host string) *Graph {
	size := len(inventory.Observations)
	g := &Graph{
		Host:              host,
		observationsByKey: make(map[record.Key]*Observation, size),
		byIdentity:        make(map[scopedName]*Node, size),
		files:             newFileIndex(size),
	}
	g.addObservations(inventory, summaries)
	titles := outsideTitles(inventory.Titles)
	reportsCacheReads := map[string]bool{}
	for i := range g.Observations {
		if seen := &g.Observations[i]; summaries.Of(seen.Key).HasCacheReads {
			reportsCacheReads[seen.Provider] = true
		}
	}
	for _, n := range g.Nodes {
		n.describe(titles[scopedName{n.Provider, n.Identity}])
		n.ReportsCacheReads = reportsCacheReads[n.Provider]
	}
	// A moved copy repeats the parent of its source, so the manifests come first and take precedence.
	g.linkMoves(ledger.SortMoves(inventory.Relocations))
	g.linkStatedParents()
	g.addCuratedFiles(&inventory.SidecarRecords)
	g.sortByPrecedence()
	return g
}

// Observation returns the observation that has a key, or nil.
func (g *Graph) Observation(key record.Key) *Observation { return g.observationsByKey[key] }

// addObservations makes one session of all observations that share an identity.
func (g *Graph) addObservations(inventory *ledger.Inventory, summaries Summaries) {
	files := inventory.FilesByKey()
	rows := make([]ledger.Observation, 0, len(inventory.Observations))
	for i := range inventory.Observations {
		seen := &inventory.Observations[i]
		if file := files[seen.File]; file != nil {
			rows = append(rows, g.observationRow(seen, file, summaries.Of(seen.Key)))
		}
	}
	g.Observations = sliceutil.SortedBy(rows, func(a, b *ledger.Observation) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Host, b.Host),
			cmp.Compare(a.Identity, b.Identity),
			cmp.Compare(a.Key, b.Key),
		)
	})
	for i := range g.Observations {
		row := &g.Observations[i]
		n := g.byIdentity[scopedName{row.Provider, row.Identity}]
		if n == nil {
			n = g.addNode(row.Provider, row.Identity)
		}
		row.SessionID = n.ID
		observation := &Observation{Observation: row, Node: n, FileRecord: files[row.File], Index: i}
		observation.Summary = summaries.Of(row.Key)
		n.Observations = append(n.Observations, observation)
		g.observationsByKey[row.Key] = observation
		g.files.addRead(n, row.Ref)
	}
}

func (g *Graph) observationRow(seen *record.Observation, file *record.File, summary *ledger.Summary) ledger.Observation {
	return ledger.Observation{
		Observation: *seen,
		Present:     file.Present && seen.Pass == file.Pass,
		Host:        cmp.Or(file.Host, g.Host),
		First:       summary.First,
		Last:        summary.Last,
		Events:      summary.Events,
		TimedEvents: summary.TimedEvents,
		Path:        file.Path,
		Root:        file.Root,
		RootKind:    file.RootKind,
		Size:        file.Size,
		Modified:    file.ModifiedAt(),
		Lines:       file.Lines,
		SHA256:      file.SHA256,
	}
}

func (g *Graph) addNode(provider, identity string) *Node {
	n := &Node{ID: ID(provider, identity), Provider: provider, Identity: identity, Host: g.Host}
	g.Nodes = append(g.Nodes, n)
	g.byIdentity[scopedName{provider, identity}] = n
	return n
}

// unreadFile is what a manifest or a sidecar says of a session file that was never read.
type unreadFile struct {
	provider, path, ref, providerID, cwd string
	time                                 record.Time
}

// addUnread makes a session without rows, so that edges and labels have something to refer to.
func (g *Graph) addUnread(file unreadFile) *Node {
	n := g.addNode(file.provider, "file "+file.ref)
	n.Path = file.path
	n.ProviderSessionID = file.providerID
	n.Cwd = file.cwd
	n.Born = file.time
	g.files.addRef(n, file.ref)
	return n
}

// outsideTitles indexes the titles that clients keep outside the transcripts. The last line wins.
func outsideTitles(records []record.Title) map[scopedName]string {
	titles := map[scopedName]string{}
	for _, title := range ledger.InFileOrder(records, func(t *record.Title) record.SourceLine { return t.SourceLine }) {
		titles[scopedName{title.Provider, title.Identity}] = title.Title
	}
	return titles
}
