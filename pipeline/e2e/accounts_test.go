package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"astore/fixtures"
	"astore/fixtures/providers"
)

const versionsDir = ".agents/.history/versions/"

// install adds an installation with a binary. An account is "email/id"; a Claude id may be left out.
func (h *testHome) install(harness, label, account string, more ...string) {
	dir := versionsDir + harness + "/" + label + "/"
	for _, name := range append(more, "node_modules/.bin/"+harness) {
		h.write(dir+name, nil)
	}
	email, id, _ := strings.Cut(account, "/")
	if account != "" && harness == "claude" {
		h.write(dir+"home/.claude.json", fmt.Appendf(nil, `{"oauthAccount":{"emailAddress":%q,"accountUuid":%q},"note":%q}`, email, id, fixtures.Canary))
	} else if account != "" {
		claims := fmt.Appendf(nil, `{"email":%q,"https://api.openai.com/auth":{"chatgpt_account_id":%q}}`, email, id)
		h.write(dir+"home/.codex/auth.json", fmt.Appendf(nil, `{"tokens":{"id_token":"h.%s.%s"}}`, base64.RawURLEncoding.EncodeToString(claims), fixtures.Canary))
	}
}

// plan returns the canonical installations, each action as "label kind", and the findings' codes.
func (h *testHome) plan(args ...string) (lines []string) {
	h.t.Helper()
	answer := ask[struct {
		Harnesses []struct {
			Canonical string
			Actions   []struct{ Label, Kind string }
		}
		Findings []struct{ Code string }
	}](h, append([]string{"accounts", "plan"}, args...)...)
	for _, harness := range answer.Harnesses {
		lines = append(lines, "keeps "+harness.Canonical)
		for _, action := range harness.Actions {
			lines = append(lines, action.Label+" "+action.Kind)
		}
	}
	for _, finding := range answer.Findings {
		lines = append(lines, finding.Code)
	}
	return lines
}

func TestAccountPlans(t *testing.T) {
	t.Parallel()
	lease := fmt.Sprintf(".launch-leases/%d.json", os.Getpid())
	const tied = "accounts: {native: {a1: {agent: claude, identityKey: 'claude:account=1'}}, homes: {a1: '1.0'}}"
	for name, c := range map[string]struct {
		set  func(h *testHome)
		want []string
	}{
		"the newest of one account stays, and versions compare by number": {func(h *testHome) {
			h.install("claude", "2.9", "a@x/1")
			h.install("claude", "2.10", "a@x/1")
			h.install("claude", "3.0", "A@x/")
			h.install("claude", "4.0", "")
			h.install("claude", "5.0", "a@x/1", ".isolated")
			h.write(".agents/.history/devices/pins-other.json", []byte(`{"agents":{"claude":"4.0"}}`))
		}, []string{"keeps 2.10", "2.9 trash", "2.10 slot", "3.0 trash", "4.0 trash", "5.0 skip", "default_repointed"}},
		"a home without a key stays alone among several accounts": {func(h *testHome) {
			h.install("claude", "1", "a@x/1")
			h.install("claude", "2", "a@x/2")
			h.install("claude", "3", "a@x/")
			h.write(".agents/agents.yaml", []byte("agents: {claude: 1}"))
		}, []string{"keeps 1", "1 slot", "2 slot", "3 slot"}},
		"a live lease defers, and a dead one does not": {func(h *testHome) {
			h.install("claude", "1", "a@x/1", ".launch-leases/99999999.json")
			h.install("claude", "2", "b@x/2", lease)
		}, []string{"keeps 2", "1 slot", "2 defer"}},
		"an API key alone is no login": {func(h *testHome) {
			h.install("codex", "1", "")
			h.install("codex", "2", "")
			h.write(versionsDir+"codex/2/home/.codex/auth.json", []byte(`{"OPENAI_API_KEY":"`+fixtures.Canary+`"}`))
		}, []string{"keeps 2", "1 trash", "2 canonical"}},
		"two homes want one slot, which is taken": {func(h *testHome) {
			h.install("claude", "1.0", "a@x/1")
			h.install("claude", "2.0", "a@x/1")
			h.check(os.RemoveAll(h.path(versionsDir + "claude/2.0/node_modules")))
			h.write(".agents/devices/box/agents.yaml", []byte(tied))
			h.write(".agents/.history/accounts/claude/a1/file", nil)
		}, []string{"keeps 2.0", "1.0 slot", "2.0 slot", "slot_occupied", "slot_occupied", "slot_collision"}},
		"a trashed folder is a prefix of one that stays": {func(h *testHome) {
			h.install("claude", "2.1.2", "")
			h.install("claude", "2.1.20", "a@x/1")
			index, err := providers.Database(`CREATE TABLE sessions (id, file_path, topic); INSERT INTO sessions VALUES
				('s1', '/home/other/` + versionsDir + `claude/2.1.2/home/s1.jsonl', '` + fixtures.Canary + `'),
				('s2', '/home/other/` + versionsDir + `claude/2.1.20/home/s2.jsonl', '')`)
			h.check(err)
			h.write(".agents/.history/sessions/sessions.db", index)
		}, []string{"keeps 2.1.20", "2.1.2 trash", "2.1.20 slot", "sessions_to_trash", "prefix_hazard"}},
		"a home that is tied to another account fails the plan": {func(h *testHome) {
			h.install("claude", "1.0", "b@x/2")
			h.write(".agents/devices/box/agents.yaml", []byte(tied))
		}, []string{"identity_mismatch"}},
		"an invalid record fails the plan": {func(h *testHome) {
			h.install("claude", "1", "a@x/1")
			h.install("codex", "1", "", "installation.json")
		}, []string{"corrupt_installation"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newTestHome(t)
			c.set(h)
			before := h.files(h.dir)
			expect(t, "plan", h.plan("--read-credentials"), c.want)
			expect(t, "files", h.files(h.dir), before)
		})
	}
}

