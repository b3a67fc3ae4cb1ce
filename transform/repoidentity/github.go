package repoidentity

import (
	"slices"
	"strings"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/ledger"
)

// gitHubNameOf returns the owner/name of a remote on GitHub, in lower case, or "".
func gitHubNameOf(remote string) string {
	name, isOnGitHub := strings.CutPrefix(RemoteKey(remote), gitHubPrefix)
	if !isOnGitHub || strings.Count(name, "/") != 1 {
		return ""
	}
	return name
}

// gitHubRepo is a repository that an identity has on GitHub.
type gitHubRepo struct{ identityID, name string }

// gitHubRepos returns them in the sidecar's order, and what GitHub last answered about each.
func gitHubRepos(l *ledger.Identities) (repos []gitHubRepo, lastAnswers map[gitHubRepo]record.HostedRepository) {
	lastAnswers = map[gitHubRepo]record.HostedRepository{}
	for _, line := range l.RepoObservations {
		repo := gitHubRepo{identityID: line.IdentityID, name: gitHubNameOf(line.Remote)}
		if line.Confidence == ledger.ByGitHub {
			// A renamed repository answers under its new name, so the answer is filed under both.
			metadata := ParseMetadata(line.Metadata)
			lastAnswers[repo] = metadata.hosted()
			lastAnswers[gitHubRepo{identityID: line.IdentityID, name: metadata.AskedAs}] = metadata.hosted()
		} else if repo.name != "" {
			repos = append(repos, repo)
		}
	}
	return sliceutil.DistinctBy(repos, func(repo *gitHubRepo) gitHubRepo { return *repo }), lastAnswers
}

// GitHubNames returns the repositories to ask GitHub about. Those never answered come first, so that
// a run that a rate limit cut short is taken up where it ended.
func GitHubNames(l *ledger.Identities) (names []string) {
	repos, lastAnswers := gitHubRepos(l)
	slices.SortStableFunc(repos, func(a, b gitHubRepo) int {
		return sliceutil.FalseFirst(lastAnswers[a].ID != 0, lastAnswers[b].ID != 0)
	})
	for _, repo := range repos {
		names = sliceutil.AppendNew(names, repo.name)
	}
	return names
}

// EnrichmentLines returns the lines that record what GitHub answered and the sidecar does not say yet.
// A new push alone needs no line.
func EnrichmentLines(l *ledger.Identities, answers map[string]record.HostedRepository, now record.Time) (lines []record.RepoLine) {
	repos, lastAnswers := gitHubRepos(l)
	identities := l.IdentitiesByID()
	for _, repo := range repos {
		answer, isAnswered := answers[repo.name]
		last := lastAnswers[repo]
		last.PushedAt = answer.PushedAt
		if !isAnswered || answer == last {
			continue
		}
		stableName := identities[repo.identityID].StableName
		lines = append(lines, record.RepoLine{
			Kind:       record.RepoObservationLine,
			StableName: stableName,
			Remote:     answer.URL,
			ValidFrom:  now.String(),
			Confidence: ledger.ByGitHub,
			Metadata:   Encode(Metadata{Source: ledger.ByGitHub, AskedAs: repo.name, GitHub: Encode(answer)}),
		})
		if strings.ToLower(answer.FullName) != repo.name && answer.FullName != last.FullName {
			lines = append(lines, record.RepoLine{
				Kind:        record.RepoEventLine,
				EventType:   "rename",
				StableName:  stableName,
				Confidence:  ledger.ByGitHub,
				NeedsReview: new(false),
				Summary:     "Renamed on GitHub: " + repo.name + " -> " + answer.FullName,
				Metadata:    Encode(Metadata{Source: ledger.ByGitHub, ObservedAt: now.String()}),
			})
		}
		// Two lines of one identity, remote and time would have one id, and the second would be lost.
		now++
	}
	return lines
}
