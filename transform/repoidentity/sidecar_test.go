package repoidentity_test

import (
	"testing"

	"astore/extract/record"
	"astore/transform/factstest"
	"astore/transform/repoidentity"
)

func TestIDsAreHashesOfWhatALineSays(t *testing.T) {
	b := factstest.New()
	claim := factstest.Claim("shop", "/w/shop")
	claim.ValidTo = "2026-04-01"
	b.Curate(claim, claim, record.RepoLine{Kind: record.RepoEventLine, EventType: "archive", StableName: "shop", Timestamp: "2026-04-02"})
	sidecar := repoidentity.Read(b.RepoRecords)
	id := record.PublicID("repo_identity", "shop")
	factstest.Expect(t, "identity", sidecar.ByName("shop").ID, id)
	factstest.Expect(t, "observations", len(sidecar.RepoObservations), 1)
	factstest.Expect(t, "observation", sidecar.RepoObservations[0].ID, record.PublicID("repo_obs", id, "/w/shop", "2026-04-01"))
	factstest.Expect(t, "event", sidecar.RepoEvents[0].ID, record.PublicID("repo_event", "archive", id, "2026-04-02"))
	factstest.Expect(t, "an event needs review by default", sidecar.RepoEvents[0].NeedsReview, true)
}

func TestContradictionsAndUnknownIDsAreProblems(t *testing.T) {
	b := factstest.New()
	b.Curate(
		record.RepoLine{Kind: record.RepoIdentityLine, ID: "x", StableName: "one", DisplayName: "One"},
		record.RepoLine{Kind: record.RepoIdentityLine, ID: "x", StableName: "two"},
		record.RepoLine{Kind: record.RepoIdentityLine, StableName: "one", DisplayName: "Uno"},
		record.RepoLine{Kind: record.RepoObservationLine, IdentityID: "nobody", Path: "/w"},
	)
	factstest.Expect(t, "problems", factstest.Problems(b.Ledger()), []string{"2 identity_conflict", "3 identity_conflict", "4 unknown_identity"})
	factstest.Expect(t, "the name of x", repoidentity.Read(b.RepoRecords).ByID("x").Name(), "One")
}
