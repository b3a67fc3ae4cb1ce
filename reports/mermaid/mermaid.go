// Package mermaid takes nodes and edges, and returns Mermaid flowcharts in which people's text is
// escaped and that stay within Mermaid's limits.
package mermaid

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode"

	"astore/reports/render"
)

// Mermaid refuses a chart of more than 50,000 characters or 500 edges. Laying one out takes
// seconds well before that, so charts are smaller still.
const (
	maxChartBytes = 45_000
	maxChartEdges = 250
	// maxLabelRunes keeps any one statement far below the limit, whatever a title holds.
	maxLabelRunes = 80
)

// Node is a node of a flowchart. Its ID must be a plain word.
type Node struct {
	ID    string
	Shape Shape
	Lines []string
}

// Shape is the pair of brackets that Mermaid draws a node by.
type Shape struct{ open, close string }

// The shapes.
var (
	Box     = Shape{open: `["`, close: `"]`}
	Circle  = Shape{open: `(("`, close: `"))`}
	Hexagon = Shape{open: `{{"`, close: `"}}`}
)

// Edge is an arrow. One without To only declares From.
type Edge struct {
	From, To *Node
	Dotted   bool
	Lines    []string
}

// Flowcharts draws groups of edges as one or more charts. A group is split only if it is too large
// by itself, and its nodes are then repeated.
func Flowcharts(groups [][]Edge) []string {
	if len(groups) == 0 {
		groups = [][]Edge{{{From: &Node{ID: "none", Shape: Box, Lines: []string{"Nothing to show"}}}}}
	}
	var charts []string
	chart := newFlowchart()
	startNext := func() {
		charts = append(charts, string(chart.text))
		chart = newFlowchart()
	}
	for _, group := range groups {
		if chart.tryAdd(group...) {
			continue
		}
		if len(chart.text) > len(header) {
			startNext()
		}
		for _, edge := range group {
			if !chart.tryAdd(edge) {
				startNext()
				chart.add(edge)
			}
		}
	}
	return append(charts, string(chart.text))
}

// FileName returns the name of a chart's file: NAME.mmd, then NAME-2.mmd and so on.
func FileName(name string, index int) string {
	if index > 0 {
		name += "-" + strconv.Itoa(index+1)
	}
	return name + ".mmd"
}

const header = "flowchart LR\n"

type flowchart struct {
	text      []byte
	edgeCount int
	// declaredAt has the offset in text at which each node is declared.
	declaredAt map[string]int
}

func newFlowchart() *flowchart { return &flowchart{text: []byte(header), declaredAt: map[string]int{}} }

// tryAdd adds all of the edges, or none if the chart would grow too large.
func (c *flowchart) tryAdd(edges ...Edge) bool {
	oldLength := len(c.text)
	oldEdgeCount := c.edgeCount
	for _, edge := range edges {
		c.add(edge)
		if len(c.text) > maxChartBytes || c.edgeCount > maxChartEdges {
			c.text = c.text[:oldLength]
			c.edgeCount = oldEdgeCount
			maps.DeleteFunc(c.declaredAt, func(_ string, offset int) bool { return offset >= oldLength })
			return false
		}
	}
	return true
}

func (c *flowchart) add(edge Edge) {
	c.declare(edge.From)
	if edge.To == nil {
		return
	}
	c.declare(edge.To)
	arrow := "-->"
	if edge.Dotted {
		arrow = "-.->"
	}
	if len(edge.Lines) > 0 {
		arrow += `|"` + label(edge.Lines) + `"|`
	}
	c.edgeCount++
	c.text = fmt.Appendf(c.text, "  %s %s %s\n", edge.From.ID, arrow, edge.To.ID)
}

func (c *flowchart) declare(node *Node) {
	if _, isDeclared := c.declaredAt[node.ID]; isDeclared {
		return
	}
	c.declaredAt[node.ID] = len(c.text)
	c.text = fmt.Appendf(c.text, "  %s%s%s%s\n", node.ID, node.Shape.open, label(node.Lines), node.Shape.close)
}

func label(lines []string) string {
	var escaped []string
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			escaped = append(escaped, escape(render.Shorten(line, maxLabelRunes)))
		}
	}
	if len(escaped) == 0 {
		return render.Unknown // An empty label is a syntax error.
	}
	return strings.Join(escaped, "<br/>")
}

// escape makes people's text safe between the quotes of a label.
func escape(text string) string {
	var safe strings.Builder
	for _, r := range render.TerminalText(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -./,", r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return safe.String()
}
