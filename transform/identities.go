package transform

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"astore/extract/record"
)

// Identities are the curated repo identities, each list in the order of the sidecar.
type Identities struct {
	RepoIdentities   []RepoIdentity    `table:"repo_identities"`
	RepoObservations []RepoObservation `table:"repo_observations"`
	// RepoEvents end with the repo moves of the manifests.
	RepoEvents []RepoEvent `table:"repo_events"`
}

// RepoIdentity is a project that the sidecar names. Its StableName is the project's key.
type RepoIdentity struct {
	ID          string `db:"id"`
	StableName  string `db:"stable_name"`
	DisplayName string `db:"display_name"`
	Description string `db:"description"`
	Confidence  string `db:"confidence"`
	// Metadata, here and below, is a JSON object or nil.
	Metadata json.RawMessage `db:"metadata"`
}

// RepoObservation says where an identity lived, from ValidFrom up to but not at ValidTo.
type RepoObservation struct {
	ID         string          `db:"id"`
	IdentityID string          `db:"repo_identity_id"`
	Path       string          `db:"path"`
	Bucket     string          `db:"bucket"`
	Remote     string          `db:"remote_url"`
	ValidFrom  record.Time     `db:"valid_from"`
	ValidTo    record.Time     `db:"valid_to"`
	Confidence string          `db:"confidence"`
	Evidence   []string        `db:"evidence"`
	Metadata   json.RawMessage `db:"metadata"`
}

// RepoEvent is something that happened to a project. It changes no total.
type RepoEvent struct {
	ID         string      `db:"id"`
	Type       string      `db:"event_type"`
	IdentityID string      `db:"repo_identity_id"`
	RelatedID  string      `db:"related_repo_identity_id"`
	FromPath   string      `db:"from_path"`
	ToPath     string      `db:"to_path"`
	Time       record.Time `db:"time"`
	Confidence string      `db:"confidence"`
	// Source is record.IdentityFile, or the program that moved the repository.
	Source      string          `db:"source"`
	NeedsReview bool            `db:"manual_review_required"`
	Summary     string          `db:"summary"`
	Evidence    []string        `db:"evidence"`
	Metadata    json.RawMessage `db:"metadata"`
	// Move is the key of the manifest record behind the event, if there is one.
	Move record.Key `db:"relocation_key"`
}

// The confidences that say who wrote a line of the sidecar: a person, a scan or an enrichment.
const (
	byPerson = "manual"
	byScan   = "observed"
	byGitHub = "github-api"
)

// Codes of the problems that only the whole sidecar shows.
const (
	CodeIdentityConflict = "identity_conflict"
	CodeUnknownIdentity  = "unknown_identity"
)

// curation is the sidecar, with its references resolved.
type curation struct {
	Identities
	// byID and byName give an identity's index. An identity can have several ids.
	byID, byName map[string]int
	// origins has the line of each identity and observation, by id.
	origins  map[string]record.Origin
	problems []record.Problem
}

func newCuration(notes []record.RepoNote) *curation {
	c := &curation{byID: map[string]int{}, byName: map[string]int{}, origins: map[string]record.Origin{}}
	notes = sortedBy(notes, func(a, b *record.RepoNote) int { return compareOrigins(a.Origin, b.Origin) })
	// A line may name an identity that a later one declares.
	for _, step := range []struct {
		kind record.RepoNoteKind
		add  func(record.Origin, *record.RepoLine)
	}{
		{record.RepoIdentityNote, c.addIdentity},
		{record.RepoObservationNote, c.addObservation},
		{record.RepoEventNote, c.addEvent},
	} {
		for i := range notes {
			if notes[i].Content.Kind == step.kind {
				step.add(notes[i].Origin, &notes[i].Content)
			}
		}
	}
	return c
}

func (c *curation) report(at record.Origin, code, format string, args ...any) {
	c.problems = append(c.problems, record.Problem{
		File: at.File, Path: at.Path, Line: at.Line, Code: code, Message: fmt.Sprintf(format, args...),
	})
}

func hashedIdentityID(stableName string) string { return record.PublicID("repo_identity", stableName) }

func (c *curation) addIdentity(at record.Origin, line *record.RepoLine) {
	id := cmp.Or(line.ID, hashedIdentityID(line.StableName))
	if first, isTaken := c.byID[id]; isTaken && c.RepoIdentities[first].StableName != line.StableName {
		c.report(at, CodeIdentityConflict, "line %d gives this id to another stableName, and keeps it", c.origins[id].Line)
		id = hashedIdentityID(line.StableName)
	}
	index, isKnown := c.byName[line.StableName]
	if !isKnown {
		index = len(c.RepoIdentities)
		c.byName[line.StableName] = index
		c.RepoIdentities = append(c.RepoIdentities, RepoIdentity{
			ID: id, StableName: line.StableName, Confidence: cmp.Or(line.Confidence, byPerson), Metadata: line.Metadata,
		})
	}
	identity := &c.RepoIdentities[index]
	if line.DisplayName != "" && identity.DisplayName != "" && line.DisplayName != identity.DisplayName && line.Confidence != byScan {
		c.report(at, CodeIdentityConflict, "line %d gives this identity another displayName, which is kept", c.origins[identity.ID].Line)
	}
	identity.DisplayName, identity.Description = cmp.Or(identity.DisplayName, line.DisplayName), cmp.Or(identity.Description, line.Description)
	if _, isTaken := c.byID[id]; !isTaken {
		c.byID[id], c.origins[id] = index, at
	}
}

