package sessions

import (
	"cmp"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/internal/unionfind"
)

// FamilyKeys returns a key for each session that is the same for all its relatives. Some clients'
// usage records are unique only within such a family.
//
// Relatives are joined by their parents, by the recovered links, and by the ancestors that their
// files name, even ones that were never read. The key is a hash of the identity of the family's
// founder, so another store that knows the founder arrives at the same key.
func FamilyKeys(nodes []*Node, recovered []Link) map[*Node]record.Key {
	families := unionfind.Sets[scopedName]{}
	members := map[scopedName]bool{}
	hasParent := map[scopedName]bool{}
	join := func(n *Node, parentIdentity string) {
		if parentIdentity == "" || parentIdentity == n.Identity {
			return
		}
		child := scopedName{n.Provider, n.Identity}
		parent := scopedName{n.Provider, parentIdentity}
		families.Union(parent, child)
		members[parent] = true
		members[child] = true
		hasParent[child] = true
	}
	for _, n := range nodes {
		join(n, n.Lineage.Parent)
		join(n, n.Lineage.Ancestor)
		for _, parent := range n.Parents {
			join(n, parent.Identity)
		}
		// A parent that is not the oldest ancestor has a parent too, even if it was never read.
		if n.Lineage.Ancestor != "" && n.Lineage.Ancestor != n.Lineage.Parent {
			hasParent[scopedName{n.Provider, n.Lineage.Parent}] = true
		}
	}
	for _, link := range recovered {
		join(link.To, link.From.Identity)
	}

	// The founder is a member without a parent; of several, the first by name.
	founders := map[scopedName]scopedName{}
	for member := range members {
		family := families.Find(member)
		founder, isKnown := founders[family]
		order := cmp.Or(sliceutil.FalseFirst(hasParent[member], hasParent[founder]), cmp.Compare(member.name, founder.name))
		if !isKnown || order < 0 {
			founders[family] = member
		}
	}
	keys := make(map[*Node]record.Key, len(nodes))
	for _, n := range nodes {
		founder := founders[families.Find(scopedName{n.Provider, n.Identity})]
		keys[n] = record.NewKey(cmp.Or(founder.name, n.Identity))
	}
	return keys
}
