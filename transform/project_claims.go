package transform

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
)

// projectClaim credits a project for some time.
type projectClaim struct {
	ledger.Window
	project string
	// rank orders the claims to one folder: the higher wins, and of equal ones the earlier line.
	rank   int
	origin record.SourceLine
}

// claims are what people said, each list with its winner first.
type claims struct {
	byFolder, byBucket, byRemote map[string][]projectClaim
}

// newClaims indexes the observations that people wrote, and reports those that contradict each other.
func newClaims(c *curation, repositories *repositories) *claims {
	all := &claims{map[string][]projectClaim{}, map[string][]projectClaim{}, map[string][]projectClaim{}}
	beside := map[string][]projectClaim{}
	for i := range c.RepoObservations {
		seen := &c.RepoObservations[i]
		identity := c.identity(seen.IdentityID)
		if seen.Confidence == ledger.ByGitHub || repoidentity.IsScanOf(seen, identity) {
			continue
		}
		made := projectClaim{Window: seen.Window(), project: identity.StableName, rank: claimRank(seen, identity), origin: c.origins[seen.ID]}
		if seen.Path != "" {
			all.byFolder[folderpath.Key(seen.Path)] = append(all.byFolder[folderpath.Key(seen.Path)], made)
		} else if seen.Bucket != "" {
			all.byBucket[seen.Bucket] = append(all.byBucket[seen.Bucket], made)
		}
		switch remote := repoidentity.RemoteKey(seen.Remote); {
		case remote == "":
		case seen.Path == "" && seen.Bucket == "":
			all.byRemote[remote] = append(all.byRemote[remote], made)
		case seen.Path != "" && !repositories.isSubfolder(seen.Path, remote):
			beside[remote] = append(beside[remote], made)
		}
	}
	for _, index := range []map[string][]projectClaim{all.byFolder, all.byBucket, all.byRemote} {
		for _, rivals := range index {
			slices.SortStableFunc(rivals, func(a, b projectClaim) int { return cmp.Compare(b.rank, a.rank) })
			c.reportContradictions(rivals)
		}
	}
	// A remote beside a path speaks for the other clones, unless its clones are curated as several projects.
	for remote, list := range beside {
		if !slices.ContainsFunc(list, func(other projectClaim) bool { return other.project != list[0].project }) {
			all.byRemote[remote] = append(all.byRemote[remote], list...)
		}
	}
	return all
}

// reportContradictions names each claim that loses some of its time to another project.
func (c *curation) reportContradictions(rivals []projectClaim) {
	for i, loser := range rivals {
		for _, winner := range rivals[:i] {
			if shared := winner.Intersect(loser.Window); winner.project != loser.project && shared.From < shared.To {
				c.report(loser.origin, CodeIdentityConflict,
					"line %d gives the same place to another identity at the same time, and wins; end one of them with validTo", winner.origin.Line)
				break
			}
		}
	}
}

var confidenceRanks = map[string]int{ledger.ByPerson: 5, ledger.Authoritative: 4, ledger.ByScan: 3, ledger.High: 3, ledger.Medium: 2, ledger.Low: 1}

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

// at gives the project claimed for the longest path at or above a folder. It narrows valid to the
// times for which that answer holds.
func (c *claims) at(folder string, time record.Time, valid *ledger.Window) string {
	if len(c.byFolder) == 0 && len(c.byBucket) == 0 {
		return ""
	}
	for above := range folderpath.SelfAndAncestors(folderpath.Key(folder)) {
		if project := winnerAt(c.byFolder[above], time, valid); project != "" {
			return project
		}
		if len(c.byBucket) == 0 {
			continue
		}
		if project := winnerAt(c.byBucket[record.BucketOf(above)], time, valid); project != "" {
			return project
		}
	}
	return ""
}

func winnerAt(rivals []projectClaim, time record.Time, valid *ledger.Window) string {
	for _, rival := range rivals {
		switch {
		case rival.Contains(time):
			*valid = valid.Intersect(rival.Window)
			return rival.project
		case time < rival.From:
			valid.To = min(valid.To, rival.From)
		default:
			valid.From = max(valid.From, rival.To)
		}
	}
	return ""
}
