package transform

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
)

func (l *Identities) identitiesByID() map[string]*RepoIdentity {
	byID := make(map[string]*RepoIdentity, len(l.RepoIdentities))
	for i := range l.RepoIdentities {
		byID[l.RepoIdentities[i].ID] = &l.RepoIdentities[i]
	}
	return byID
}

// ScanLines gives the lines that record what a scan found and the sidecar does not say yet. A new
// commit is no news; a new remote or history is.
func ScanLines(l *Identities, found []record.ScannedRepository, now record.Time) (lines []record.RepoLine) {
	identities, isNamed := l.identitiesByID(), map[string]bool{}
	lastScan, nameOfRemote := map[string]*RepoObservation{}, map[string]string{}
	for _, identity := range identities {
		isNamed[identity.StableName] = true
	}
	for i := range l.RepoObservations {
		if seen := &l.RepoObservations[i]; seen.isScanOf(identities[seen.IdentityID]) {
			lastScan[FolderKey(seen.Path)] = seen
			if remote := remoteKey(seen.Remote); remote != "" {
				nameOfRemote[remote] = cmp.Or(nameOfRemote[remote], identities[seen.IdentityID].StableName)
			}
		}
	}
	for _, repository := range found {
		if last := lastScan[FolderKey(repository.Path)]; last != nil && remoteKey(last.Remote) == remoteKey(repository.Remote) &&
			(repository.First.Hash == "" || metadataOf(last.Metadata).FirstCommit == repository.First.Hash) {
			continue
		}
		key, name := RepositoryName(repository.Remote, repository.Root)
		if key = cmp.Or(nameOfRemote[key], key); !isNamed[key] {
			isNamed[key], lines = true, append(lines, record.RepoLine{
				Kind: record.RepoIdentityNote, StableName: key, DisplayName: name, Confidence: byScan,
				Metadata: encoded(lineMetadata{Source: "repo-scan", ObservedAt: now.String()}),
			})
		}
		lines = append(lines, record.RepoLine{
			Kind: record.RepoObservationNote, StableName: key, Path: repository.Path, Remote: repository.Remote,
			ValidFrom: now.String(), Confidence: byScan, Metadata: encoded(scanMetadata(repository, now)),
		})
	}
	return lines
}

func scanMetadata(repository record.ScannedRepository, now record.Time) lineMetadata {
	first, last := repository.First, repository.Last
	metadata := lineMetadata{
		Source: "repo-scan", ObservedAt: now.String(), VCS: repository.VCS,
		FirstCommit: first.Hash, FirstCommitAt: first.Time.String(), FirstSubject: first.Subject,
		LastCommit: last.Hash, LastCommitAt: last.Time.String(), LastSubject: last.Subject,
	}
	if repository.Root != repository.Path {
		metadata.MainWorktree = repository.Root
	}
	if fullName := gitHubNameOf(repository.Remote); fullName != "" {
		owner, name, _ := strings.Cut(fullName, "/")
		metadata.GitHub = encoded(gitHubName{repository.Remote, "github.com", owner, name, fullName, remoteOf("github:" + fullName)})
	}
	return metadata
}

// gitHubNameOf gives the owner/name of a remote on GitHub, in lower case, or "".
func gitHubNameOf(remote string) string {
	if name, isOnGitHub := strings.CutPrefix(remoteKey(remote), "github:"); isOnGitHub && strings.Count(name, "/") == 1 {
		return name
	}
	return ""
}

// gitHubSubject is an identity and a repository that it has on GitHub.
type gitHubSubject struct{ identity, name string }

// gitHubSubjects lists them in the sidecar's order, and gives what GitHub last said of each.
func (l *Identities) gitHubSubjects() (subjects []gitHubSubject, said map[gitHubSubject]record.HostedRepository) {
	said, isListed := map[gitHubSubject]record.HostedRepository{}, map[gitHubSubject]bool{}
	for _, seen := range l.RepoObservations {
		subject := gitHubSubject{seen.IdentityID, gitHubNameOf(seen.Remote)}
		if seen.Confidence == byGitHub {
			metadata := metadataOf(seen.Metadata)
			said[subject], said[gitHubSubject{seen.IdentityID, metadata.AskedAs}] = metadata.hosted(), metadata.hosted()
		} else if subject.name != "" && !isListed[subject] {
			isListed[subject], subjects = true, append(subjects, subject)
		}
	}
	return subjects, said
}

// GitHubNames lists the repositories to ask GitHub about. Those never answered come first, so that
// a run that a rate limit cut short is taken up where it ended.
func GitHubNames(l *Identities) (names []string) {
	subjects, said := l.gitHubSubjects()
	slices.SortStableFunc(subjects, func(a, b gitHubSubject) int { return compareBool(said[a].ID != 0, said[b].ID != 0) })
	for _, subject := range subjects {
		names = appendNew(names, subject.name)
	}
	return names
}

// EnrichmentLines gives the lines that record what GitHub said and the sidecar does not say yet. A
// push is no news.
func EnrichmentLines(l *Identities, answers map[string]record.HostedRepository, now record.Time) (lines []record.RepoLine) {
	subjects, said := l.gitHubSubjects()
	identities := l.identitiesByID()
	for _, subject := range subjects {
		answer, isAnswered := answers[subject.name]
		before := said[subject]
		if before.PushedAt = answer.PushedAt; !isAnswered || before == answer {
			continue
		}
		stableName, current := identities[subject.identity].StableName, gitHubSubject{subject.identity, strings.ToLower(answer.FullName)}
		lines = append(lines, record.RepoLine{
			Kind: record.RepoObservationNote, StableName: stableName, Remote: answer.URL, ValidFrom: now.String(), Confidence: byGitHub,
			Metadata: encoded(lineMetadata{Source: byGitHub, AskedAs: subject.name, GitHub: encoded(answer)}),
		})
		if current != subject && before.FullName != answer.FullName {
			lines = append(lines, record.RepoLine{
				Kind: record.RepoEventNote, EventType: "rename", StableName: stableName, Confidence: byGitHub, NeedsReview: new(false),
				Summary: "Renamed on GitHub: " + subject.name + " -> " + answer.FullName, Metadata: encoded(lineMetadata{Source: byGitHub, ObservedAt: now.String()}),
			})
		}
		// Two lines of one identity, remote and time would have one id, and the second be lost.
		now++
	}
	return lines
}
