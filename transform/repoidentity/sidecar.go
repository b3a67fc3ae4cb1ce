// Package repoidentity takes the lines of the repo identity sidecar and returns the identities that
// they describe. It also names repositories, and returns the lines that a scan or GitHub adds.
package repoidentity

import (
	"cmp"
	"fmt"
	"slices"

	"astore/extract/record"
	"astore/transform/ledger"
)

// The codes of the problems that only the whole sidecar shows.
const (
	codeConflict        = "identity_conflict"
	codeUnknownIdentity = "unknown_identity"
)

// Sidecar is the sidecar with its references resolved.
type Sidecar struct {
	ledger.Identities
	// Problems are the lines that contradict an earlier one, or refer to nothing.
	Problems []record.Problem

	// byID and byName have indexes of RepoIdentities. An identity can have several ids.
	byID, byName map[string]int
	// lines has the line of each identity, observation and event, by id.
	lines map[string]record.SourceLine
}

// Read resolves the sidecar's lines. Where two contradict each other, the earlier one wins.
func Read(records []record.RepoRecord) *Sidecar {
	s := &Sidecar{byID: map[string]int{}, byName: map[string]int{}, lines: map[string]record.SourceLine{}}
	records = ledger.InFileOrder(records, func(r *record.RepoRecord) record.SourceLine { return r.SourceLine })
	addAll := func(kind record.RepoLineKind, add func(record.SourceLine, *record.RepoLine)) {
		for i := range records {
			if records[i].Content.Kind == kind {
				add(records[i].SourceLine, &records[i].Content)
			}
		}
	}
	// Identities come first, because a line may name one that a later line declares.
	addAll(record.RepoIdentityLine, s.addIdentity)
	addAll(record.RepoObservationLine, s.addObservation)
	addAll(record.RepoEventLine, s.addEvent)
	return s
}

// ByID returns the identity that has an id, or nil.
func (s *Sidecar) ByID(id string) *ledger.RepoIdentity { return s.lookUp(s.byID, id) }

// ByName returns the identity that has a stable name, or nil.
func (s *Sidecar) ByName(name string) *ledger.RepoIdentity { return s.lookUp(s.byName, name) }

func (s *Sidecar) lookUp(index map[string]int, key string) *ledger.RepoIdentity {
	if at, isKnown := index[key]; isKnown {
		return &s.RepoIdentities[at]
	}
	return nil
}

// LineOf returns the line that first had an id.
func (s *Sidecar) LineOf(id string) record.SourceLine { return s.lines[id] }

// WithMoves returns the identities, with an event added for each move of a repository in the manifests.
func (s *Sidecar) WithMoves(relocations []record.Relocation) ledger.Identities {
	identities := s.Identities
	identities.RepoEvents = slices.Clone(identities.RepoEvents)
	for _, move := range ledger.SortMoves(relocations) {
		if move.Relation != record.RepoMove {
			continue
		}
		from := cmp.Or(move.SourceRepo, move.FromCwd)
		to := cmp.Or(move.TargetRepo, move.ToCwd)
		identities.RepoEvents = append(identities.RepoEvents, ledger.RepoEvent{
			ID:         record.PublicID("repo_event", "repo_move", move.Time.String(), from, to, move.Source, move.Destination),
			Type:       "move",
			FromPath:   from,
			ToPath:     to,
			Time:       move.Time,
			Confidence: move.Confidence,
			Source:     move.Tool,
			Summary:    "Repo moved: " + from + " -> " + to,
			Move:       move.Key,
		})
	}
	return identities
}

// Conflict returns the problem of a line that another contradicts. what goes on from "line N".
func Conflict(at, other record.SourceLine, what string) record.Problem {
	return problemAt(at, codeConflict, fmt.Sprintf("line %d %s", other.Line, what))
}

func problemAt(at record.SourceLine, code, message string) record.Problem {
	return record.Problem{File: at.File, Path: at.Path, Line: at.Line, Code: code, Message: message}
}

func (s *Sidecar) reportConflict(at record.SourceLine, otherID, what string) {
	s.Problems = append(s.Problems, Conflict(at, s.lines[otherID], what))
}

// HashedID returns the id of an identity that was given none.
func HashedID(stableName string) string { return record.PublicID("repo_identity", stableName) }

