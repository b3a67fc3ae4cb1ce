// Package clusters takes the session graph, and returns its clusters: the sets of sessions that must be
// counted together, each with a hash of all that counting reads beside their rows.
//
// Two sessions are in one cluster if they share the key of a row (keys.go), if one is the other's parent,
// if they name the same ancestor, or if one keeps a sum in place of the other's usage. Ownership looks no
// further than that. A cluster that is larger than it need be is only slower.
package clusters

import (
	"astore/extract/record"
	"astore/transform/internal/unionfind"
	"astore/transform/projects"
	"astore/transform/sessions"
)

// Cluster is a set of sessions that can be counted without any other.
type Cluster struct {
	// Nodes are in order of precedence.
	Nodes []*sessions.Node
	// InputHash is a hash of the sessions, their files, and the projects of their folders.
	InputHash record.Key
}

// Find returns the clusters, in the order of their first sessions. The summaries must have their groups.
func Find(graph *sessions.Graph, timeline *projects.Timeline) []Cluster {
	related := relate(graph.Nodes)
	var clusters []Cluster
	indexOf := make(map[record.Key]int, len(graph.Nodes))
	for _, n := range graph.Nodes {
		root := related.Find(record.NewKey(n.Identity))
		index, isKnown := indexOf[root]
		if !isKnown {
			index = len(clusters)
			indexOf[root] = index
			clusters = append(clusters, Cluster{})
		}
		clusters[index].Nodes = append(clusters[index].Nodes, n)
	}
	hasher := newHasher(timeline)
	for i := range clusters {
		clusters[i].InputHash = hasher.hash(clusters[i].Nodes)
	}
	return clusters
}

// relate joins the hash of each session's identity with all that it may share with another.
func relate(nodes []*sessions.Node) unionfind.Sets[record.Key] {
	related := unionfind.Sets[record.Key]{}
	isTotal := map[record.Key]bool{}
	for _, n := range nodes {
		self := record.NewKey(n.Identity)
		for _, parent := range n.Parents {
			related.Union(record.NewKey(parent.Identity), self)
		}
		for _, identity := range []string{n.Lineage.Parent, n.Lineage.Ancestor} {
			if identity != "" {
				related.Union(record.NewKey(identity), self)
			}
		}
		for _, observation := range n.Observations {
			if group := observation.Summary.Group; group != 0 {
				related.Union(group, self)
			}
			for _, key := range observation.Summary.TotalKeys {
				related.Union(self, key)
				isTotal[key] = true
			}
		}
	}
	if len(isTotal) == 0 {
		return related
	}
	for _, n := range nodes {
		for _, observation := range n.Observations {
			if standIn := record.StandInKey(observation.Path); isTotal[standIn] {
				related.Union(standIn, record.NewKey(n.Identity))
			}
		}
	}
	return related
}

// Observations returns the keys of the observations of some clusters.
func Observations(list ...Cluster) (keys []record.Key) {
	for _, cluster := range list {
		for _, n := range cluster.Nodes {
			for _, observation := range n.Observations {
				keys = append(keys, observation.Key)
			}
		}
	}
	return keys
}
