package e2e

import (
	"os"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/pipeline/cli"
	"astore/reports/identities"
)

// renameHarbor works in a folder, and two days later under its new name.
func (h *projectHome) renameHarbor() {
	h.work("/w/harbor-old", "", 0, 10)
	h.work("/w/harbor", "", 2, 5)
}

// New sessions do not change which candidate an id means, and high sorts before medium.
func TestCandidatesAreRankedAndKeepTheirIds(t *testing.T) {
	h := newProjectHome(t)
	h.renameHarbor()
	before := h.candidates()
	expect(t, "the candidate", before[0].Evidence, []string{
		"same name but for a version or a mark of a copy: harbor-old ↔ harbor",
		"same parent directory: /w",
		"temporal continuity: /w/harbor-old until 2026-01-01, then /w/harbor from 2026-01-03",
	})

	h.repository("git/tadpole", "")
	h.work(h.path("git/tadpole"), "", 10, 1)
	h.run("build")
	h.check(os.Rename(h.path("git/tadpole"), h.path("git/bullfrog")))
	h.work(h.path("git/bullfrog"), "", 12, 1)
	h.work("/w/harbor", "", 13, 1)
	after := h.candidates()
	expect(t, "ranking", []string{after[0].StableName, after[0].Confidence, after[1].StableName, after[1].Confidence},
		[]string{"bullfrog", "high", "harbor", "medium"})
	expect(t, "the root commit of a folder that is gone", strings.HasPrefix(after[0].Evidence[0], "same root commit"), true)
	expect(t, "id", after[1].ID, before[0].ID)
	expect(t, "nothing is joined without approval", len(h.minutes()), 4)

	var written identities.Candidates
	h.check(json.Unmarshal(h.files(h.storePath(""))["repo-identity-candidates.json"], &written))
	expect(t, "the file", written.Candidates, after)
}

// Approving again adds no line, and an approved pair is not proposed again.
func TestApprovingJoinsOnce(t *testing.T) {
	h := newProjectHome(t)
	h.renameHarbor()
	const byHand = `{"kind":"repo-identity", "stableName":"harbor"}`
	h.write(".pi/agent/session-store/"+record.IdentityFile, []byte(byHand))
	approve := []string{"approve-repo-identity", "--candidate", h.candidates()[0].ID}
	h.expectFailure(cli.ExitRefused, "Would add: /w/harbor-old is harbor-2", approve...)
	expect(t, "the sidecar after a refusal", h.sidecar(), byHand)

	approve = append(approve, "--yes")
	h.run(approve...)
	expect(t, "what was there", strings.HasPrefix(h.sidecar(), byHand+"\n"), true)
	expect(t, "the id", h.sidecarLines()[1].ID, "repo_identity_harbor-2")
	expect(t, "minutes", h.minutes(), map[string]int{"harbor-2": 15})
	expect(t, "candidates", len(h.candidates()), 0)
	h.expectNoAddition(approve...)

	h.work("/w/harbor-v2", "", 5, 1)
	h.run("approve-repo-identity", "--candidate", h.candidates()[0].ID, "--path", "/w/more", "--yes")
	expect(t, "minutes with a later folder", h.minutes(), map[string]int{"harbor-2": 16})
	expect(t, "lines", len(h.sidecarLines()), 6)
}

func TestApprovingRefusesAContradiction(t *testing.T) {
	h := newProjectHome(t)
	h.work("/w/site", "", 0, 1)
	h.work("/w/site", "", 20, 2)
	h.curate(claimLine("classic", "/w/site", validTo(10)))
	approve := []string{"approve-repo-identity", "--stable-name", "new", "--display-name", "New", "--path", "/w/site", "--yes"}
	h.expectFailure(cli.ExitFailed, `/w/site belongs to "classic"`, approve...)
	h.run(append(approve, "--valid-from", dayText(10))...)
	expect(t, "minutes", h.minutes(), map[string]int{"classic": 1, "new": 2})
}

