// Package identities takes a ledger, and returns the curated repo identities and the candidates for
// new ones, as answers and as the files that pi-session-graph reads.
package identities

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"astore/extract/record"
	"astore/load/encode"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/transform/ledger"
)

// Identities is what the sidecar says, identity by identity.
type Identities struct {
	Identities []Identity `json:"identities"`
	// OtherEvents name no identity, such as repo moves and rejections.
	OtherEvents []Event `json:"otherEvents"`
	// Problems are those of the sidecar, its contradictions among them.
	Problems []quality.Problem `json:"problems"`
}

// Identity is one project that a person has named.
type Identity struct {
	ID           string          `json:"id"`
	StableName   string          `json:"stableName"`
	DisplayName  string          `json:"displayName"`
	Description  encode.Nullable `json:"description"`
	Confidence   string          `json:"confidence"`
	Sessions     int32           `json:"sessions"`
	Observations []Observation   `json:"observations"`
	Events       []Event         `json:"events"`
}

// Observation is where an identity lived, and when.
type Observation struct {
	ID         string          `json:"id"`
	Path       encode.Nullable `json:"path"`
	Bucket     encode.Nullable `json:"bucket"`
	Remote     encode.Nullable `json:"remoteUrl"`
	ValidFrom  record.Time     `json:"validFrom"`
	ValidTo    record.Time     `json:"validTo"`
	Confidence string          `json:"confidence"`
	Metadata   json.RawMessage `json:"metadata"`
}

// Event is something that happened to a project.
type Event struct {
	ID          string          `json:"id"`
	Type        string          `json:"eventType"`
	FromPath    encode.Nullable `json:"fromPath"`
	ToPath      encode.Nullable `json:"toPath"`
	Time        record.Time     `json:"timestamp"`
	Confidence  string          `json:"confidence"`
	NeedsReview bool            `json:"manualReviewRequired"`
	Summary     encode.Nullable `json:"summary"`
}

// NewIdentities lists the identities by stable name.
func NewIdentities(l *ledger.ProjectTables) *Identities {
	observations := observationsByIdentity(l)
	events := eventsByIdentity(l)
	byKey := l.ProjectsByKey()
	answer := &Identities{Identities: []Identity{}, OtherEvents: encode.List(events[""]), Problems: sidecarProblems(l)}
	for _, identity := range l.RepoIdentities {
		shown := Identity{
			ID:           identity.ID,
			StableName:   identity.StableName,
			DisplayName:  identity.Name(),
			Description:  encode.Nullable(identity.Description),
			Confidence:   identity.Confidence,
			Observations: encode.List(observations[identity.ID]),
			Events:       encode.List(events[identity.ID]),
		}
		if project := byKey[identity.StableName]; project != nil {
			shown.Sessions = project.Sessions
		}
		answer.Identities = append(answer.Identities, shown)
	}
	slices.SortFunc(answer.Identities, func(a, b Identity) int { return cmp.Compare(a.StableName, b.StableName) })
	return answer
}

// observationsByIdentity lists each identity's observations, the earliest first.
func observationsByIdentity(l *ledger.ProjectTables) map[string][]Observation {
	byIdentity := map[string][]Observation{}
	for _, o := range l.RepoObservations {
		byIdentity[o.IdentityID] = append(byIdentity[o.IdentityID], Observation{
			ID:         o.ID,
			Path:       encode.Nullable(o.Path),
			Bucket:     encode.Nullable(o.Bucket),
			Remote:     encode.Nullable(o.Remote),
			ValidFrom:  o.ValidFrom,
			ValidTo:    o.ValidTo,
			Confidence: o.Confidence,
			Metadata:   o.Metadata,
		})
	}
	for _, observations := range byIdentity {
		slices.SortStableFunc(observations, func(a, b Observation) int { return cmp.Compare(a.ValidFrom, b.ValidFrom) })
	}
	return byIdentity
}

