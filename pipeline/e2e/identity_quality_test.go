package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"astore/fixtures"
)

// labelledFolder is a folder's line of testdata/candidate_cases.txt.
type labelledFolder struct {
	// project is the truth, and key the project that it has before any approval.
	project, key, path string
}

const casesHome = "/home/demo/"

// inventCase writes the sessions, manifests and sidecar lines of one case.
func (h *projectHome) inventCase(title string, lines []string) (folders []labelledFolder) {
	for _, line := range lines {
		fields := strings.Fields(line)
		switch kind, from, to := fields[0], casesHome+fields[1], casesHome+fields[2]; kind {
		case "move", "diverge", "repo_move":
			h.sessions++
			h.check(fixtures.AppendFile(h.path(".pi/agent/relocations.jsonl"), fmt.Appendf(nil,
				`{"ts":%q,"fromCwd":%q,"toCwd":%q,"mode":%q,"operationType":%[4]q,"sourceSession":"/s/%d.jsonl","destinationSession":"/s/%[5]d-moved.jsonl"}`+"\n",
				dayText(0), from, to, kind, h.sessions)))
		case "rename", "fork":
			h.curate(fmt.Sprintf(`{"kind":"repo-event","eventType":%q,"fromPath":%q,"toPath":%q}`, kind, from, to))
		default:
			folders = append(folders, h.inventFolder(title+": "+kind, from, fields[2], fields[3:]))
		}
	}
	return folders
}

func (h *projectHome) inventFolder(project, path, days string, facts []string) labelledFolder {
	var first, last int
	_, err := fmt.Sscanf(days, "%d-%d", &first, &last)
	h.check(err)
	folder, remote, commit := labelledFolder{project, path, path}, "", ""
	for _, fact := range facts {
		switch name, value, _ := strings.Cut(fact, "="); name {
		case "remote":
			remote, folder.key = "https://github.com/"+value, "github:"+value
		case "commit":
			commit = value
		}
	}
	if commit != "" {
		if remote == "" {
			folder.key = "path:" + path
		}
		h.curate(claimLine(folder.key, path, fmt.Sprintf(`,"confidence":"observed","remoteUrl":%q,"metadata":{"firstCommit":%q}`, remote, commit)))
	}
	if slices.Contains(facts, "curated") {
		folder.key = project
		h.curate(claimLine(project, path, ""))
	}
	h.work(path, remote, first, 1)
	h.work(path, remote, last, 1)
	return folder
}

// TestCandidateQuality puts all cases in one home, and counts pairs of projects. With -v it prints
// the figures of docs/projects.md.
func TestCandidateQuality(t *testing.T) {
	h := newProjectHome(t)
	text, err := os.ReadFile("testdata/candidate_cases.txt")
	h.check(err)
	cases, truth := strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:], map[string]string{}
	for _, c := range cases {
		lines := strings.Split(c, "\n")
		for _, folder := range h.inventCase(lines[0], lines[1:]) {
			truth[folder.key] = folder.project
		}
	}
	projects := h.minutes()
	expect(t, "projects", len(projects), len(truth))
	missed := map[[2]string]bool{}
	for a := range truth {
		for b := range truth {
			if a < b && truth[a] == truth[b] {
				missed[[2]string{a, b}] = true
			}
		}
	}
	wanted, right, wrong := len(missed), map[string]int{}, map[string]int{}
	for _, candidate := range h.candidates() {
		for i, a := range candidate.Projects {
			for _, b := range candidate.Projects[:i] {
				if pair := [2]string{min(a, b), max(a, b)}; missed[pair] {
					delete(missed, pair)
					right[candidate.Confidence]++
				} else {
					t.Logf("wrong, at %s: %s", candidate.Confidence, pair)
					wrong[candidate.Confidence]++
				}
			}
		}
	}
	for pair := range missed {
		t.Logf("missed: %s", pair)
	}
	found := wanted - len(missed)
	precision, recall := float64(found)/float64(found+wrong["high"]+wrong["medium"]+wrong["low"]), float64(found)/float64(wanted)
	t.Logf("%d cases, %d true pairs; right %v, wrong %v; precision %.2f, recall %.2f", len(cases), wanted, right, wrong, precision, recall)
	if len(cases) < 60 || precision < 0.88 || recall < 0.85 || wrong["high"] > 0 {
		t.Error("the candidates got worse")
	}
}
