package repoidentity

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// ScanLines returns the lines that record what a scan found and the sidecar does not say yet. A new
// commit is no news; a new remote or history is.
func ScanLines(l *ledger.Identities, found []record.ScannedRepository, now record.Time) (lines []record.RepoLine) {
	identities, isNamed := l.IdentitiesByID(), map[string]bool{}
	lastScan, nameOfRemote := map[string]*ledger.RepoObservation{}, map[string]string{}
	for _, identity := range identities {
		isNamed[identity.StableName] = true
	}
	for i := range l.RepoObservations {
		if seen := &l.RepoObservations[i]; IsScanOf(seen, identities[seen.IdentityID]) {
			lastScan[folderpath.Key(seen.Path)] = seen
			if remote := RemoteKey(seen.Remote); remote != "" {
				nameOfRemote[remote] = cmp.Or(nameOfRemote[remote], identities[seen.IdentityID].StableName)
			}
		}
	}
	for _, repository := range found {
		if last := lastScan[folderpath.Key(repository.Path)]; last != nil && RemoteKey(last.Remote) == RemoteKey(repository.Remote) &&
			(repository.First.Hash == "" || ParseMetadata(last.Metadata).FirstCommit == repository.First.Hash) {
			continue
		}
		key, name := RepositoryName(repository.Remote, repository.Root)
		if key = cmp.Or(nameOfRemote[key], key); !isNamed[key] {
			isNamed[key], lines = true, append(lines, record.RepoLine{
				Kind: record.RepoIdentityNote, StableName: key, DisplayName: name, Confidence: ledger.ByScan,
				Metadata: Encode(Metadata{Source: "repo-scan", ObservedAt: now.String()}),
			})
		}
		lines = append(lines, record.RepoLine{
			Kind: record.RepoObservationNote, StableName: key, Path: repository.Path, Remote: repository.Remote,
			ValidFrom: now.String(), Confidence: ledger.ByScan, Metadata: Encode(scanMetadata(repository, now)),
		})
	}
	return lines
}

func scanMetadata(repository record.ScannedRepository, now record.Time) Metadata {
	first, last := repository.First, repository.Last
	metadata := Metadata{
		Source: "repo-scan", ObservedAt: now.String(), VCS: repository.VCS,
		FirstCommit: first.Hash, FirstCommitAt: first.Time.String(), FirstSubject: first.Subject,
		LastCommit: last.Hash, LastCommitAt: last.Time.String(), LastSubject: last.Subject,
	}
	if repository.Root != repository.Path {
		metadata.MainWorktree = repository.Root
	}
	if fullName := gitHubNameOf(repository.Remote); fullName != "" {
		owner, name, _ := strings.Cut(fullName, "/")
		metadata.GitHub = Encode(gitHubName{repository.Remote, "github.com", owner, name, fullName, RemoteOf("github:" + fullName)})
	}
	return metadata
}

// gitHubNameOf returns the owner/name of a remote on GitHub, in lower case, or "".
func gitHubNameOf(remote string) string {
	if name, isOnGitHub := strings.CutPrefix(RemoteKey(remote), "github:"); isOnGitHub && strings.Count(name, "/") == 1 {
		return name
	}
	return ""
}

// gitHubSubject is an identity and a repository that it has on GitHub.
type gitHubSubject struct{ identity, name string }

// gitHubSubjects lists them in the sidecar's order, and gives what GitHub last said of each.
func gitHubSubjects(l *ledger.Identities) (subjects []gitHubSubject, said map[gitHubSubject]record.HostedRepository) {
	said, isListed := map[gitHubSubject]record.HostedRepository{}, map[gitHubSubject]bool{}
	for _, seen := range l.RepoObservations {
		subject := gitHubSubject{seen.IdentityID, gitHubNameOf(seen.Remote)}
		if seen.Confidence == ledger.ByGitHub {
			metadata := ParseMetadata(seen.Metadata)
			said[subject], said[gitHubSubject{seen.IdentityID, metadata.AskedAs}] = metadata.hosted(), metadata.hosted()
		} else if subject.name != "" && !isListed[subject] {
			isListed[subject], subjects = true, append(subjects, subject)
		}
	}
	return subjects, said
}

// GitHubNames lists the repositories to ask GitHub about. Those never answered come first, so that
// a run that a rate limit cut short is taken up where it ended.
func GitHubNames(l *ledger.Identities) (names []string) {
	subjects, said := gitHubSubjects(l)
	slices.SortStableFunc(subjects, func(a, b gitHubSubject) int { return sliceutil.FalseFirst(said[a].ID != 0, said[b].ID != 0) })
	for _, subject := range subjects {
		names = sliceutil.AppendNew(names, subject.name)
	}
	return names
}

// EnrichmentLines returns the lines that record what GitHub said and the sidecar does not say yet. A
// push is no news.
func EnrichmentLines(l *ledger.Identities, answers map[string]record.HostedRepository, now record.Time) (lines []record.RepoLine) {
	subjects, said := gitHubSubjects(l)
	identities := l.IdentitiesByID()
	for _, subject := range subjects {
		answer, isAnswered := answers[subject.name]
		before := said[subject]
		if before.PushedAt = answer.PushedAt; !isAnswered || before == answer {
			continue
		}
		stableName, current := identities[subject.identity].StableName, gitHubSubject{subject.identity, strings.ToLower(answer.FullName)}
		lines = append(lines, record.RepoLine{
			Kind: record.RepoObservationNote, StableName: stableName, Remote: answer.URL, ValidFrom: now.String(), Confidence: ledger.ByGitHub,
			Metadata: Encode(Metadata{Source: ledger.ByGitHub, AskedAs: subject.name, GitHub: Encode(answer)}),
		})
		if current != subject && before.FullName != answer.FullName {
			lines = append(lines, record.RepoLine{
				Kind: record.RepoEventNote, EventType: "rename", StableName: stableName, Confidence: ledger.ByGitHub, NeedsReview: new(false),
				Summary: "Renamed on GitHub: " + subject.name + " -> " + answer.FullName, Metadata: Encode(Metadata{Source: ledger.ByGitHub, ObservedAt: now.String()}),
			})
		}
		// Two lines of one identity, remote and time would have one id, and the second be lost.
		now++
	}
	return lines
}

// IsScanOf tells a scan's line, whose validFrom is only the day of the scan, from a person's.
func IsScanOf(o *ledger.RepoObservation, identity *ledger.RepoIdentity) bool {
	return o.Confidence == ledger.ByScan && (isRepositoryName(identity.StableName) || ParseMetadata(o.Metadata).ObservedAt != "")
}
