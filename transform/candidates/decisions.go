package candidates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// Decision is a person's word that some folders are one project, or that they are not.
type Decision struct {
	// CandidateID and Paths say which folders. Either may be empty.
	CandidateID string
	Paths       []string
	// The rest is for an approval. The names override the candidate's.
	StableName, DisplayName string
	ValidFrom, ValidTo      record.Time
}

// ApprovalLines returns the lines that record an approval and are not in the sidecar yet. It returns an
// error if they would contradict what a person wrote before.
func ApprovalLines(l *ledger.ProjectTables, d Decision, now record.Time) ([]record.RepoLine, error) {
	candidate, err := candidateToApprove(l, d)
	if err != nil {
		return nil, err
	}
	d.StableName = cmp.Or(d.StableName, candidate.StableName)
	d.DisplayName = cmp.Or(d.DisplayName, candidate.DisplayName)
	metadata := repoidentity.Encode(repoidentity.Metadata{
		Source:      "approve-repo-identity",
		ApprovedAt:  now.String(),
		CandidateID: d.CandidateID,
	})

	var lines []record.RepoLine
	id := idOfName(&l.Identities, d.StableName)
	if id == "" {
		id = newIdentityID(&l.Identities, d.StableName)
		lines = append(lines, record.RepoLine{
			Kind:        record.RepoIdentityLine,
			ID:          id,
			StableName:  d.StableName,
			DisplayName: d.DisplayName,
			Confidence:  ledger.ByPerson,
			Metadata:    metadata,
		})
	}
	known := slices.Clone(l.RepoObservations)
	for _, claim := range approvedObservations(l, d, candidate) {
		claim.IdentityID = id
		claim.Confidence = ledger.ByPerson
		isKnown, err := compareWithCurated(&l.Identities, claim, known)
		if err != nil {
			return nil, err
		}
		if isKnown {
			continue
		}
		known = append(known, claim)
		lines = append(lines, record.RepoLine{
			Kind:       record.RepoObservationLine,
			IdentityID: id,
			StableName: d.StableName,
			Path:       claim.Path,
			Remote:     claim.Remote,
			ValidFrom:  claim.ValidFrom.String(),
			ValidTo:    claim.ValidTo.String(),
			Confidence: ledger.ByPerson,
			Evidence:   candidate.Evidence,
			Metadata:   metadata,
		})
	}
	return lines, nil
}

// candidateToApprove returns the candidate that a decision names. It is empty if the decision names
// none, and has only its stable name if it was approved before.
func candidateToApprove(l *ledger.ProjectTables, d Decision) (Candidate, error) {
	if d.CandidateID == "" {
		return Candidate{}, nil
	}
	candidate, err := findCandidate(l, d.CandidateID)
	if err == nil {
		return candidate, nil
	}
	for _, seen := range l.RepoObservations {
		if repoidentity.ParseMetadata(seen.Metadata).CandidateID != d.CandidateID {
			continue
		}
		name := l.IdentitiesByID()[seen.IdentityID].StableName
		if d.StableName != "" && d.StableName != name {
			return Candidate{}, fmt.Errorf("%s was approved as %q; to rename that, edit %s", d.CandidateID, name, record.IdentityFile)
		}
		return Candidate{StableName: name}, nil
	}
	return Candidate{}, err
}

func findCandidate(l *ledger.ProjectTables, id string) (Candidate, error) {
	for _, candidate := range Find(l) {
		if candidate.ID == id {
			return candidate, nil
		}
	}
	return Candidate{}, fmt.Errorf("there is no candidate %q now; `astore repo-identity-candidates` lists them", id)
}

func idOfName(l *ledger.Identities, stableName string) string {
	for _, identity := range l.RepoIdentities {
		if identity.StableName == stableName {
			return identity.ID
		}
	}
	return ""
}

// newIdentityID returns an id that spells out the name, or a hash if that would lose letters or is taken.
func newIdentityID(l *ledger.Identities, stableName string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(stableName), isSeparator)
	id := "repo_identity_" + strings.Join(words, "-")
	isASCII := !strings.ContainsFunc(stableName, func(r rune) bool { return r > unicode.MaxASCII })
	if len(words) == 0 || !isASCII || l.IdentitiesByID()[id] != nil {
		return repoidentity.HashedID(stableName)
	}
	return id
}

