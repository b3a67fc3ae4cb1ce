package identities

import (
	"cmp"
	"fmt"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/render"
	"astore/transform"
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

// NewCandidates lists the candidates of an edition's ledger.
func NewCandidates(edition *load.Edition) *Candidates {
	answer := &Candidates{record.TimeOf(edition.Now), edition.Dir.StorePath(), []Candidate{}}
	for _, c := range transform.FindCandidates(edition.Ledger) {
		answer.Candidates = append(answer.Candidates, Candidate{
			ID: c.ID, StableName: c.StableName, DisplayName: c.DisplayName, Paths: c.Paths, Projects: c.Projects,
			Confidence: c.Confidence, Score: c.Score, NeedsApproval: true, Evidence: c.Evidence,
			Metrics: candidateMetrics{c.Sessions, load.List(c.Providers), c.First, c.Last},
			Approve: strings.Join(c.ApproveArgs(), " "), Reject: strings.Join(c.RejectArgs(), " "),
		})
	}
	return answer
}

// Table lays out the answer. Evidence is too long for a column, so each candidate is a paragraph.
func (c *Candidates) Table() render.Table {
	records := &render.Records{c.Candidates, []string{"id", "suggestedStableName", "confidence", "score", "metrics.sessions", "paths", "evidence"}}
	if len(c.Candidates) == 0 {
		return render.Table{Records: records, Notes: []string{"No projects look like one."}}
	}
	var lines []string
	for _, candidate := range c.Candidates {
		lines = append(lines, fmt.Sprintf("%s  %s  (%s, %s)", candidate.ID, candidate.StableName, candidate.Confidence, render.Plural(candidate.Metrics.Sessions, "session")))
		for _, path := range candidate.Paths {
			lines = append(lines, "  "+path)
		}
		for _, evidence := range candidate.Evidence {
			lines = append(lines, "  - "+evidence)
		}
		lines = append(lines, "")
	}
	return render.Table{Records: records, Notes: append(lines, "Decide with `astore approve-repo-identity --candidate ID --yes`, or reject-repo-identity.")}
}

// WriteCandidates writes repo-identity-candidates.json and .md.
func WriteCandidates(edition *load.Edition, files load.Files) error {
	answer := NewCandidates(edition)
	var text strings.Builder
	fmt.Fprintf(&text, "# Repo identity candidates\n\n%sCandidates: %d\n", render.Generated(edition), len(answer.Candidates))
	for _, c := range answer.Candidates {
		fmt.Fprintf(&text, "\n## %s\n\n- Stable name: %s\n- Confidence: %s\n- Manual approval required: true\n- Sessions: %d\n- Providers: %s\n- First/last: %s → %s\n",
			render.MarkdownText(c.DisplayName), render.MarkdownText(c.StableName), c.Confidence, c.Metrics.Sessions, render.MarkdownText(strings.Join(c.Metrics.Providers, ", ")),
			cmp.Or(c.Metrics.First.String(), render.Unknown), cmp.Or(c.Metrics.Last.String(), render.Unknown))
		writeBullets(&text, "Paths:", c.Paths, render.MarkdownText)
		writeBullets(&text, "Evidence:", c.Evidence, render.MarkdownText)
		fmt.Fprintf(&text, "\nTo approve it, or to reject it:\n\n    %s\n    %s\n", c.Approve, c.Reject)
	}
	if err := files("repo-identity-candidates.json", load.JSON(answer)); err != nil {
		return err
	}
	return files("repo-identity-candidates.md", load.Text(text.String()))
}

// DescribeLine says in a few words what a line of the sidecar states.
func DescribeLine(line record.RepoLine) string {
	switch line.Kind {
	case record.RepoIdentityNote:
		return fmt.Sprintf("new identity %s (%s)", line.StableName, line.DisplayName)
	case record.RepoEventNote:
		return line.Summary
	}
	text := cmp.Or(line.Path, line.Remote) + " is " + line.StableName
	if line.ValidFrom != "" {
		text += " from " + line.ValidFrom
	}
	if line.ValidTo != "" {
		text += " until " + line.ValidTo
	}
	return text
}
