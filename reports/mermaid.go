package reports

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"astore/load"
	"astore/transform"
)

// WriteLineage writes reports/lineage.mmd: the sessions that have an edge, as a Mermaid flowchart.
func WriteLineage(edition *load.Edition, files load.Files) error {
	sessions, isDrawn := edition.Ledger.SessionsByID(), map[string]bool{}
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	for _, edge := range edition.Ledger.Edges {
		for _, id := range []string{edge.Source, edge.Target} {
			if session := sessions[id]; !isDrawn[id] {
				isDrawn[id] = true
				fmt.Fprintf(&chart, "  %s[\"%s<br/>%s\"]\n", id,
					MermaidText(cmp.Or(session.Title, path.Base(session.Folder))), MermaidText(session.Provider))
			}
		}
		arrow := "-.->"
		if edge.Confidence == transform.Authoritative {
			arrow = "-->"
		}
		fmt.Fprintf(&chart, "  %s %s|\"%s\"| %s\n", edge.Source, arrow, MermaidText(string(edge.Type)), edge.Target)
	}
	return files("reports/lineage.mmd", load.Text(chart.String()))
}
