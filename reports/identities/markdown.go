package identities

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"astore/load/encode"
	"astore/load/output"
	"astore/reports/quality"
	"astore/reports/render"
)

// WriteIdentities writes repo-identities.md, in the store's folder and for pi-session-graph.
func WriteIdentities(in *output.Inputs, files output.Files) error {
	answer := NewIdentities(in.Ledger.ProjectTables())
	doc := render.NewDocument("Repo identity report")
	doc.Generated(in.Now, in.Zone)
	doc.Raw(fmt.Sprintf("Identities: %d\nObservations: %d\nEvents: %d",
		len(answer.Identities), len(in.Ledger.RepoObservations), len(in.Ledger.RepoEvents)))
	if len(answer.Problems) > 0 {
		problems := quality.Problems{Problems: answer.Problems}
		doc.Section("Problems", problems.Table())
	}
	for _, identity := range answer.Identities {
		addIdentity(doc, identity)
	}
	if len(answer.OtherEvents) > 0 {
		doc.Heading(2, "Events without an identity")
		doc.Bullets(bullets(answer.OtherEvents, Event.markdown)...)
	}
	const name = "repo-identities.md"
	content := encode.Text(doc.String())
	if err := files(name, content); err != nil {
		return err
	}
	return files(filepath.Join(in.GraphDir, name), content)
}

func addIdentity(doc *render.Document, identity Identity) {
	details := []string{
		"id: " + identity.ID,
		"stable name: " + identity.StableName,
		"confidence: " + identity.Confidence,
		fmt.Sprint("sessions: ", identity.Sessions),
	}
	if identity.Description != "" {
		details = append(details, "description: "+string(identity.Description))
	}
	doc.Heading(2, identity.DisplayName)
	doc.Bullets(bullets(details, render.MarkdownText)...)
	doc.Heading(3, "Observations")
	doc.Bullets(bullets(identity.Observations, Observation.markdown)...)
	doc.Heading(3, "Events")
	doc.Bullets(bullets(identity.Events, Event.markdown)...)
}

func (o Observation) markdown() string {
	return fmt.Sprintf("%s [%s]", render.MarkdownText(o.describe()), render.MarkdownText(o.Confidence))
}

func (e Event) markdown() string {
	what := string(e.Summary)
	if e.FromPath != "" || e.ToPath != "" {
		what = string(cmp.Or(e.FromPath, "?") + " → " + cmp.Or(e.ToPath, "?"))
	}
	confidence := e.Confidence
	if e.NeedsReview {
		confidence += ", review"
	}
	when := cmp.Or(e.Time.String(), "undated")
	return fmt.Sprintf("%s %s [%s]", when, render.MarkdownText(e.Type+": "+what), render.MarkdownText(confidence))
}

// WriteCandidates writes repo-identity-candidates.json and .md.
func WriteCandidates(in *output.Inputs, files output.Files) error {
	answer := NewCandidates(in.Ledger.ProjectTables(), in)
	doc := render.NewDocument("Repo identity candidates")
	doc.Generated(in.Now, in.Zone)
	doc.Paragraph(fmt.Sprint("Candidates: ", len(answer.Candidates)))
	for _, candidate := range answer.Candidates {
		addCandidate(doc, candidate)
	}
	if err := files("repo-identity-candidates.json", encode.JSON(answer)); err != nil {
		return err
	}
	return files("repo-identity-candidates.md", encode.Text(doc.String()))
}

func addCandidate(doc *render.Document, candidate Candidate) {
	metrics := candidate.Metrics
	details := []string{
		"Stable name: " + candidate.StableName,
		"Confidence: " + candidate.Confidence,
		fmt.Sprint("Manual approval required: ", candidate.NeedsApproval),
		fmt.Sprint("Sessions: ", metrics.Sessions),
		"Providers: " + strings.Join(metrics.Providers, ", "),
		"First/last: " + cmp.Or(metrics.First.String(), render.Unknown) + " → " + cmp.Or(metrics.Last.String(), render.Unknown),
	}
	doc.Heading(2, candidate.DisplayName)
	doc.Bullets(bullets(details, render.MarkdownText)...)
	doc.Paragraph("Paths:")
	doc.Bullets(bullets(candidate.Paths, render.MarkdownText)...)
	doc.Paragraph("Evidence:")
	doc.Bullets(bullets(candidate.Evidence, render.MarkdownText)...)
	doc.Paragraph("To approve it, or to reject it:")
	doc.Code(candidate.Approve, candidate.Reject)
}

// bullets returns each item's Markdown. It drops repeats, since a repo move has a record for each session.
func bullets[T any](items []T, markdown func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = markdown(item)
	}
	return slices.Compact(lines)
}
