package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/load/storedir"
	"astore/reports/render"
	"astore/reports/statusline"
)

// startSession writes a session with a sub-agent, which began half an hour ago.
func (h *testHome) startSession() *fixtures.Session {
	invented := fixtures.NewHome(h.dir, 1)
	session := invented.Start(fixtures.Setting{Provider: "claude", Cwd: "/src/shop"}, time.Now().Add(-30*time.Minute))
	session.Turn(2).Save().Subagent().Turn(2).Save()
	h.check(invented.Err())
	return session
}

// redraw calls the status line as the client does: in a process of its own, with the session on its input.
func (h *testHome) redraw(session *fixtures.Session, args ...string) string {
	h.t.Helper()
	command := exec.Command("astore", append([]string{"statusline"}, args...)...)
	for name, value := range h.env {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Stdin = strings.NewReader(`{"session_id":"` + session.ID + `","model":{"display_name":"Large"}}`)
	line, err := command.Output()
	h.check(err)
	return string(line)
}

func TestTheStatusLineFillsItselfInTheBackgroundAndNeverWaitsForARun(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	session := h.startSession()
	dir := storedir.Dir(h.path("other store"))
	store := "--store=" + string(dir)
	h.redraw(session, store)
	for deadline := time.Now().Add(2 * time.Minute); statusline.ReadSummary(dir) == nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no summary was written")
		}
	}
	cost := render.Dollars(ask[struct{ Total struct{ Cost float64 } }](h, "usage", store).Total.Cost)

	lock, err := dir.Lock(t.Context(), true)
	h.check(err)
	defer lock.Unlock()
	line := h.redraw(session, store, "--every=1d")
	if !strings.HasPrefix(line, "Large | session "+cost+" | ") || !strings.Contains(line, "block "+cost) {
		t.Errorf("the line is %q, and the cost %s", line, cost)
	}
	if _, _, said := h.try("statusline", "--update", store); !strings.Contains(said, "Another astore") {
		t.Errorf("an update during a run said %q", said)
	}
}

func TestForgettingLeavesNothingInTheStatusLinesSummary(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	session := h.startSession()
	h.run("statusline", "--update")
	dir := storedir.Dir(h.storePath(""))
	expect(t, "sessions before", len(statusline.ReadSummary(dir).Sessions), 1)
	h.run("forget", "--session", session.ID, "--yes")
	left := statusline.ReadSummary(dir)
	expect(t, "what is left", []any{len(left.Sessions), left.Today.Dollars, left.Block == nil}, []any{0, 0.0, true})
}

func TestTheStatusLineSurvivesAWrongConfigAndADamagedSummary(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.write(".pi/agent/session-store/"+statusline.SummaryFile, []byte(`{"today":`))
	expect(t, "the line", h.run("statusline", "--no-refresh"), "astore: no totals yet\n")
	h.write(".config/astore/config.yaml", []byte("tz: ["))
	expect(t, "the line", h.run("statusline"), "astore: a setting is wrong; see `astore statusline --update`\n")
	_, err := os.Stat(h.storePath(storedir.StoreName))
	expect(t, "there is no store", os.IsNotExist(err), true)
}
