package sessions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Node is one session in the graph. What counting reads of it must be in the hash of its cluster.
type Node struct {
	No                     ledger.SessionNo
	ID, Provider, Identity string

	// Observations are its files, the one in which a shared row was first written first. A session
	// that a manifest or a sidecar names, but that was never read, has none.
	Observations []*Observation
	// Best is the file to show or resume, or nil if there is none. The next four fields come from it.
	Best                                 *Observation
	ProviderSessionID, Path, Host, Title string

	// Cwd and Model apply to the rows that name none.
	Cwd, Model string
	// Born and End span all its rows, copied ones included.
	Born, End record.Time
	// IsCopy means that a file is known to begin as a copy.
	IsCopy bool
	// ReportsCacheReads means that some session of its provider has read from the cache.
	ReportsCacheReads bool

	// Lineage is what its files say about its parent, and Parents are the sessions that were found.
	Lineage record.Lineage
	Parents []*Node
	// Top is the session that a sub-agent works for, through any nesting. For others it is the node itself.
	Top *Node
	// Move is the last relocation that led to this session, or nil.
	Move *Move
}

// IsSubagent reports whether another session spawned this one.
func (n *Node) IsSubagent() bool { return n.Lineage.Relation == record.Subagent }

// WasRead reports whether any file of the session was ever read.
func (n *Node) WasRead() bool { return len(n.Observations) > 0 }

// IsPresent reports whether the file to show or resume still holds the session.
func (n *Node) IsPresent() bool { return n.Best != nil && n.Best.Present }

// Observation is a session as one file holds it.
type Observation struct {
	*ledger.Observation
	Node       *Node
	FileRecord *record.File
	// Index is its index in Graph.Observations.
	Index   int
	Summary *ledger.Summary
}

// IsLocal reports whether the file is on this machine.
func (o *Observation) IsLocal() bool { return o.FileRecord.Host == "" }

// StillHolds reports whether the file still has the row that was read at a position.
func (o *Observation) StillHolds(position *record.Position) bool {
	return o.Present && position.Pass == o.FileRecord.Pass
}

// describe merges what the session's files say. Nothing that decides ownership may depend on which
// files still exist, or deleting one would move history to another session.
func (n *Node) describe(outsideTitle string) {
	for _, o := range n.Observations {
		n.Model = cmp.Or(n.Model, o.Summary.FirstModel)
	}
	// Of two files that share a row, the one that ends first is where the row was first written.
	slices.SortStableFunc(n.Observations, func(a, b *Observation) int {
		return cmp.Or(sliceutil.FalseFirst(a.Auxiliary, b.Auxiliary), cmp.Compare(a.Last, b.Last))
	})
	for _, o := range n.Observations {
		n.Cwd = cmp.Or(n.Cwd, o.Cwd)
		if !o.Auxiliary || n.Born == 0 {
			n.Born = record.Earliest(n.Born, cmp.Or(o.Born, o.First))
		}
		n.End = max(n.End, o.Last)
		n.IsCopy = n.IsCopy || o.IsCopy
		// The longest file wins: a copy that was cut short may name only a more distant ancestor.
		if o.Relation != "" {
			n.Lineage = o.Lineage
		}
		n.Lineage.Ancestor = cmp.Or(o.Ancestor, n.Lineage.Ancestor)
	}

	n.Best = slices.MinFunc(n.Observations, compareForResuming)
	n.ProviderSessionID = n.Best.ProviderID
	n.Path = n.Best.Path
	n.Host = n.Best.Host
	n.Title = cmp.Or(n.Best.Title, outsideTitle)
}

// compareForResuming puts the better file to show or resume first.
func compareForResuming(a, b *Observation) int {
	return cmp.Or(
		sliceutil.FalseFirst(a.Auxiliary, b.Auxiliary),
		sliceutil.TrueFirst(a.Present, b.Present),
		sliceutil.TrueFirst(a.IsLocal(), b.IsLocal()),
		sliceutil.TrueFirst(a.RootKind == record.Live, b.RootKind == record.Live),
		cmp.Compare(b.Last, a.Last),
		cmp.Compare(b.Events, a.Events),
		cmp.Compare(a.Index, b.Index),
	)
}

// ObservationAt returns the file of the session that a path means. The path may be written under
// another home, so the longest match from the root's name on wins. It returns nil for a nil node,
// and for one that was never read.
func (n *Node) ObservationAt(written string) *Observation {
	if n == nil {
		return nil
	}
	meant := n.Best
	longest := 0
	for _, o := range n.Observations {
		if o.Path == written && o.IsLocal() {
			return o
		}
		fromRoot := strings.TrimPrefix(o.Path, path.Dir(o.Root))
		if strings.HasSuffix(written, fromRoot) && len(fromRoot) > longest {
			meant = o
			longest = len(fromRoot)
		}
	}
	return meant
}