// approvedObservations returns a claim to each member's folders, to its remote for the sake of later
// clones, and to each path of the decision.
func approvedObservations(l *ledger.ProjectTables, d Decision, candidate Candidate) (claims []ledger.RepoObservation) {
	byKey := l.ProjectsByKey()
	for _, key := range candidate.Projects {
		member := newFeatures(0, byKey[key], nil)
		if member.Key == d.StableName && member.isCurated() {
			continue
		}
		for _, top := range member.tops {
			claim := ledger.RepoObservation{Path: top, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo}
			narrowToOwnTime(l, &claim, member, candidate.Projects)
			claims = append(claims, claim)
		}
		if remote := repoidentity.RemoteOf(key); remote != "" {
			claims = append(claims, ledger.RepoObservation{Remote: remote, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo})
		}
	}
	for _, path := range d.Paths {
		claims = append(claims, ledger.RepoObservation{Path: path, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo})
	}
	return claims
}

// narrowToOwnTime narrows a member's claim to a folder that held another project before or after it.
func narrowToOwnTime(l *ledger.ProjectTables, claim *ledger.RepoObservation, member *features, memberKeys []string) {
	folder := folderpath.Key(claim.Path)
	for i := range l.Projects {
		if slices.Contains(memberKeys, l.Projects[i].Key) {
			continue
		}
		for _, use := range l.Projects[i].History {
			if use.First == 0 || folderpath.Key(cmp.Or(use.Top, use.Folder)) != folder {
				continue
			}
			if use.Last < member.first {
				claim.ValidFrom = max(claim.ValidFrom, use.Last+1)
			} else if use.First > member.last {
				claim.ValidTo = record.Earliest(claim.ValidTo, use.First)
			}
		}
	}
}

// compareWithCurated reports whether a person has made the same claim before. It returns an error if
// one has made a rival claim.
func compareWithCurated(l *ledger.Identities, claim ledger.RepoObservation, known []ledger.RepoObservation) (bool, error) {
	isKnown := false
	for _, other := range known {
		overlap := other.Window().Intersect(claim.Window())
		if other.Confidence != ledger.ByPerson || overlap.IsEmpty() || !isSamePlace(claim, other) {
			continue
		}
		if other.IdentityID != claim.IdentityID {
			return false, fmt.Errorf("%s belongs to %q at that time; give that line of %s a validTo, and approve with --valid-from",
				cmp.Or(claim.Path, claim.Remote), l.IdentitiesByID()[other.IdentityID].StableName, record.IdentityFile)
		}
		isKnown = isKnown || overlap == claim.Window()
	}
	return isKnown, nil
}

// isSamePlace reports whether two claims are to one folder or, having none, to one remote.
func isSamePlace(a, b ledger.RepoObservation) bool {
	if a.Path == "" && b.Path == "" {
		return repoidentity.RemoteKey(a.Remote) == repoidentity.RemoteKey(b.Remote)
	}
	return folderpath.Key(a.Path) == folderpath.Key(b.Path)
}

// RejectionLines returns the line that records a rejection, unless the sidecar has it.
func RejectionLines(l *ledger.ProjectTables, d Decision, now record.Time) ([]record.RepoLine, error) {
	rejected := repoidentity.Metadata{
		Source:      "reject-repo-identity",
		CandidateID: d.CandidateID,
		Paths:       slices.Compact(slices.Sorted(slices.Values(d.Paths))),
	}
	if wasRejected(l.RepoEvents, rejected) {
		return nil, nil
	}
	names := rejected.Paths
	if d.CandidateID != "" {
		candidate, err := findCandidate(l, d.CandidateID)
		if err != nil {
			return nil, err
		}
		rejected.Projects = candidate.Projects
		rejected.Paths = candidate.Paths
		names = candidate.Projects
	}
	return []record.RepoLine{{
		Kind:        record.RepoEventLine,
		EventType:   distinctEvent,
		Timestamp:   now.String(),
		Confidence:  ledger.ByPerson,
		NeedsReview: new(false),
		Summary:     "Not one project: " + strings.Join(names, ", "),
		Metadata:    repoidentity.Encode(rejected),
	}}, nil
}

// wasRejected reports whether an event rejects the same candidate or, without one, the same paths.
func wasRejected(events []ledger.RepoEvent, rejected repoidentity.Metadata) bool {
	return slices.ContainsFunc(events, func(event ledger.RepoEvent) bool {
		earlier := repoidentity.ParseMetadata(event.Metadata)
		if event.Type != distinctEvent || earlier.CandidateID != rejected.CandidateID {
			return false
		}
		return rejected.CandidateID != "" || slices.Equal(earlier.Paths, rejected.Paths)
	})
}
