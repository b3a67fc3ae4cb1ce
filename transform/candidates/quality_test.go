package candidates_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"astore/extract/record"
	"astore/transform/candidates"
	"astore/transform/factstest"
	"astore/transform/ledger"
	"astore/transform/repoidentity"
	"astore/transform/totals"
)

const casesHome = "/home/demo/"

// addCase adds the sessions, moves and sidecar lines of one case of testdata/cases.txt. It records the
// true project of each folder, under the key that the folder has before any approval.
func addCase(t *testing.T, b *factstest.Builder, text string, truth map[string]string) {
	relations := map[string]record.Relation{"move": record.Moved, "diverge": record.Branched, "repo_move": record.RepoMove}
	lines := strings.Split(text, "\n")
	for _, line := range lines[1:] {
		fields := strings.Fields(line)
		kind := fields[0]
		from := casesHome + fields[1]
		to := casesHome + fields[2]
		switch {
		case relations[kind] != "":
			file := fmt.Sprint("/s/", len(b.Relocations))
			b.Relocate(record.Relocation{
				Time: factstest.At(0), Relation: relations[kind], FromCwd: from, ToCwd: to, Source: file, Destination: file + "-moved",
			})
		case kind == "rename" || kind == "fork":
			b.Curate(record.RepoLine{Kind: record.RepoEventLine, EventType: kind, FromPath: from, ToPath: to})
		default:
			project := lines[0] + ": " + kind
			truth[addFolder(t, b, project, from, fields[2], fields[3:])] = project
		}
	}
}

// addFolder returns the key of the folder's project.
func addFolder(t *testing.T, b *factstest.Builder, project, path, days string, known []string) string {
	var first, last int
	if _, err := fmt.Sscanf(days, "%d-%d", &first, &last); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for _, fact := range known {
		name, value, _ := strings.Cut(fact, "=")
		values[name] = value
	}
	key := path
	remote := ""
	if values["remote"] != "" {
		remote = "https://github.com/" + values["remote"]
		key = "github:" + values["remote"]
	}
	if commit := values["commit"]; commit != "" {
		key, _ = repoidentity.RepositoryName(remote, path)
		scan := factstest.Claim(key, path)
		scan.Confidence = ledger.ByScan
		scan.Remote = remote
		scan.Metadata = repoidentity.Encode(repoidentity.Metadata{FirstCommit: commit})
		b.Curate(scan)
	}
	if slices.Contains(known, "curated") {
		key = project
		b.Curate(factstest.Claim(project, path))
	}
	b.Work(path, remote, first, 1)
	b.Work(path, remote, last, 1)
	return key
}

// TestCandidateQuality puts all cases in one ledger, and counts pairs of projects. With -v it prints
// the figures of docs/projects.md.
func TestCandidateQuality(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	b := factstest.New()
	cases := strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:]
	truth := map[string]string{}
	for _, c := range cases {
		addCase(t, b, c, truth)
	}
	l := b.Ledger()
	factstest.Expect(t, "projects", len(factstest.Minutes(l, totals.ByProject)), len(truth))

	truePairs := 0
	for one := range truth {
		for other := range truth {
			if one < other && truth[one] == truth[other] {
				truePairs++
			}
		}
	}
	var right, proposed int
	for _, candidate := range candidates.Find(l.ProjectTables()) {
		for i, one := range candidate.Projects {
			for _, other := range candidate.Projects[:i] {
				proposed++
				switch {
				case truth[one] != "" && truth[one] == truth[other]:
					right++
				case candidate.Confidence == ledger.High:
					t.Errorf("wrong with high confidence: %s and %s", one, other)
				default:
					t.Logf("wrong with %s confidence: %s and %s", candidate.Confidence, one, other)
				}
			}
		}
	}
	precision := float64(right) / float64(proposed)
	recall := float64(right) / float64(truePairs)
	t.Logf("%d cases; precision %.2f (%d of %d), recall %.2f (%d of %d)", len(cases), precision, right, proposed, recall, right, truePairs)
	if len(cases) < 60 || precision < 0.88 || recall < 0.85 {
		t.Error("the candidates got worse")
	}
}
