package repoidentity

import (
	"cmp"
	"strings"

	"astore/extract/record"
	"astore/transform/folderpath"
	"astore/transform/ledger"
)

// scanSource is the source in the metadata of a scan's lines.
const scanSource = "repo-scan"

// ScanLines returns the lines that record what a scan found and the sidecar does not say yet. A new
// commit needs no line; a new remote or first commit does.
func ScanLines(l *ledger.Identities, found []record.ScannedRepository, now record.Time) (lines []record.RepoLine) {
	isDeclared := map[string]bool{}
	for _, identity := range l.RepoIdentities {
		isDeclared[identity.StableName] = true
	}
	lastScans, namesByRemote := earlierScans(l)
	for _, repository := range found {
		if last := lastScans[folderpath.Key(repository.Path)]; last != nil && describes(last, repository) {
			continue
		}
		key, displayName := RepositoryName(repository.Remote, repository.Root)
		stableName := cmp.Or(namesByRemote[key], key)
		if !isDeclared[stableName] {
			isDeclared[stableName] = true
			lines = append(lines, record.RepoLine{
				Kind:        record.RepoIdentityLine,
				StableName:  stableName,
				DisplayName: displayName,
				Confidence:  ledger.ByScan,
				Metadata:    Encode(Metadata{Source: scanSource, ObservedAt: now.String()}),
			})
		}
		lines = append(lines, record.RepoLine{
			Kind:       record.RepoObservationLine,
			StableName: stableName,
			Path:       repository.Path,
			Remote:     repository.Remote,
			ValidFrom:  now.String(),
			Confidence: ledger.ByScan,
			Metadata:   Encode(scanMetadata(repository, now)),
		})
	}
	return lines
}

// earlierScans returns the last scan of each folder, and the first stable name that a scan gave to each remote.
func earlierScans(l *ledger.Identities) (byFolder map[string]*ledger.RepoObservation, namesByRemote map[string]string) {
	byFolder = map[string]*ledger.RepoObservation{}
	namesByRemote = map[string]string{}
	identities := l.IdentitiesByID()
	for i := range l.RepoObservations {
		line := &l.RepoObservations[i]
		identity := identities[line.IdentityID]
		if !IsScanOf(line, identity) {
			continue
		}
		byFolder[folderpath.Key(line.Path)] = line
		if remote := RemoteKey(line.Remote); remote != "" {
			namesByRemote[remote] = cmp.Or(namesByRemote[remote], identity.StableName)
		}
	}
	return byFolder, namesByRemote
}

// describes reports whether an earlier scan's line still fits a repository.
func describes(line *ledger.RepoObservation, repository record.ScannedRepository) bool {
	if RemoteKey(line.Remote) != RemoteKey(repository.Remote) {
		return false
	}
	return repository.First.Hash == "" || ParseMetadata(line.Metadata).FirstCommit == repository.First.Hash
}

func scanMetadata(repository record.ScannedRepository, now record.Time) Metadata {
	metadata := Metadata{
		Source:        scanSource,
		ObservedAt:    now.String(),
		VCS:           repository.VCS,
		FirstCommit:   repository.First.Hash,
		FirstCommitAt: repository.First.Time.String(),
		FirstSubject:  repository.First.Subject,
		LastCommit:    repository.Last.Hash,
		LastCommitAt:  repository.Last.Time.String(),
		LastSubject:   repository.Last.Subject,
	}
	if repository.Root != repository.Path {
		metadata.MainWorktree = repository.Root
	}
	if fullName := gitHubNameOf(repository.Remote); fullName != "" {
		owner, name, _ := strings.Cut(fullName, "/")
		metadata.GitHub = Encode(gitHubName{
			Raw:          repository.Remote,
			Host:         "github.com",
			Owner:        owner,
			Name:         name,
			FullName:     fullName,
			CanonicalURL: RemoteOf(gitHubPrefix + fullName),
		})
	}
	return metadata
}

// IsScanOf reports whether a scan wrote a line about an identity, and not a person. The validFrom of
// such a line is only the time of the scan.
func IsScanOf(line *ledger.RepoObservation, identity *ledger.RepoIdentity) bool {
	if line.Confidence != ledger.ByScan {
		return false
	}
	return isRepositoryName(identity.StableName) || ParseMetadata(line.Metadata).ObservedAt != ""
}
