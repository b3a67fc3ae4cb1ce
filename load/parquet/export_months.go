package parquet

import (
	"slices"

	"astore/extract/record"
	"astore/transform/clusters"
)

// clusterMonths knows in which months each cluster has rows.
type clusterMonths struct {
	clusters []clusters.Cluster
	// hashes cover all that counting a cluster reads, its rows too.
	hashes []record.Key
	months [][]string
}

func newClusterMonths(list []clusters.Cluster, digests []rowDigest) *clusterMonths {
	m := &clusterMonths{clusters: list, hashes: make([]record.Key, len(list)), months: make([][]string, len(list))}
	clusterOf := map[record.Key]int{}
	for i, cluster := range list {
		m.hashes[i] = cluster.InputHash
		for _, key := range clusters.Observations(cluster) {
			clusterOf[key] = i
		}
	}
	for _, digest := range digests {
		i, isCounted := clusterOf[digest.Observation]
		if !isCounted {
			continue
		}
		m.hashes[i] += digest.Sum
		if !slices.Contains(m.months[i], digest.Month) {
			m.months[i] = append(m.months[i], digest.Month)
		}
	}
	return m
}

// inputs returns a hash for each month. rules is one of the program and the prices.
func (m *clusterMonths) inputs(rules record.Key) map[string]string {
	sums := map[string]record.Key{}
	for i, months := range m.months {
		for _, month := range months {
			sums[month] += rules.WithInt(int64(m.hashes[i]))
		}
	}
	inputs := map[string]string{}
	for month, sum := range sums {
		inputs[month] = hexOf(sum)
	}
	return inputs
}

// clustersOutside returns those that have rows in a month that is not kept.
func (m *clusterMonths) clustersOutside(isKept func(month string) bool) (outside []clusters.Cluster) {
	for i, months := range m.months {
		if slices.ContainsFunc(months, func(month string) bool { return !isKept(month) }) {
			outside = append(outside, m.clusters[i])
		}
	}
	return outside
}
