package projects

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// claim is a person's word that a folder, a bucket or a remote belongs to a project for some time.
type claim struct {
	project string
	valid   ledger.Window
	// rank orders rival claims: the higher wins, and of equal ones the earlier line.
	rank int
	line record.SourceLine
}

// claimIndex has lists of rival claims, each with the winner first.
type claimIndex map[string][]claim

func (x claimIndex) add(key string, c claim) { x[key] = append(x[key], c) }

// winner returns the project of the best claim that is valid at a time, or "".
func (x claimIndex) winner(key string, at *instant) string {
	for _, rival := range x[key] {
		if at.isIn(rival.valid) {
			return rival.project
		}
	}
	return ""
}

type claims struct {
	byFolder, byBucket, byRemote claimIndex
	conflicts                    []record.Problem
}

// newClaims indexes the lines that people wrote. What a scan or GitHub reported is no claim.
func newClaims(identities *repoidentity.Sidecar, repos *repositories) *claims {
	c := &claims{byFolder: claimIndex{}, byBucket: claimIndex{}, byRemote: claimIndex{}}
	// byClone has the claims that name both a remote and the top of one of its clones.
	byClone := claimIndex{}
	for i := range identities.RepoObservations {
		seen := &identities.RepoObservations[i]
		identity := identities.ByID(seen.IdentityID)
		if seen.Confidence == ledger.ByGitHub || repoidentity.IsScanOf(seen, identity) {
			continue
		}
		made := claim{
			project: identity.StableName,
			valid:   seen.Window(),
			rank:    claimRank(seen, identity),
			line:    identities.LineOf(seen.ID),
		}
		remote := repoidentity.RemoteKey(seen.Remote)
		switch {
		case seen.Path != "":
			c.byFolder.add(folderpath.Key(seen.Path), made)
			if remote != "" && !repos.isSubfolder(seen.Path, remote) {
				byClone.add(remote, made)
			}
		case seen.Bucket != "":
			c.byBucket.add(seen.Bucket, made)
		case remote != "":
			c.byRemote.add(remote, made)
		}
	}
	for _, index := range []claimIndex{c.byFolder, c.byBucket, c.byRemote} {
		for _, rivals := range index {
			slices.SortStableFunc(rivals, func(a, b claim) int { return cmp.Compare(b.rank, a.rank) })
			c.conflicts = append(c.conflicts, conflictsAmong(rivals)...)
		}
	}
	// A claim to one clone holds for the others too, unless the clones are curated as several projects.
	for remote, clones := range byClone {
		isSplit := slices.ContainsFunc(clones, func(other claim) bool { return other.project != clones[0].project })
		if !isSplit {
			c.byRemote[remote] = append(c.byRemote[remote], clones...)
		}
	}
	return c
}

var confidenceRanks = map[string]int{
	ledger.ByPerson:      5,
	ledger.Authoritative: 4,
	ledger.ByScan:        3,
	ledger.High:          3,
	ledger.Medium:        2,
	ledger.Low:           1,
}

// claimRank goes by the line's confidence; then by whether the identity is named as a project; then
// by whether a person declared it. Each weight is larger than those after it together.
func claimRank(seen *ledger.RepoObservation, identity *ledger.RepoIdentity) int {
	rank := 4 * confidenceRanks[seen.Confidence]
	if strings.HasPrefix(identity.StableName, "project:") {
		rank += 2
	}
	if identity.Confidence == ledger.ByPerson {
		rank++
	}
	return rank
}

// conflictsAmong returns a problem for each claim that loses some of its time to another project.
func conflictsAmong(rivals []claim) (problems []record.Problem) {
	for i, loser := range rivals {
		for _, winner := range rivals[:i] {
			if winner.project == loser.project || winner.valid.Intersect(loser.valid).IsEmpty() {
				continue
			}
			problems = append(problems, repoidentity.Conflict(loser.line, winner.line,
				"gives the same place to another identity at the same time, and wins; end one of them with validTo"))
			break
		}
	}
	return problems
}

// ofFolder returns the project that is claimed for the nearest path at or above a folder, or "".
func (c *claims) ofFolder(folder string, at *instant) string {
	if len(c.byFolder) == 0 && len(c.byBucket) == 0 {
		return ""
	}
	for above := range folderpath.SelfAndAncestors(folderpath.Key(folder)) {
		if project := c.byFolder.winner(above, at); project != "" {
			return project
		}
		if project := c.byBucket.winner(record.BucketOf(above), at); project != "" {
			return project
		}
	}
	return ""
}

// ofRemote returns the project that is claimed for the key of a remote, or "".
func (c *claims) ofRemote(key string, at *instant) string { return c.byRemote.winner(key, at) }
