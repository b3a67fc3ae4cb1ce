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

// ApprovalLines returns the lines that record an approval and are not in the sidecar yet. It refuses to
// write a contradiction.
func ApprovalLines(l *ledger.Ledger, d Decision, now record.Time) ([]record.RepoLine, error) {
	candidate, err := candidateToApprove(l, &d)
	if err != nil {
		return nil, err
	}
	metadata := repoidentity.Encode(repoidentity.Metadata{Source: "approve-repo-identity", ApprovedAt: now.String(), CandidateID: d.CandidateID})
	var lines []record.RepoLine
	id := idOfName(&l.Identities, d.StableName)
	if id == "" {
		id = newIdentityID(&l.Identities, d.StableName)
		lines = append(lines, record.RepoLine{
			Kind: record.RepoIdentityNote, ID: id, StableName: d.StableName, DisplayName: d.DisplayName, Confidence: ledger.ByPerson, Metadata: metadata,
		})
	}
	known := slices.Clone(l.RepoObservations)
	for _, seen := range approvedObservations(l, d, candidate) {
		seen.IdentityID, seen.Confidence = id, ledger.ByPerson
		if isSaid, err := compareWithCurated(&l.Identities, seen, known); err != nil {
			return nil, err
		} else if !isSaid {
			known, lines = append(known, seen), append(lines, record.RepoLine{
				Kind: record.RepoObservationNote, IdentityID: id, StableName: d.StableName, Path: seen.Path, Remote: seen.Remote,
				ValidFrom: seen.ValidFrom.String(), ValidTo: seen.ValidTo.String(), Confidence: ledger.ByPerson, Evidence: candidate.Evidence, Metadata: metadata,
			})
		}
	}
	return lines, nil
}

// candidateToApprove fills in the decision's names. The candidate is empty when none is named, or it
// was approved before.
func candidateToApprove(l *ledger.Ledger, d *Decision) (Candidate, error) {
	if d.CandidateID == "" {
		return Candidate{}, nil
	}
	candidate, err := findCandidate(l, d.CandidateID)
	if err == nil {
		d.StableName, d.DisplayName = cmp.Or(d.StableName, candidate.StableName), cmp.Or(d.DisplayName, candidate.DisplayName)
		return candidate, nil
	}
	for _, seen := range l.RepoObservations {
		if repoidentity.ParseMetadata(seen.Metadata).CandidateID == d.CandidateID {
			name := l.IdentitiesByID()[seen.IdentityID].StableName
			if d.StableName = cmp.Or(d.StableName, name); d.StableName != name {
				return Candidate{}, fmt.Errorf("%s was approved as %q; to rename that, edit %s", d.CandidateID, name, record.IdentityFile)
			}
			return Candidate{}, nil
		}
	}
	return Candidate{}, err
}

func findCandidate(l *ledger.Ledger, id string) (Candidate, error) {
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

// newIdentityID spells out the name, unless that would lose letters or give an id that is taken.
func newIdentityID(l *ledger.Identities, stableName string) string {
	words := strings.FieldsFunc(strings.ToLower(stableName), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := "repo_identity_" + strings.Join(words, "-")
	if len(words) == 0 || l.IdentitiesByID()[id] != nil || strings.ContainsFunc(stableName, func(r rune) bool { return r > unicode.MaxASCII }) {
		return repoidentity.HashedID(stableName)
	}
	return id
}

// approvedObservations claims the folders of each member, and its remote for the clones to come.
func approvedObservations(l *ledger.Ledger, d Decision, candidate Candidate) (list []ledger.RepoObservation) {
	projects := l.ProjectsByKey()
	for _, key := range candidate.Projects {
		member := projects[key]
		if member.Key == d.StableName && member.Kind == ledger.IdentityProject {
			continue
		}
		for _, top := range tops(member, nil) {
			seen := ledger.RepoObservation{Path: top, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo}
			leaveOthersTheirTime(l, &seen, member, candidate.Projects)
			list = append(list, seen)
		}
		if remote := repoidentity.RemoteOf(key); remote != "" {
			list = append(list, ledger.RepoObservation{Remote: remote, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo})
		}
	}
	for _, path := range d.Paths {
		list = append(list, ledger.RepoObservation{Path: path, ValidFrom: d.ValidFrom, ValidTo: d.ValidTo})
	}
	return list
}

// leaveOthersTheirTime narrows a claim to a folder that held another project before or after.
func leaveOthersTheirTime(l *ledger.Ledger, seen *ledger.RepoObservation, member *ledger.Project, members []string) {
	own, top := newFeatures(0, member, nil), folderpath.Key(seen.Path)
	for i := range l.Projects {
		if slices.Contains(members, l.Projects[i].Key) {
			continue
		}
		for _, use := range l.Projects[i].History {
			switch {
			case folderpath.Key(cmp.Or(use.Top, use.Folder)) != top || use.First == 0:
			case use.Last < own.first:
				seen.ValidFrom = max(seen.ValidFrom, use.Last+1)
			case use.First > own.last:
				seen.ValidTo = record.Earliest(seen.ValidTo, use.First)
			}
		}
	}
}

// compareWithCurated reports whether a person has said as much already, and fails if one has said otherwise.
func compareWithCurated(l *ledger.Identities, seen ledger.RepoObservation, known []ledger.RepoObservation) (isSaid bool, err error) {
	for _, other := range known {
		isSamePlace := folderpath.Key(other.Path) == folderpath.Key(seen.Path) && (seen.Path != "" || repoidentity.RemoteKey(other.Remote) == repoidentity.RemoteKey(seen.Remote))
		shared := other.Window().Intersect(seen.Window())
		switch {
		case other.Confidence != ledger.ByPerson || !isSamePlace || shared.From >= shared.To:
		case other.IdentityID != seen.IdentityID:
			return false, fmt.Errorf("%s belongs to %q at that time; give that line of %s a validTo, and approve with --valid-from",
				cmp.Or(seen.Path, seen.Remote), l.IdentitiesByID()[other.IdentityID].StableName, record.IdentityFile)
		case shared == seen.Window():
			isSaid = true
		}
	}
	return isSaid, nil
}

// RejectionLines returns the line that records a rejection, unless the sidecar has it.
func RejectionLines(l *ledger.Ledger, d Decision, now record.Time) ([]record.RepoLine, error) {
	rejected := repoidentity.Metadata{Source: "reject-repo-identity", CandidateID: d.CandidateID, Paths: slices.Compact(slices.Sorted(slices.Values(d.Paths)))}
	for _, event := range l.RepoEvents {
		if before := repoidentity.ParseMetadata(event.Metadata); event.Type == DistinctEvent &&
			before.CandidateID == d.CandidateID && (d.CandidateID != "" || slices.Equal(before.Paths, rejected.Paths)) {
			return nil, nil
		}
	}
	if d.CandidateID != "" {
		candidate, err := findCandidate(l, d.CandidateID)
		if err != nil {
			return nil, err
		}
		rejected.Projects, rejected.Paths = candidate.Projects, candidate.Paths
	}
	names := rejected.Projects
	if names == nil {
		names = rejected.Paths
	}
	return []record.RepoLine{{
		Kind: record.RepoEventNote, EventType: DistinctEvent, Timestamp: now.String(), Confidence: ledger.ByPerson, NeedsReview: new(false),
		Summary: "Not one project: " + strings.Join(names, ", "), Metadata: repoidentity.Encode(rejected),
	}}, nil
}
