package identities

import (
	"fmt"

	"astore/extract/record"
	"astore/load/encode"
	"astore/load/output"
	"astore/reports/render"
	"astore/transform/candidates"
	"astore/transform/ledger"
)

// Candidates lists the projects that look like one, the likeliest first.
type Candidates struct {
	GeneratedAt record.Time `json:"generatedAt"`
	Source      string      `json:"source"`
	Candidates  []Candidate `json:"candidates"`
}

// Candidate is one proposal.
type Candidate struct {
	ID            string           `json:"id"`
	StableName    string           `json:"suggestedStableName"`
	DisplayName   string           `json:"displayName"`
	Paths         []string         `json:"paths"`
	Projects      []string         `json:"projects"`
	Confidence    string           `json:"confidence"`
	Score         int              `json:"score"`
	NeedsApproval bool             `json:"manualApprovalRequired"`
	Evidence      []string         `json:"evidence"`
	Metrics       candidateMetrics `json:"metrics"`
	Approve       string           `json:"approveCommand"`
	Reject        string           `json:"rejectCommand"`
}

type candidateMetrics struct {
	Sessions  int32       `json:"sessions"`
	Providers []string    `json:"providers"`
	First     record.Time `json:"first"`
	Last      record.Time `json:"last"`
}

// NewCandidates finds the candidates among some projects. Of the inputs it takes only the settings.
func NewCandidates(tables *ledger.ProjectTables, in *output.Inputs) *Candidates {
	answer := &Candidates{GeneratedAt: record.TimeOf(in.Now), Source: in.Dir.StorePath(), Candidates: []Candidate{}}
	for _, found := range candidates.Find(tables) {
		answer.Candidates = append(answer.Candidates, Candidate{
			ID:            found.ID,
			StableName:    found.StableName,
			DisplayName:   found.DisplayName,
			Paths:         found.Paths,
			Projects:      found.Projects,
			Confidence:    found.Confidence,
			Score:         found.Score,
			NeedsApproval: true,
			Evidence:      found.Evidence,
			Metrics: candidateMetrics{
				Sessions:  found.Sessions,
				Providers: encode.List(found.Providers),
				First:     found.First,
				Last:      found.Last,
			},
			Approve: decisionCommand("approve-repo-identity", found.ID),
			Reject:  decisionCommand("reject-repo-identity", found.ID),
		})
	}
	return answer
}

func decisionCommand(command, id string) string {
	return render.ShellCommand([]string{"astore", command, "--candidate", id, "--yes"})
}

// Table lays out the answer. Evidence is too long for a column, so people get a few lines for each candidate.
func (c *Candidates) Table() render.Table {
	table := render.Table{CSV: new(render.NewTable(c.Candidates,
		render.TextColumn("", "id", func(c Candidate) string { return c.ID }),
		render.TextColumn("", "suggestedStableName", func(c Candidate) string { return c.StableName }),
		render.TextColumn("", "confidence", func(c Candidate) string { return c.Confidence }),
		render.CountColumn("", "score", func(c Candidate) int { return c.Score }),
		render.CountColumn("", "metrics.sessions", func(c Candidate) int32 { return c.Metrics.Sessions }),
		render.JSONColumn("paths", func(c Candidate) []string { return c.Paths }),
		render.JSONColumn("evidence", func(c Candidate) []string { return c.Evidence }),
	))}
	if len(c.Candidates) == 0 {
		return table.WithNotes("No projects look like one.")
	}
	for _, candidate := range c.Candidates {
		table.Verbatim = append(table.Verbatim, candidate.lines()...)
		table.Verbatim = append(table.Verbatim, "")
	}
	table.Verbatim = append(table.Verbatim,
		"Decide with `astore approve-repo-identity --candidate ID --yes`, or reject-repo-identity.")
	return table
}

func (c Candidate) lines() []string {
	sessionCount := render.Plural(c.Metrics.Sessions, "session")
	lines := []string{fmt.Sprintf("%s  %s  (%s, %s)", c.ID, c.StableName, c.Confidence, sessionCount)}
	for _, path := range c.Paths {
		lines = append(lines, "  "+path)
	}
	for _, evidence := range c.Evidence {
		lines = append(lines, "  - "+evidence)
	}
	return lines
}
