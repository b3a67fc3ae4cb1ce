package mermaid

import (
	"fmt"
	"strings"
	"testing"
)

func chain(name string, length int, label string) (edges []Edge) {
	node := func(i int) *Node {
		return &Node{ID: fmt.Sprint(name, "_", i), Shape: Box, Lines: []string{label, label}}
	}
	for i := range length {
		edges = append(edges, Edge{From: node(i), To: node(i + 1), Lines: []string{label}})
	}
	return edges
}

func TestFlowchartsStayWithinLimitsAndLoseNothing(t *testing.T) {
	groups := [][]Edge{
		chain("a", 200, "x"),
		chain("b", 200, "x"),
		chain("long", 1200, "x"),
		chain("wide", 90, strings.Repeat(`"<`, 50_000)),
		chain("c", 1, " "),
	}
	charts := Flowcharts(groups)
	for i, chart := range charts {
		if edges := strings.Count(chart, "-->"); len(chart) > 50_000 || edges > 500 || edges == 0 {
			t.Errorf("chart %d has %d bytes and %d edges", i, len(chart), edges)
		}
	}
	if strings.Contains(charts[0], "b_0") || strings.Count(charts[1], "  b_") != 401 {
		t.Error("a group that fits one chart was split")
	}
	for _, group := range groups {
		for _, edge := range group {
			found := 0
			for _, chart := range charts {
				hasNodes := strings.Contains(chart, edge.From.ID+`["`) && strings.Contains(chart, edge.To.ID+`["`)
				if hasNodes && strings.Contains(chart, "| "+edge.To.ID+"\n") {
					found++
				}
			}
			if found != 1 {
				t.Fatalf("the edge to %s is in %d charts with both its nodes", edge.To.ID, found)
			}
		}
	}
}

func TestNoEdgesGiveOneChart(t *testing.T) {
	if charts := Flowcharts(nil); len(charts) != 1 || !strings.Contains(charts[0], "Nothing to show") {
		t.Errorf("got %q", charts)
	}
}