// eventsByIdentity lists each event under the one or two identities that it names, the earliest
// first. Those that name none are under the empty id.
func eventsByIdentity(l *ledger.ProjectTables) map[string][]Event {
	byIdentity := map[string][]Event{}
	for _, e := range l.RepoEvents {
		event := Event{
			ID:          e.ID,
			Type:        e.Type,
			FromPath:    encode.Nullable(e.FromPath),
			ToPath:      encode.Nullable(e.ToPath),
			Time:        e.Time,
			Confidence:  e.Confidence,
			NeedsReview: e.NeedsReview,
			Summary:     encode.Nullable(e.Summary),
		}
		first := cmp.Or(e.IdentityID, e.RelatedID)
		byIdentity[first] = append(byIdentity[first], event)
		if e.RelatedID != "" && e.RelatedID != first {
			byIdentity[e.RelatedID] = append(byIdentity[e.RelatedID], event)
		}
	}
	for _, events := range byIdentity {
		slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	}
	return byIdentity
}

func sidecarProblems(l *ledger.ProjectTables) []quality.Problem {
	var problems []record.Problem
	for _, problem := range l.Problems {
		if filepath.Base(problem.Path) == record.IdentityFile {
			problems = append(problems, problem)
		}
	}
	return quality.NewProblems(problems).Problems
}

func (o Observation) describe() string {
	text := string(cmp.Or(o.Path, o.Bucket, o.Remote))
	if o.ValidFrom != 0 || o.ValidTo != 0 {
		text += " (" + cmp.Or(o.ValidFrom.String(), "?") + " → " + cmp.Or(o.ValidTo.String(), "?") + ")"
	}
	return text
}

// Table has a row for each observation, and names the identity in the first. CSV has a row for each identity.
func (r *Identities) Table() render.Table {
	type row struct {
		stableName, displayName, place string
		sessions                       render.Cell
	}
	var rows []row
	for _, identity := range r.Identities {
		first := row{
			stableName:  identity.StableName,
			displayName: identity.DisplayName,
			sessions:    render.CountCell(identity.Sessions),
		}
		rows = append(rows, first)
		for i, observation := range identity.Observations {
			if i > 0 {
				rows = append(rows, row{})
			}
			rows[len(rows)-1].place = observation.describe()
		}
	}
	table := render.NewTable(rows,
		render.TextColumn("identity", "", func(r row) string { return r.stableName }),
		render.TextColumn("name", "", func(r row) string { return r.displayName }),
		render.NumberColumn("sessions", "", func(r row) render.Cell { return r.sessions }),
		render.TextColumn("where and when", "", func(r row) string { return r.place }),
	).IfEmpty("No identities. `astore repo-identity-candidates` proposes some.")
	table.CSV = new(render.NewTable(r.Identities,
		render.TextColumn("", "id", func(i Identity) string { return i.ID }),
		render.TextColumn("", "stableName", func(i Identity) string { return i.StableName }),
		render.TextColumn("", "displayName", func(i Identity) string { return i.DisplayName }),
		render.TextColumn("", "confidence", func(i Identity) string { return i.Confidence }),
		render.CountColumn("", "sessions", func(i Identity) int32 { return i.Sessions }),
		render.JSONColumn("observations", func(i Identity) []Observation { return i.Observations }),
	))
	for _, problem := range r.Problems {
		var line int32
		if problem.Line != nil {
			line = *problem.Line
		}
		table.Notes = append(table.Notes, fmt.Sprintf("%s:%d: %s", record.IdentityFile, line, problem.Message))
	}
	return table
}

// DescribeLine says in a few words what a line of the sidecar states.
func DescribeLine(line record.RepoLine) string {
	switch line.Kind {
	case record.RepoIdentityLine:
		return fmt.Sprintf("new identity %s (%s)", line.StableName, line.DisplayName)
	case record.RepoEventLine:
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
