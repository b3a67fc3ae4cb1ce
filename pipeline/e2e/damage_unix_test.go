//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"astore/fixtures"
	"astore/pipeline/cli"
)

func TestLinksAndPipes(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write("elsewhere/one.jsonl", lines(piHeader("one", "/src"), piReply(1)))
	h.write("real/b/two.jsonl", lines(piHeader("two", "/src"), piReply(2)))
	h.check(os.MkdirAll(h.path(".pi/agent"), 0o700))
	for link, target := range map[string]string{
		".pi/agent/sessions": "real", "real/linked": "elsewhere", "real/b/loop": "real", "elsewhere/loop": "elsewhere",
		"real/b/again.jsonl": "real/b/two.jsonl", "real/b/dangling.jsonl": "nowhere",
	} {
		h.check(os.Symlink(h.path(target), h.path(link)))
	}
	h.check(os.Link(h.path("real/b/two.jsonl"), h.path("real/b/hard.jsonl")))
	h.check(syscall.Mkfifo(h.path("real/b/x.jsonl"), 0o600))
	h.expectProblems("0 not_regular_file")
	h.expectOutput(110)
	expect(t, "sessions", len(ask[[]struct{}](h, "sql", "FROM sessions")), 2)
}

func TestAnUnreadableFileKeepsItsHistory(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(piFile, lines(piHeader("one", "/src"), piReply(1)))
	h.expectOutput(10)
	// Permissions do not stop root, but a link to itself stops everyone.
	h.check(os.Rename(h.path(piFile), h.path("saved")))
	h.check(os.Symlink(h.path(piFile), h.path(piFile)))
	h.expectProblems("0 unreadable")
	expect(t, "rows still present", len(ask[[]struct{}](h, "sql", "FROM events WHERE present")), 2)
	h.check(os.Rename(h.path("saved"), h.path(piFile)))
	h.expectProblems()
	h.expectOutput(10)
}

// command runs astore as a process of its own, which testscript.Main has put on PATH.
func (h *testHome) command(script string) *exec.Cmd {
	command := exec.Command("sh", "-c", script)
	command.Env = []string{"PATH=" + os.Getenv("PATH")}
	for name, value := range h.env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// expectOldStore checks that a failed run changed no answer, and that the next one mends all.
func (h *testHome) expectOldStore(invented *fixtures.Home) {
	h.t.Helper()
	h.expectOutput(10, "--no-refresh")
	h.run("run")
	h.expectOutput(10 + invented.Tokens["claude"][1] + invented.Tokens["codex"][1] + invented.Tokens["pi"][1])
	for name := range h.files(h.path(".pi")) {
		if strings.Contains(name, "astore-work") || strings.Contains(name, "tmp") {
			h.t.Fatalf("%s was left behind", name)
		}
	}
}

func homeWithWorkToRead(t *testing.T) (*testHome, *fixtures.Home) {
	h := newTestHome(t)
	h.write(piFile, lines(piHeader("one", "/src"), piReply(1)))
	h.run("run")
	invented := fixtures.NewHome(h.dir, 1)
	invented.Corpus(12<<20, 4)
	return h, invented
}

func TestAFullDiskLeavesTheOldStore(t *testing.T) {
	t.Parallel()
	h, invented := homeWithWorkToRead(t)
	// A limit on the size of files makes writes fail as a full disk does.
	output, err := h.command("ulimit -f 200; exec astore run --quiet").CombinedOutput()
	if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != cli.ExitFailed || !bytes.HasPrefix(output, []byte("astore: cannot write the store")) {
		t.Fatalf("got %v: %s", err, output)
	}
	h.expectOldStore(invented)
}

func TestASignalLeavesTheOldStore(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			h, invented := homeWithWorkToRead(t)
			// With its standard error full, the run cannot get past the line that it prints before it reads.
			from, to, err := os.Pipe()
			h.check(err)
			h.check(to.SetWriteDeadline(time.Now().Add(50 * time.Millisecond)))
			_, _ = to.Write(bytes.Repeat([]byte("\n"), 4<<20))
			run := h.command("exec astore run")
			run.Stderr = to
			h.check(errors.Join(run.Start(), to.Close()))
			for _, err := os.Stat(h.storePath(".astore-work")); err != nil; _, err = os.Stat(h.storePath(".astore-work")) {
				time.Sleep(time.Millisecond)
			}
			h.check(run.Process.Signal(signal))
			said, _ := io.ReadAll(from)
			if err := run.Wait(); err == nil || signal != syscall.SIGKILL && !bytes.Contains(said, []byte("astore: interrupted")) {
				t.Fatalf("got %v: %s", err, bytes.TrimSpace(said))
			}
			h.expectOldStore(invented)
		})
	}
}

func TestResultsDoNotDependOnTheNumberOfWorkers(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	invented := fixtures.NewHome(h.dir, 3)
	invented.Corpus(2<<20, 3)
	var first string
	for _, workers := range []string{"1", "7"} {
		h.env["GOMAXPROCS"], h.env["AGENT_SESSION_STORE_DIR"], h.env["QUERY"] = workers, h.path("store"+workers), ledgerRows
		output, err := h.command(`exec astore sql --json "$QUERY"`).Output()
		if h.check(err); first != "" {
			expect(t, "ledger with "+workers+" workers", string(output), first)
		}
		first = string(output)
	}
}
