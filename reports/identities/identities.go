package identities

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform"
)

// Identities is what the sidecar says, identity by identity.
type Identities struct {
	Identities []RepoIdentity `json:"identities"`
	// OtherEvents name no identity, such as repo moves and rejections.
	OtherEvents []RepoEvent `json:"otherEvents"`
	// Problems are those of the sidecar, its contradictions among them.
	Problems []quality.Problem `json:"problems"`

	observations, events int
}

// RepoIdentity is one identity.
type RepoIdentity struct {
	ID           string            `json:"id"`
	StableName   string            `json:"stableName"`
	DisplayName  string            `json:"displayName"`
	Description  load.Nullable     `json:"description"`
	Confidence   string            `json:"confidence"`
	Sessions     int32             `json:"sessions"`
	Observations []RepoObservation `json:"observations"`
	Events       []RepoEvent       `json:"events"`
}

// RepoObservation is where an identity lived, and when.
type RepoObservation struct {
	ID         string          `json:"id"`
	Path       load.Nullable   `json:"path"`
	Bucket     load.Nullable   `json:"bucket"`
	Remote     load.Nullable   `json:"remoteUrl"`
	ValidFrom  record.Time     `json:"validFrom"`
	ValidTo    record.Time     `json:"validTo"`
	Confidence string          `json:"confidence"`
	Metadata   json.RawMessage `json:"metadata"`
}

// RepoEvent is something that happened to a project.
type RepoEvent struct {
	ID          string        `json:"id"`
	Type        string        `json:"eventType"`
	FromPath    load.Nullable `json:"fromPath"`
	ToPath      load.Nullable `json:"toPath"`
	Time        record.Time   `json:"timestamp"`
	Confidence  string        `json:"confidence"`
	NeedsReview bool          `json:"manualReviewRequired"`
	Summary     load.Nullable `json:"summary"`
}

// NewIdentities lists the identities by stable name.
func NewIdentities(ledger *transform.Ledger) *Identities {
	observations, events := map[string][]RepoObservation{}, map[string][]RepoEvent{}
	for _, seen := range ledger.RepoObservations {
		observations[seen.IdentityID] = append(observations[seen.IdentityID], RepoObservation{
			seen.ID, load.Nullable(seen.Path), load.Nullable(seen.Bucket), load.Nullable(seen.Remote), seen.ValidFrom, seen.ValidTo, seen.Confidence, seen.Metadata,
		})
	}
	inOrder := slices.SortedStableFunc(slices.Values(ledger.RepoEvents), func(a, b transform.RepoEvent) int { return cmp.Compare(a.Time, b.Time) })
	for _, e := range inOrder {
		event := RepoEvent{e.ID, e.Type, load.Nullable(e.FromPath), load.Nullable(e.ToPath), e.Time, e.Confidence, e.NeedsReview, load.Nullable(e.Summary)}
		for _, identity := range slices.Compact([]string{cmp.Or(e.IdentityID, e.RelatedID), cmp.Or(e.RelatedID, e.IdentityID)}) {
			events[identity] = append(events[identity], event)
		}
	}
	answer := &Identities{
		Identities: []RepoIdentity{}, OtherEvents: load.List(events[""]), observations: len(ledger.RepoObservations), events: len(inOrder),
		Problems: quality.NewProblems(slices.DeleteFunc(slices.Clone(ledger.Problems), func(p record.Problem) bool {
			return filepath.Base(p.Path) != record.IdentityFile
		})).Problems,
	}
	projects := ledger.ProjectsByKey()
	for _, identity := range ledger.RepoIdentities {
		slices.SortStableFunc(observations[identity.ID], func(a, b RepoObservation) int { return cmp.Compare(a.ValidFrom, b.ValidFrom) })
		answer.Identities = append(answer.Identities, RepoIdentity{
			identity.ID, identity.StableName, identity.Name(), load.Nullable(identity.Description), identity.Confidence,
			cmp.Or(projects[identity.StableName], &transform.Project{}).Sessions, load.List(observations[identity.ID]), load.List(events[identity.ID]),
		})
	}
	slices.SortFunc(answer.Identities, func(a, b RepoIdentity) int { return cmp.Compare(a.StableName, b.StableName) })
	return answer
}

