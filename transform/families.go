package transform

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
)

// findFamilies gives related sessions one family key. Ancestors that were never read still join
// their descendants. The key is the founder's identity, so that other stores arrive at it too.
func (d *derivation) findFamilies() {
	type member struct {
		name      scoped
		hasParent bool
	}
	var members []member
	numbers := map[scoped]int64{}
	number := func(name scoped) simple.Node {
		if _, known := numbers[name]; !known {
			numbers[name], members = int64(len(members)), append(members, member{name: name})
		}
		return simple.Node(numbers[name])
	}
	kin := simple.NewUndirectedGraph()
	join := func(child *node, parent string) {
		if parent != "" && parent != child.identity {
			from := number(scoped{child.provider, child.identity})
			kin.SetEdge(simple.Edge{F: from, T: number(scoped{child.provider, parent})})
			members[from].hasParent = true
		}
	}
	for _, n := range d.nodes {
		n.family = record.NewKey(n.identity)
		join(n, n.lineage.Parent)
		join(n, n.lineage.Ancestor)
		for _, parent := range n.parents {
			join(n, parent.identity)
		}
		if n.lineage.Ancestor != "" && n.lineage.Parent != "" && n.lineage.Ancestor != n.lineage.Parent {
			members[number(scoped{n.provider, n.lineage.Parent})].hasParent = true
		}
	}
	for _, component := range topo.ConnectedComponents(kin) {
		family := make([]member, len(component))
		for i, vertex := range component {
			family[i] = members[vertex.ID()]
		}
		founder := slices.MinFunc(family, func(a, b member) int {
			return cmp.Or(sliceutil.CompareBool(a.hasParent, b.hasParent), cmp.Compare(a.name.name, b.name.name))
		})
		for _, relative := range family {
			if n := d.refs.byIdentity[relative.name]; n != nil {
				n.family = record.NewKey(founder.name.name)
			}
		}
	}
}
