package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"astore/extract/record"
	"astore/fixtures"
	"astore/reports/identities"
)

// projectHome is a home in which work is invented by folder and day.
type projectHome struct {
	*testHome
	sessions int
}

func newProjectHome(t *testing.T) *projectHome {
	t.Parallel()
	return &projectHome{testHome: newTestHome(t)}
}

func dayAt(day int) time.Time { return time.Date(2026, 1, 1+day, 9, 0, 0, 0, time.UTC) }

func dayText(day int) string { return dayAt(day).Format(time.RFC3339) }

// work writes a session with a row each minute, whose client recorded the remote if there is one.
func (h *projectHome) work(folder, remote string, day, minutes int) {
	h.sessions++
	id := fmt.Sprintf("00000000-0000-4000-a000-%012d", h.sessions)
	rows := fmt.Sprintf(`{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"timestamp":%[1]q,"cwd":%[3]q,"git":{"repository_url":%q}}}`+"\n",
		dayText(day), id, folder, remote)
	for minute := 1; minute <= minutes; minute++ {
		rows += fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"user_message","message":"%s %s %d"}}`+"\n",
			dayAt(day).Add(time.Duration(minute)*time.Minute).Format(time.RFC3339), fixtures.Canary, id, minute)
	}
	h.write(".codex/sessions/2026/01/01/rollout-2026-01-01T09-00-00-"+id+".jsonl", []byte(rows))
}

// minutes returns each project's active minutes, with ~ for the home.
func (h *projectHome) minutes() map[string]int {
	h.t.Helper()
	minutes := map[string]int{}
	for key, active := range h.active("project") {
		minutes[strings.ReplaceAll(key, h.dir, "~")] = int(active.Minutes())
	}
	return minutes
}

func (h *projectHome) curate(lines ...string) {
	h.t.Helper()
	h.check(fixtures.AppendFile(h.storePath(record.IdentityFile), []byte(strings.Join(lines, "\n")+"\n")))
}

// claimLine is an observation. more is further fields, each after a comma.
func claimLine(name, path, more string) string {
	return fmt.Sprintf(`{"kind":"repo-observation","stableName":%q,"path":%q%s}`, name, path, more)
}

func (h *projectHome) sidecar() string {
	data, _ := os.ReadFile(h.storePath(record.IdentityFile))
	return string(data)
}

func (h *projectHome) sidecarLines() (lines []record.RepoLine) {
	h.t.Helper()
	for text := range strings.Lines(h.sidecar()) {
		var line record.RepoLine
		h.check(json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

// expectNoAddition runs a command that must succeed and leave the sidecar as it is.
func (h *projectHome) expectNoAddition(args ...string) {
	h.t.Helper()
	before := h.sidecar()
	h.run(args...)
	expect(h.t, fmt.Sprint("the sidecar after ", args), h.sidecar(), before)
}

func (h *projectHome) expectFailure(code int, message string, args ...string) {
	h.t.Helper()
	got, _, stderr := h.try(args...)
	if got != code || !strings.Contains(stderr, message) {
		h.t.Fatalf("astore %v exited with %d and %q, want %d and %q", args, got, stderr, code, message)
	}
}

func (h *projectHome) candidates() []identities.Candidate {
	h.t.Helper()
	return ask[identities.Candidates](h.testHome, "repo-identity-candidates").Candidates
}

// git runs the real git in a folder of the home, which it makes.
func (h *projectHome) git(folder string, args ...string) string {
	h.t.Helper()
	h.check(os.MkdirAll(h.path(folder), 0o700))
	git := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	git.Dir, git.Env = h.path(folder), []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := git.CombinedOutput()
	if err != nil {
		h.t.Fatalf("git %v: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// repository makes one with two commits, and gives the first.
func (h *projectHome) repository(folder, remote string) (firstCommit string) {
	h.t.Helper()
	h.git(folder, "init", "--quiet")
	h.git(folder, "commit", "--allow-empty", "--message", "Begin "+folder)
	firstCommit = h.git(folder, "rev-parse", "HEAD")
	h.git(folder, "commit", "--allow-empty", "--message", "Go on")
	if remote != "" {
		h.git(folder, "remote", "add", "origin", remote)
	}
	return firstCommit
}