func (o RepoObservation) place() string {
	text := string(cmp.Or(o.Path, o.Bucket, o.Remote))
	if o.ValidFrom != 0 || o.ValidTo != 0 {
		text += " (" + cmp.Or(o.ValidFrom.String(), "?") + " → " + cmp.Or(o.ValidTo.String(), "?") + ")"
	}
	return text
}

func (e RepoEvent) markdown() string {
	what := string(e.Summary)
	if e.FromPath != "" || e.ToPath != "" {
		what = string(cmp.Or(e.FromPath, "?") + " → " + cmp.Or(e.ToPath, "?"))
	}
	marks := render.MarkdownText(e.Confidence)
	if e.NeedsReview {
		marks += ", review"
	}
	return cmp.Or(e.Time.String(), "undated") + " " + render.MarkdownText(e.Type) + ": " + render.MarkdownText(what) + " [" + marks + "]"
}

// Table lays out the answer.
func (r *Identities) Table() render.Table {
	table := render.Table{Columns: []render.Column{{Title: "identity"}, {Title: "name"}, {Title: "sessions", IsNumeric: true}, {Title: "where and when"}}}
	for _, identity := range r.Identities {
		row := []string{identity.StableName, identity.DisplayName, render.Count(identity.Sessions), ""}
		for i, seen := range identity.Observations {
			if i > 0 {
				table.Rows, row = append(table.Rows, row), make([]string, len(row))
			}
			row[3] = seen.place()
		}
		table.Rows = append(table.Rows, row)
	}
	if len(r.Identities) == 0 {
		table = render.Table{Notes: []string{"No identities. `astore repo-identity-candidates` proposes some."}}
	}
	table.Records = &render.Records{r.Identities, []string{"id", "stableName", "displayName", "confidence", "sessions", "observations"}}
	for _, problem := range r.Problems {
		table.Notes = append(table.Notes, fmt.Sprintf("%s:%d: %s", record.IdentityFile, *cmp.Or(problem.Line, new(int32)), problem.Message))
	}
	return table
}

// WriteIdentities writes repo-identities.md, in the store's folder and for pi-session-graph.
func WriteIdentities(edition *load.Edition, files load.Files) error {
	answer := NewIdentities(edition.Ledger)
	var text strings.Builder
	fmt.Fprintf(&text, "# Repo identity report\n\n%sIdentities: %d\nObservations: %d\nEvents: %d\n",
		render.Generated(edition), len(answer.Identities), answer.observations, answer.events)
	if len(answer.Problems) > 0 {
		text.WriteString("\n## Problems\n\n" + (&quality.Problems{Problems: answer.Problems}).Table().Markdown())
	}
	for _, identity := range answer.Identities {
		fmt.Fprintf(&text, "\n## %s\n\n- id: %s\n- stable name: %s\n- confidence: %s\n- sessions: %d\n", render.MarkdownText(identity.DisplayName),
			render.MarkdownText(identity.ID), render.MarkdownText(identity.StableName), render.MarkdownText(identity.Confidence), identity.Sessions)
		if identity.Description != "" {
			text.WriteString("- description: " + render.MarkdownText(string(identity.Description)) + "\n")
		}
		writeBullets(&text, "### Observations", identity.Observations, func(o RepoObservation) string {
			return render.MarkdownText(o.place()) + " [" + render.MarkdownText(o.Confidence) + "]"
		})
		writeBullets(&text, "### Events", identity.Events, RepoEvent.markdown)
	}
	if len(answer.OtherEvents) > 0 {
		writeBullets(&text, "## Events without an identity", answer.OtherEvents, RepoEvent.markdown)
	}
	const name = "repo-identities.md"
	if err := files(name, load.Text(text.String())); err != nil {
		return err
	}
	return files(filepath.Join(edition.GraphDir, name), load.Text(text.String()))
}

// writeBullets writes a list under a heading. A repo move has a record for each session, so repeats go.
func writeBullets[T any](text *strings.Builder, heading string, items []T, markdown func(T) string) {
	lines := []string{"none"}
	if len(items) > 0 {
		lines = nil
	}
	for _, item := range items {
		lines = append(lines, markdown(item))
	}
	text.WriteString("\n" + heading + "\n\n- " + strings.Join(slices.Compact(lines), "\n- ") + "\n")
}