func TestARejectedCandidateIsNotProposedAgain(t *testing.T) {
	h := newProjectHome(t)
	h.renameHarbor()
	reject := []string{"reject-repo-identity", "--candidate", h.candidates()[0].ID}
	h.expectFailure(cli.ExitRefused, "Not one project", reject...)
	h.run(append(reject, "--yes")...)
	h.expectNoAddition(append(reject, "--yes")...)
	expect(t, "candidates", len(h.candidates()), 0)

	// Neither a new key nor a third folder that is like both brings the two together.
	h.work("/w/harbor", "https://github.com/me/harbor", 3, 1)
	h.work("/w/harbor-v2", "", 5, 1)
	candidates := h.candidates()
	expect(t, "folders of the only candidate", []int{len(candidates), len(candidates[0].Paths)}, []int{1, 2})
	h.run("reject-repo-identity", "--path", "/w/harbor-v2", "--path", "/w/harbor", "--path", "/w/harbor-old", "--yes")
	h.expectNoAddition("reject-repo-identity", "--path", "/w/harbor", "--path", "/w/harbor-old", "--path", "/w/harbor-v2", "--yes")
	expect(t, "candidates", len(h.candidates()), 0)
}

// A repeated scan adds no line. A scan finds linked work trees, and the oldest commit as the first.
func TestScanningRecordsEachRepositoryOnce(t *testing.T) {
	h := newProjectHome(t)
	first := h.repository("git/shop", "git@github.com:Acme/Shop.git")
	h.git("git/shop", "worktree", "add", "--quiet", h.path("git/trees/fix"))
	for _, folder := range []string{"git/a/b/c/deep", "git/a/b/c/d/too-deep", "git/node_modules/x"} {
		h.git(folder, "init", "--quiet")
	}
	h.write("git/jj/.jj/repo/store/git/config", []byte("[remote \"origin\"]\n\turl = https://git.example.com/jj\n"))
	h.run("scan-repos")
	found := map[string]string{}
	for _, line := range h.sidecarLines() {
		if line.Kind == record.RepoObservationLine {
			var metadata struct{ FirstCommit string }
			h.check(json.Unmarshal(line.Metadata, &metadata))
			found[strings.TrimPrefix(line.Path, h.dir)] = strings.ReplaceAll(line.StableName, h.dir, "~") + " " + metadata.FirstCommit
		}
	}
	expect(t, "observations", found, map[string]string{
		"/git/shop": "github:acme/shop " + first, "/git/trees/fix": "github:acme/shop " + first,
		"/git/a/b/c/deep": "path:~/git/a/b/c/deep ", "/git/jj": "git:git.example.com/jj ",
	})
	expect(t, "lines", len(h.sidecarLines()), 3+4)
	h.git("git/shop", "commit", "--allow-empty", "--message", "More")
	h.expectNoAddition("scan-repos")

	h.git("src/other", "init", "--quiet")
	h.env["AGENT_REPO_ROOTS"] = h.path("missing") + ":" + h.path("src")
	h.expectFailure(cli.ExitDone, "Cannot look in "+h.path("missing"), "scan-repos")
	expect(t, "lines", len(h.sidecarLines()), 4+5)
}

func TestAScanKeepsEarlierHistoryAndYieldsToPeople(t *testing.T) {
	h := newProjectHome(t)
	scanned := func(name, path, remote string, day int) {
		h.curate(claimLine(name, path, validFrom(day)+`,"confidence":"observed","remoteUrl":"`+remote+`"`))
	}
	for day := range 3 {
		scanned("github:acme/shop", "/w/shop", "git@github.com:acme/shop.git", 100+day)
	}
	scanned("github:acme/other", "/w/shop", "git@github.com:acme/other.git", 200)
	scanned("path:/w/kit", "/w/kit", "https://git.example.com/kit", 100)
	scanned("path:/w/kit-2", "/w/kit-2", "git@git.example.com:kit.git", 100)
	scanned("github:acme/lib", "/w/client/lib", "git@github.com:acme/lib.git", 100)
	h.curate(claimLine("client", "/w/client", ""))
	h.work("/w/shop/src", "", 0, 1)
	h.work("/w/shop", "", 201, 2)
	h.work("/w/kit", "", 1, 2)
	h.work("/w/kit-2", "", 2, 2)
	h.work("/w/client/lib", "", 3, 8)
	expect(t, "minutes", h.minutes(), map[string]int{"github:acme/shop": 1, "github:acme/other": 2, "path:/w/kit": 4, "client": 8})
	expect(t, "problems", h.problems(), nil)
}
