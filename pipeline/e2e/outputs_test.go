package e2e

import (
	"bytes"
	"path"
	"testing"
)

func TestACommandThatWritesAReportOfARunRenewsItsHTMLCopy(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(piFile, lines(piHeader("one", "/src"), piReply(1)))
	h.run("run")
	before := h.files(h.storePath(""))
	h.write(path.Join(path.Dir(piFile), "second.jsonl"), lines(piHeader("two", "/other"), piReply(2)))
	h.run("logical-threads")
	after := h.files(h.storePath(""))
	for _, name := range []string{"logical-threads.md", "logical-threads.html"} {
		if bytes.Contains(before[name], []byte("/other")) || !bytes.Contains(after[name], []byte("/other")) {
			t.Errorf("%s does not show the new session", name)
		}
	}
}
