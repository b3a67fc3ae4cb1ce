package transform

import (
	"cmp"
	"fmt"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// Codes of the problems that only the whole sidecar shows.
const (
	CodeIdentityConflict = "identity_conflict"
	CodeUnknownIdentity  = "unknown_identity"
)

// curation is the sidecar, with its references resolved.
type curation struct {
	ledger.Identities
	// byID and byName give an identity's index. An identity can have several ids.
	byID, byName map[string]int
	// origins has the line of each identity and observation, by id.
	origins  map[string]record.SourceLine
	problems []record.Problem
}

func newCuration(notes []record.RepoRecord) *curation {
	c := &curation{byID: map[string]int{}, byName: map[string]int{}, origins: map[string]record.SourceLine{}}
	notes = sliceutil.SortedBy(notes, func(a, b *record.RepoRecord) int { return ledger.CompareLines(a.SourceLine, b.SourceLine) })
	// A line may name an identity that a later one declares.
	for _, step := range []struct {
		kind record.RepoNoteKind
		add  func(record.SourceLine, *record.RepoLine)
	}{
		{record.RepoIdentityNote, c.addIdentity},
		{record.RepoObservationNote, c.addObservation},
		{record.RepoEventNote, c.addEvent},
	} {
		for i := range notes {
			if notes[i].Content.Kind == step.kind {
				step.add(notes[i].SourceLine, &notes[i].Content)
			}
		}
	}
	return c
}

func (c *curation) report(at record.SourceLine, code, format string, args ...any) {
	c.problems = append(c.problems, record.Problem{
		File: at.File, Path: at.Path, Line: at.Line, Code: code, Message: fmt.Sprintf(format, args...),
	})
}

func (c *curation) addIdentity(at record.SourceLine, line *record.RepoLine) {
	id := cmp.Or(line.ID, repoidentity.HashedID(line.StableName))
	if first, isTaken := c.byID[id]; isTaken && c.RepoIdentities[first].StableName != line.StableName {
		c.report(at, CodeIdentityConflict, "line %d gives this id to another stableName, and keeps it", c.origins[id].Line)
		id = repoidentity.HashedID(line.StableName)
	}
	index, isKnown := c.byName[line.StableName]
	if !isKnown {
		index = len(c.RepoIdentities)
		c.byName[line.StableName] = index
		c.RepoIdentities = append(c.RepoIdentities, ledger.RepoIdentity{
			ID: id, StableName: line.StableName, Confidence: cmp.Or(line.Confidence, ledger.ByPerson), Metadata: line.Metadata,
		})
	}
	identity := &c.RepoIdentities[index]
	if line.DisplayName != "" && identity.DisplayName != "" && line.DisplayName != identity.DisplayName && line.Confidence != ledger.ByScan {
		c.report(at, CodeIdentityConflict, "line %d gives this identity another displayName, which is kept", c.origins[identity.ID].Line)
	}
	identity.DisplayName, identity.Description = cmp.Or(identity.DisplayName, line.DisplayName), cmp.Or(identity.Description, line.Description)
	if _, isTaken := c.byID[id]; !isTaken {
		c.byID[id], c.origins[id] = index, at
	}
}

// resolve gives the id of the identity that a line names, or "" if it names none that exists. A
// stable name needs no line of its own.
func (c *curation) resolve(at record.SourceLine, id, stableName, confidence string) string {
	index, isKnown := c.byID[id]
	switch {
	case stableName == "" && isKnown:
		return c.RepoIdentities[index].ID
	case stableName == "":
		if id != "" {
			c.report(at, CodeUnknownIdentity, "no repo-identity has the id that this line names")
		}
		return ""
	}
	if isKnown && c.RepoIdentities[index].StableName != stableName {
		c.report(at, CodeIdentityConflict, "line %d gives this id to another stableName; the name on this line is used", c.origins[id].Line)
	}
	if _, isNamed := c.byName[stableName]; !isNamed {
		c.addIdentity(at, &record.RepoLine{StableName: stableName, Confidence: confidence})
	}
	return c.RepoIdentities[c.byName[stableName]].ID
}

func (c *curation) addObservation(at record.SourceLine, line *record.RepoLine) {
	identity := c.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	id := record.PublicID("repo_obs", cmp.Or(line.IdentityID, identity), line.Path, line.Bucket, line.Remote, line.ValidFrom, line.ValidTo)
	if _, isRepeat := c.origins[id]; isRepeat || identity == "" {
		return
	}
	c.origins[id] = at
	c.RepoObservations = append(c.RepoObservations, ledger.RepoObservation{
		ID: id, IdentityID: identity, Path: line.Path, Bucket: line.Bucket, Remote: line.Remote,
		ValidFrom: writtenTime(line.ValidFrom), ValidTo: writtenTime(line.ValidTo),
		Confidence: cmp.Or(line.Confidence, ledger.ByPerson), Evidence: line.Evidence, Metadata: line.Metadata,
	})
}

func (c *curation) addEvent(at record.SourceLine, line *record.RepoLine) {
	identity := c.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	related := c.resolve(at, line.RelatedID, line.RelatedName, line.Confidence)
	id := record.PublicID("repo_event", line.EventType, cmp.Or(line.IdentityID, identity), cmp.Or(line.RelatedID, related),
		line.FromPath, line.ToPath, line.Timestamp, line.Summary)
	if _, isRepeat := c.origins[id]; isRepeat {
		return
	}
	c.origins[id] = at
	c.RepoEvents = append(c.RepoEvents, ledger.RepoEvent{
		ID: id, Type: line.EventType, IdentityID: identity, RelatedID: related, FromPath: line.FromPath, ToPath: line.ToPath,
		Time: writtenTime(line.Timestamp), Confidence: cmp.Or(line.Confidence, ledger.ByPerson), Source: record.IdentityFile,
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

func (c *curation) identity(id string) *ledger.RepoIdentity { return &c.RepoIdentities[c.byID[id]] }
