package mermaid

import (
	"strconv"
	"strings"

	"astore/reports/render"
)

// Mermaid refuses a chart of more than 50,000 characters or 500 edges. Laying one out takes
// seconds well before that, so parts are smaller still.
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
type Shape [2]string

// The shapes.
var (
	Box     = Shape{`["`, `"]`}
	Circle  = Shape{`(("`, `"))`}
	Hexagon = Shape{`{{"`, `"}}`}
)

// Edge is an arrow. One without To only places From.
type Edge struct {
	From, To *Node
	Dotted   bool
	Lines    []string
}

// Flowcharts draws groups of edges as Mermaid flowcharts that each stay within Mermaid's default
// limits. A group is split only if it is too large by itself, and its nodes are then repeated.
// There is always at least one chart.
func Flowcharts(groups [][]Edge) []string {
	var charts []string
	chart := newChart()
	flush := func() { charts, chart = append(charts, string(chart.text)), newChart() }
	for _, group := range groups {
		for i, before := 0, *chart; i < len(group); i++ {
			last := *chart
			if chart.add(group[i]); len(chart.text) <= maxChartBytes && chart.edges <= maxChartEdges {
				continue
			}
			if len(before.text) > len(chartHeader) {
				chart.text, i = before.text, -1
			} else {
				chart.text, i = last.text, i-1
			}
			flush()
			before = *chart
		}
	}
	if len(groups) == 0 {
		chart.add(Edge{From: &Node{"none", Box, []string{"Nothing to show"}}})
	}
	flush()
	return charts
}

const chartHeader = "flowchart LR\n"

type flowchart struct {
	text     []byte
	edges    int
	declared map[string]bool
}

func newChart() *flowchart { return &flowchart{text: []byte(chartHeader), declared: map[string]bool{}} }

func (c *flowchart) add(edge Edge) {
	for _, node := range []*Node{edge.From, edge.To} {
		if node != nil && !c.declared[node.ID] {
			c.declared[node.ID] = true
			c.statement(node.ID + node.Shape[0] + chartLabel(node.Lines) + node.Shape[1])
		}
	}
	if edge.To == nil {
		return
	}
	arrow := "-->"
	if edge.Dotted {
		arrow = "-.->"
	}
	if len(edge.Lines) > 0 {
		arrow += `|"` + chartLabel(edge.Lines) + `"|`
	}
	c.edges++
	c.statement(edge.From.ID + " " + arrow + " " + edge.To.ID)
}

func (c *flowchart) statement(text string) {
	c.text = append(append(append(c.text, "  "...), text...), '\n')
}

func chartLabel(lines []string) string {
	var safe []string
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			safe = append(safe, render.MermaidText(render.Shorten(line, maxLabelRunes)))
		}
	}
	if safe == nil {
		return render.Unknown // An empty label is a syntax error.
	}
	return strings.Join(safe, "<br/>")
}

// FileName names the file of a chart: NAME.mmd, then NAME-2.mmd and so on.
func FileName(name string, index int) string {
	if index > 0 {
		name += "-" + strconv.Itoa(index+1)
	}
	return name + ".mmd"
}
