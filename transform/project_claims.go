package transform

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"astore/extract/record"
)

// projectClaim credits a project for some time.
type projectClaim struct {
	window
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
		if seen.Confidence == byGitHub || seen.isScanOf(identity) {
			continue
		}
		made := projectClaim{window: seen.window(), project: identity.StableName, rank: claimRank(seen, identity), origin: c.origins[seen.ID]}
		if seen.Path != "" {
			all.byFolder[FolderKey(seen.Path)] = append(all.byFolder[FolderKey(seen.Path)], made)
		} else if seen.Bucket != "" {
			all.byBucket[seen.Bucket] = append(all.byBucket[seen.Bucket], made)
		}
		switch remote := remoteKey(seen.Remote); {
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

func (c *curation) identity(id string) *RepoIdentity { return &c.RepoIdentities[c.byID[id]] }

// reportContradictions names each claim that loses some of its time to another project.
func (c *curation) reportContradictions(rivals []projectClaim) {
	for i, loser := range rivals {
		for _, winner := range rivals[:i] {
			if shared := winner.within(loser.window); winner.project != loser.project && shared.from < shared.to {
				c.report(loser.origin, CodeIdentityConflict,
					"line %d gives the same place to another identity at the same time, and wins; end one of them with validTo", winner.origin.Line)
				break
			}
		}
	}
}

func (o *RepoObservation) window() window {
	return window{cmp.Or(o.ValidFrom, math.MinInt64), cmp.Or(o.ValidTo, math.MaxInt64)}
}

// isScanOf tells a scan's line, whose validFrom is only the day of the scan, from a person's.
func (o *RepoObservation) isScanOf(identity *RepoIdentity) bool {
	return o.Confidence == byScan && (isRepositoryName(identity.StableName) || metadataOf(o.Metadata).ObservedAt != "")
}

var confidenceRanks = map[string]int{byPerson: 5, Authoritative: 4, byScan: 3, High: 3, Medium: 2, Low: 1}

func claimRank(seen *RepoObservation, identity *RepoIdentity) int {
	rank := 4 * confidenceRanks[seen.Confidence]
	if strings.HasPrefix(identity.StableName, "project:") {
		rank += 2
	}
	if identity.Confidence == byPerson {
		rank++
	}
	return rank
}

// at gives the project claimed for the longest path at or above a folder. It narrows valid to the
// times for which that answer holds.
func (c *claims) at(folder string, time record.Time, valid *window) string {
	if len(c.byFolder) == 0 && len(c.byBucket) == 0 {
		return ""
	}
	for above := range lineOf(FolderKey(folder)) {
		if project := winnerAt(c.byFolder[above], time, valid); project != "" {
			return project
		}
		if len(c.byBucket) == 0 {
			continue
		}
		if project := winnerAt(c.byBucket[bucketOf(above)], time, valid); project != "" {
			return project
		}
	}
	return ""
}

func winnerAt(rivals []projectClaim, time record.Time, valid *window) string {
	for _, rival := range rivals {
		switch {
		case rival.has(time):
			*valid = valid.within(rival.window)
			return rival.project
		case time < rival.from:
			valid.to = min(valid.to, rival.from)
		default:
			valid.from = max(valid.from, rival.to)
		}
	}
	return ""
}

var bucketSeparators = strings.NewReplacer("/", "-", ":", "-")

// bucketOf encodes a folder, because a bucket's name cannot be decoded.
func bucketOf(key string) string {
	return "--" + bucketSeparators.Replace(strings.TrimPrefix(key, "/")) + "--"
}

// lineOf yields a FolderKey and then each folder above it.
func lineOf(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for above := key; above != "" && yield(above); {
			above = parentOf(above)
		}
	}
}

// parentOf gives the folder above a FolderKey, or "".
func parentOf(key string) string {
	switch end := strings.LastIndexByte(key, '/'); {
	case end > 0:
		return key[:end]
	case end == 0 && key != "/":
		return "/"
	}
	return ""
}