// resolve gives the id of the identity that a line names, or "" if it names none that exists. A
// stable name needs no line of its own.
func (c *curation) resolve(at record.Origin, id, stableName, confidence string) string {
	index, isKnown := c.byID[id]
	if stableName == "" {
		if index, isNamed := c.namedByHash(id); isNamed && !isKnown {
			return c.RepoIdentities[index].ID
		}
		if !isKnown {
			if id != "" {
				c.report(at, CodeUnknownIdentity, "no repo-identity has the id that this line names")
			}
			return ""
		}
		return c.RepoIdentities[index].ID
	}
	if isKnown && c.RepoIdentities[index].StableName != stableName {
		c.report(at, CodeIdentityConflict, "line %d gives this id to another stableName; the name on this line is used", c.origins[id].Line)
	}
	if _, isNamed := c.byName[stableName]; !isNamed {
		c.addIdentity(at, &record.RepoLine{StableName: stableName, Confidence: confidence})
	}
	return c.RepoIdentities[c.byName[stableName]].ID
}

// namedByHash finds an identity that has an id of its own by the id that its name would give it.
func (c *curation) namedByHash(id string) (int, bool) {
	if _, isKnown := c.byID[id]; isKnown || id == "" {
		return 0, false
	}
	index := slices.IndexFunc(c.RepoIdentities, func(identity RepoIdentity) bool { return hashedIdentityID(identity.StableName) == id })
	return index, index >= 0
}

func (c *curation) addObservation(at record.Origin, line *record.RepoLine) {
	identity := c.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	id := record.PublicID("repo_obs", cmp.Or(line.IdentityID, identity), line.Path, line.Bucket, line.Remote, line.ValidFrom, line.ValidTo)
	if _, isRepeat := c.origins[id]; isRepeat || identity == "" {
		return
	}
	c.origins[id] = at
	c.RepoObservations = append(c.RepoObservations, RepoObservation{
		ID: id, IdentityID: identity, Path: line.Path, Bucket: line.Bucket, Remote: line.Remote,
		ValidFrom: writtenTime(line.ValidFrom), ValidTo: writtenTime(line.ValidTo),
		Confidence: cmp.Or(line.Confidence, byPerson), Evidence: line.Evidence, Metadata: line.Metadata,
	})
}

func (c *curation) addEvent(at record.Origin, line *record.RepoLine) {
	identity := c.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	related := c.resolve(at, line.RelatedID, line.RelatedName, line.Confidence)
	id := record.PublicID("repo_event", line.EventType, cmp.Or(line.IdentityID, identity), cmp.Or(line.RelatedID, related),
		line.FromPath, line.ToPath, line.Timestamp, line.Summary)
	if _, isRepeat := c.origins[id]; isRepeat {
		return
	}
	c.origins[id] = at
	c.RepoEvents = append(c.RepoEvents, RepoEvent{
		ID: id, Type: line.EventType, IdentityID: identity, RelatedID: related, FromPath: line.FromPath, ToPath: line.ToPath,
		Time: writtenTime(line.Timestamp), Confidence: cmp.Or(line.Confidence, byPerson), Source: record.IdentityFile,
		NeedsReview: line.NeedsReview == nil || *line.NeedsReview, Summary: line.Summary, Evidence: line.Evidence, Metadata: line.Metadata,
	})
}

func writtenTime(text string) record.Time {
	if text == "" {
		return 0
	}
	time, _ := record.ParseTime([]byte(text))
	return time
}

func (d *derivation) deriveIdentities() {
	projects := d.places.projects
	d.ledger.Identities = projects.curation.Identities
	d.ledger.Problems = append(d.ledger.Problems, projects.curation.problems...)
	for _, move := range d.ledger.Moves() {
		if move.Relation != record.RepoMove {
			continue
		}
		from, to := cmp.Or(move.SourceRepo, move.FromCwd), cmp.Or(move.TargetRepo, move.ToCwd)
		d.ledger.RepoEvents = append(d.ledger.RepoEvents, RepoEvent{
			ID:   record.PublicID("repo_event", "repo_move", move.Time.String(), from, to, move.Source, move.Destination),
			Type: "move", FromPath: from, ToPath: to, Time: move.Time, Confidence: move.Confidence, Source: move.Tool,
			Summary: "Repo moved: " + from + " -> " + to, Move: move.Key,
		})
	}
	projects.addHistory(d.ledger)
}
