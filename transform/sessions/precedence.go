package sessions

import (
	"cmp"
	"slices"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// sortByPrecedence numbers the sessions: oldest first, but each after its ancestors, whatever the
// clocks said. A loop of parents is cut where it is entered.
func (g *Graph) sortByPrecedence() {
	byAge := g.Nodes
	slices.SortFunc(byAge, func(a, b *Node) int {
		return cmp.Or(
			cmp.Compare(a.Born, b.Born),
			sliceutil.FalseFirst(a.IsCopy, b.IsCopy),
			cmp.Compare(a.End, b.End),
			cmp.Compare(a.ID, b.ID),
		)
	})
	g.Nodes = make([]*Node, 0, len(byAge))
	isVisited := make(map[*Node]bool, len(byAge))
	var visit func(*Node)
	visit = func(n *Node) {
		if isVisited[n] {
			return
		}
		isVisited[n] = true
		for _, parent := range n.Parents {
			visit(parent)
		}
		n.inheritFromParent()
		n.No = ledger.SessionNo(len(g.Nodes))
		g.Nodes = append(g.Nodes, n)
	}
	for _, n := range byAge {
		visit(n)
	}
}

// inheritFromParent sets Top, and gives a fork the moves that its copied rows went through.
func (n *Node) inheritFromParent() {
	n.Top = n
	if len(n.Parents) == 0 {
		return
	}
	parent := n.Parents[0]
	// In a loop, the parent has no Top yet.
	if n.IsSubagent() && parent.Top != nil {
		n.Top = parent.Top
	}
	if n.Move == nil && n.Lineage.Relation == record.Fork {
		n.Move = parent.Move
	}
}