func TestWhatDependsOnAnUnopenedCredentialIsUnknown(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	h.install("codex", "1", "")
	h.install("codex", "2", "a@x/1")
	h.install("codex", "3", "a@x/1")
	h.install("codex", "4", "", ".launch-leases/99999999.json")
	expect(t, "opened", h.plan("--read-credentials"), []string{"keeps 3", "1 trash", "2 trash", "3 slot", "4 trash"})
	expect(t, "not opened", h.plan(), []string{"keeps ", "1 trash", "2 unknown", "3 unknown", "4 unknown"})
	expect(t, "another machine", h.plan("--read-credentials", "--home", h.dir, "--host", "far"), []string{"keeps 3", "1 trash", "2 trash", "3 slot", "4 unknown"})
	expect(t, "another harness", h.plan("claude"), nil)
}

func TestAMigrationChangesNoTotal(t *testing.T) {
	t.Parallel()
	h, invented := newTestHome(t), fixtures.NewHome("", 1)
	var sessions []*fixtures.Session
	for i, label := range []string{"2.1.2", "2.1.20"} {
		session := invented.Start(fixtures.Setting{Provider: "claude", Cwd: "/src"}, time.Date(2026, 3, 2+i, 9, 0, 0, 0, time.UTC)).Turn(2).Turn(2).Save()
		h.write(versionsDir+"claude/"+label+"/home/"+session.Path, invented.Files[session.Path])
		sessions = append(sessions, session)
	}
	h.expectTruth(&invented.Truth)

	// The move happens before the manifest says so, and the file has lost its last rows by then.
	const slot = ".agents/.history/accounts/claude/a1/"
	h.check(os.MkdirAll(h.path(path.Dir(path.Clean(slot))), 0o700))
	h.check(os.Rename(h.path(versionsDir+"claude/2.1.2/home"), h.path(slot)))
	h.check(os.Truncate(h.path(slot+sessions[0].Path), int64(len(invented.Files[sessions[0].Path])/2)))
	h.expectTruth(&invented.Truth)
	h.write(".agents/.history/accounts/migration-1.json", []byte(`{"schema":1,"at":"2026-03-05T00:00:00Z","status":"planned",
		"plan":{"harnesses":[{"agent":"claude","actions":[{"label":"2.1.2","identityKey":"`+fixtures.Canary+`","email":"`+fixtures.Canary+`"}]}]},
		"map":{"claude@2.1.2":"/home/other/`+path.Clean(slot)+`","claude@2.1.2#binary":"/home/other/.agents/.history/trash/versions/claude/2.1.2/1"}}`))
	sources := h.files(h.dir)
	maps.DeleteFunc(sources, func(name string, _ []byte) bool { return strings.HasPrefix(name, ".pi/") })
	h.run("run")
	h.expectTruth(&invented.Truth)
	h.expectPrivate(sources)

	var paths []string
	for _, row := range ask[[]struct{ Path string }](h, "sql", "SELECT path FROM observations") {
		paths = append(paths, row.Path)
	}
	expect(t, "files", slices.Sorted(slices.Values(paths)), []string{h.path(slot + sessions[0].Path), h.path(versionsDir + "claude/2.1.20/home/" + sessions[1].Path)})
	if report := string(h.files(h.storePath("reports"))["migrations.md"]); !strings.Contains(report, `migration\_incomplete`) {
		t.Errorf("the report is:\n%s", report)
	}
}
