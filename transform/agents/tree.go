package agents

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// Node is an agent's place in the organisation chart.
type Node struct {
	*ledger.Agent
	// Parent is nil for a root.
	Parent  *Node
	Reports []*Node
	// Loop is set on a root that does have a manager, because a loop was cut above it. It lists the
	// ids of the loop's members.
	Loop []string
}

// Tree arranges agents under their managers, each exactly once. An agent whose manager is not
// in the list is a root, and so is the member of a loop with the least id.
func Tree(agents []ledger.Agent) []*Node {
	nodes := make([]*Node, len(agents))
	byID := make(map[string]*Node, len(agents))
	for i := range agents {
		nodes[i] = &Node{Agent: &agents[i]}
		byID[agents[i].ID] = nodes[i]
	}
	for _, node := range nodes {
		if node.ManagerID != "" {
			node.Parent = byID[node.ManagerID]
		}
	}
	cutLoops(nodes, byID)
	slices.SortFunc(nodes, func(a, b *Node) int { return Compare(a.Agent, b.Agent) })
	var roots []*Node
	for _, node := range nodes {
		if node.Parent == nil {
			roots = append(roots, node)
		} else {
			node.Parent.Reports = append(node.Parent.Reports, node)
		}
	}
	return roots
}

// Compare is the order in which agents are shown: present ones first, then pinned ones, then by name.
func Compare(a, b *ledger.Agent) int {
	return cmp.Or(
		sliceutil.TrueFirst(a.Present, b.Present),
		sliceutil.TrueFirst(a.Pinned, b.Pinned),
		cmp.Compare(strings.ToLower(a.Label()), strings.ToLower(b.Label())),
		cmp.Compare(a.ID, b.ID),
	)
}

// cutLoops makes a root of one member of each loop. It climbs from each node until it reaches one
// that was visited before. If the same climb visited it, that node is on a loop.
func cutLoops(nodes []*Node, byID map[string]*Node) {
	visitedFrom := make(map[*Node]*Node, len(nodes))
	for _, start := range nodes {
		node := start
		for node != nil && visitedFrom[node] == nil {
			visitedFrom[node] = start
			node = node.Parent
		}
		if node == nil || visitedFrom[node] != start {
			continue
		}
		loop := []string{node.ID}
		for member := node.Parent; member != node; member = member.Parent {
			loop = append(loop, member.ID)
		}
		slices.Sort(loop)
		root := byID[loop[0]]
		root.Parent = nil
		root.Loop = loop
	}
}

// Walk yields each node with its depth, managers before their reports.
func Walk(roots []*Node) iter.Seq2[*Node, int] {
	return func(yield func(*Node, int) bool) { walk(roots, 0, yield) }
}

func walk(nodes []*Node, depth int, yield func(*Node, int) bool) bool {
	for _, node := range nodes {
		if !yield(node, depth) || !walk(node.Reports, depth+1, yield) {
			return false
		}
	}
	return true
}
