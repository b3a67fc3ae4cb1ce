package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// The source of a diverge is a choice, and the newest comes first.
func TestResumeShowsBranchesAsAChoice(t *testing.T) {
	h := newLineageHome(t)
	scratch := h.start("pi", "/w/scratch", 0)
	beacon := goOn(scratch.Move("/w/beacon", false), time.Hour)
	h.expectOffers(everyProject, oneThread(beacon))
	lab := goOn(beacon.Move("/w/lab", true), time.Hour)
	h.expectOffers(everyProject, oneThread(lab, beacon))
	goOn(beacon, 5*time.Hour)
	h.note(".pi/agent/relocation-lineages.jsonl", `{"type":"lineage_named","root":%q,"currentSession":%q,"name":"main line"}`, asWritten(scratch), asWritten(beacon))
	answer := h.expectOffers([]string{"/w/scratch"}, oneThread(beacon, lab))
	expect(t, "thread", []string{answer.Threads[0].Label, answer.Threads[0].Status}, []string{"main line", "branch-choices"})

	h.run("logical-threads")
	if page := string(h.read(".pi/agent/session-graph/logical-threads.md")); !strings.Contains(page, beacon.Path[len(beacon.Path)-18:]) {
		t.Errorf("the report does not name the file to resume:\n%s", page)
	}
}

// A file that is gone is never offered, whether or not the store has noticed.
func TestResumeNeverOffersAFileThatIsGone(t *testing.T) {
	h := newLineageHome(t)
	first := h.start("pi", "/w/a", 0)
	second := goOn(first.Move("/w/b", false), time.Hour)
	third := goOn(second.Move("/w/c", false), time.Hour)
	h.run("build")
	h.remove(second.Path)
	h.expectOffers(everyProject, oneThread(third))
	h.remove(third.Path)
	h.expectOffers([]string{"--all", "--no-refresh"})
	expect(t, "status", h.expectOffers(everyProject, oneThread(first)).Threads[0].Status, "recoverable-only")
	expect(t, "marks once the copies are gone", h.marks(), []string{"/w/a superseded", "/w/b superseded"})

	backup := h.backUp(first)
	h.remove(first.Path)
	expect(t, "threads elsewhere", h.expectOffers(everyProject).Elsewhere, 1)
	h.remove(backup)
	expect(t, "threads gone", h.expectOffers(everyProject).Gone, 1)
	expect(t, "status", h.column("SELECT status || coalesce(recommended_session_id, '') AS v FROM threads"), []string{"no-target"})
}

func TestAForkIsAChoiceOnceItsParentGoesOn(t *testing.T) {
	for _, provider := range []string{"claude", "codex", "pi"} {
		t.Run(provider, func(t *testing.T) {
			h := newLineageHome(t)
			parent := h.start(provider, "/w/a", 0)
			if provider != "pi" {
				parent.Subagent().Turn(1).Save()
				h.expectOffers(everyProject, oneThread(parent.Save()))
			}
			fork := goOn(parent.Fork(time.Hour), 0)
			goOn(parent, 3*time.Hour)
			h.expectOffers(everyProject, oneThread(parent, fork))
		})
	}
}

func TestResumePicksTheProject(t *testing.T) {
	h := newLineageHome(t)
	h.write("atlas/.git/config", nil)
	h.write("atlas/.git/HEAD", []byte("ref: refs/heads/main\n"))
	h.write("atlas/web/index.html", nil)
	h.write("atlas/docs/index.md", nil)
	top, web := h.start("claude", h.path("atlas"), 0), h.start("codex", h.path("atlas/web"), 1)
	other, home := h.start("pi", "/w/atlas-two", 2), h.start("pi", h.dir, 3)
	for _, name := range []string{"atlas", "ATLAS", "~/atlas", h.path("atlas/web"), h.path("atlas/docs")} {
		h.expectOffers([]string{name}, oneThread(web), oneThread(top))
	}
	h.expectOffers([]string{"/w"}, oneThread(other))
	h.expectOffers([]string{"~/elsewhere"})
	expect(t, "threads not shown", h.expectOffers([]string{"--all", "--limit", "1"}, oneThread(home)).More, 3)
	code, _, message := h.try("resume", "atlsa")
	expect(t, "an unknown project: "+message, code, 1)
}

func TestResumeCommandSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	for _, name := range []string{`it's "a" $(exit 1) ; & * !x`, "two\nlines \x1b[31m'é\\"} {
		t.Run("", func(t *testing.T) {
			h := newLineageHome(t)
			h.check(os.Mkdir(h.path(name), 0o700))
			session := h.start("pi", h.path(name), 0)
			pasted := strings.Split(h.run("resume", "--all"), "\n")[2]
			expect(t, "the command in JSON", "    "+h.expectOffers(everyProject, oneThread(session)).Threads[0].Choices[0].Command, pasted)
			shell := exec.Command("bash", "--norc", "-c", `pi() { printf '%s|' "$PWD" "$@"; }; `+pasted)
			shell.Env = []string{"HOME=" + h.dir}
			seen, err := shell.Output()
			h.check(err)
			expect(t, "what the client sees", string(seen), h.path(name)+"|--session|"+h.path(session.Path)+"|")
		})
	}
}
