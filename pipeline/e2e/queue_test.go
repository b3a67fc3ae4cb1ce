package e2e

import (
	"context"
	"strings"
	"testing"

	"astore/fixtures"
	"astore/load/storedir"
	"astore/pipeline/cli"
)

func TestDuringARunQuestionsAnswerAndRunsQueue(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(piFile, lines(piHeader("one", "/src"), piReply(1)))
	h.run("build")
	lock, err := storedir.Dir(h.storePath("")).Lock(context.Background(), false)
	h.check(err)
	queued := make(chan int)
	go func() {
		code, _, _ := h.try("build")
		queued <- code
	}()
	h.check(fixtures.AppendFile(h.path(piFile), lines(piReply(2))))
	if _, _, said := h.try("usage"); !strings.Contains(said, "A run is in progress") {
		t.Errorf("the question said %q", said)
	}
	h.expectOutput(10)
	lock.Unlock()
	expect(t, "exit code of the queued run", <-queued, cli.ExitDone)
	h.expectOutput(110, "--no-refresh")
}