func (s *Sidecar) addIdentity(at record.SourceLine, line *record.RepoLine) {
	id := cmp.Or(line.ID, HashedID(line.StableName))
	if holder := s.ByID(id); holder != nil && holder.StableName != line.StableName {
		s.reportConflict(at, id, "gives this id to another stableName, and keeps it")
		id = HashedID(line.StableName)
	}
	if s.ByName(line.StableName) == nil {
		s.byName[line.StableName] = len(s.RepoIdentities)
		s.RepoIdentities = append(s.RepoIdentities, ledger.RepoIdentity{
			ID:         id,
			StableName: line.StableName,
			Confidence: cmp.Or(line.Confidence, ledger.ByPerson),
			Metadata:   line.Metadata,
		})
	}
	identity := s.ByName(line.StableName)
	identity.DisplayName = cmp.Or(identity.DisplayName, line.DisplayName)
	identity.Description = cmp.Or(identity.Description, line.Description)
	if line.DisplayName != "" && line.DisplayName != identity.DisplayName && line.Confidence != ledger.ByScan {
		s.reportConflict(at, identity.ID, "gives this identity another displayName, which is kept")
	}
	if s.ByID(id) == nil {
		s.byID[id] = s.byName[line.StableName]
		s.lines[id] = at
	}
}

// resolve returns the id of the identity that a line names, or "" if it names none that exists. A
// stable name declares its identity, and so needs no line of its own.
func (s *Sidecar) resolve(at record.SourceLine, id, stableName, confidence string) string {
	identity := s.ByID(id)
	if stableName == "" {
		if identity != nil {
			return identity.ID
		}
		if id != "" {
			s.Problems = append(s.Problems, problemAt(at, codeUnknownIdentity, "no repo-identity has the id that this line names"))
		}
		return ""
	}
	if identity != nil && identity.StableName != stableName {
		s.reportConflict(at, id, "gives this id to another stableName; the name on this line is used")
	}
	if s.ByName(stableName) == nil {
		s.addIdentity(at, &record.RepoLine{StableName: stableName, Confidence: confidence})
	}
	return s.ByName(stableName).ID
}

func (s *Sidecar) addObservation(at record.SourceLine, line *record.RepoLine) {
	identityID := s.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	id := record.PublicID("repo_obs",
		cmp.Or(line.IdentityID, identityID), line.Path, line.Bucket, line.Remote, line.ValidFrom, line.ValidTo)
	if _, isRepeat := s.lines[id]; isRepeat || identityID == "" {
		return
	}
	s.lines[id] = at
	s.RepoObservations = append(s.RepoObservations, ledger.RepoObservation{
		ID:         id,
		IdentityID: identityID,
		Path:       line.Path,
		Bucket:     line.Bucket,
		Remote:     line.Remote,
		ValidFrom:  parseTime(line.ValidFrom),
		ValidTo:    parseTime(line.ValidTo),
		Confidence: cmp.Or(line.Confidence, ledger.ByPerson),
		Evidence:   line.Evidence,
		Metadata:   line.Metadata,
	})
}

func (s *Sidecar) addEvent(at record.SourceLine, line *record.RepoLine) {
	identityID := s.resolve(at, line.IdentityID, line.StableName, line.Confidence)
	relatedID := s.resolve(at, line.RelatedID, line.RelatedName, line.Confidence)
	id := record.PublicID("repo_event", line.EventType, cmp.Or(line.IdentityID, identityID), cmp.Or(line.RelatedID, relatedID),
		line.FromPath, line.ToPath, line.Timestamp, line.Summary)
	if _, isRepeat := s.lines[id]; isRepeat {
		return
	}
	s.lines[id] = at
	s.RepoEvents = append(s.RepoEvents, ledger.RepoEvent{
		ID:          id,
		Type:        line.EventType,
		IdentityID:  identityID,
		RelatedID:   relatedID,
		FromPath:    line.FromPath,
		ToPath:      line.ToPath,
		Time:        parseTime(line.Timestamp),
		Confidence:  cmp.Or(line.Confidence, ledger.ByPerson),
		Source:      record.IdentityFile,
		NeedsReview: line.NeedsReview == nil || *line.NeedsReview,
		Summary:     line.Summary,
		Evidence:    line.Evidence,
		Metadata:    line.Metadata,
	})
}

// parseTime returns 0 for a time that was left out. Extract has checked the others.
func parseTime(text string) record.Time {
	if text == "" {
		return 0
	}
	time, _ := record.ParseTime([]byte(text))
	return time
}
