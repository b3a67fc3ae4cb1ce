package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"astore/fixtures"
)

type agentEffort struct {
	Sessions                    int
	ActiveSeconds, AgentSeconds float64
	Tokens                      usageCounts
}

type agentFound struct {
	ID, Name, Status, GoneReason, Runtime string
	Pinned                                bool
	RuntimeRef                            struct{ Session string }
	Own, Team                             agentEffort
}

type agentsAnswer struct {
	Agents   []agentFound
	Findings []struct{ Code string }
}

// statuses returns each agent's status by name, or why it is gone.
func (a agentsAnswer) statuses() map[string]string {
	statuses := map[string]string{}
	for _, agent := range a.Agents {
		statuses[agent.Name] = strings.TrimSpace(agent.Status + " " + agent.GoneReason)
	}
	return statuses
}

func (a agentsAnswer) codes() (codes []string) {
	for _, finding := range a.Findings {
		codes = append(codes, finding.Code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

var teamStart = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func TestAgentsAndTeamsHaveTheirTimeAndTokens(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 1)
	lead := home.Hire("lead", nil, fixtures.Setting{Provider: "claude", Cwd: "/src/a"}, teamStart)
	worker := home.Hire("worker", lead, fixtures.Setting{Provider: "codex", Cwd: "/src/b"}, teamStart)
	lead.Session.Turn(3).Subagent().Turn(2).Save()
	lead.Session.Turn(1).Save()
	worker.Session.Turn(4).Subagent().Turn(1).Save()
	worker.Session.Save()
	home.SaveAutonomOS(lead, worker)
	teamActive, teamAgentTime := home.Active(), home.AgentTime
	home.Start(fixtures.Setting{Provider: "pi", Cwd: "/src/c"}, teamStart).Turn(2).Save()
	h.check(home.Err())

	want := map[string]fixtures.Tokens{lead.ID: home.Tokens["claude"], worker.ID: home.Tokens["codex"], "": home.Tokens["pi"]}
	checkTotals := func() {
		t.Helper()
		expect(t, "tokens by agent", h.tokens("agent"), want)
		expect(t, "the worker's time", h.active("agent")[worker.ID], home.ActiveByFolder()["/src/b"])
		shown := ask[agentFound](h, "agents", "show", "lead")
		expect(t, "the lead's own tokens", shown.Own.Tokens.tokens(), want[lead.ID])
		expect(t, "the team's output", shown.Team.Tokens.Output, want[lead.ID][1]+want[worker.ID][1])
		expect(t, "the team's sessions", shown.Team.Sessions, 2)
		expect(t, "the team's active time", durationOf(shown.Team.ActiveSeconds), teamActive)
		expect(t, "the team's agent time", durationOf(shown.Team.AgentSeconds), teamAgentTime)
	}
	checkTotals()
	h.check(os.Remove(h.path(".autonomos/agents/" + worker.ID + ".json")))
	checkTotals()
	expect(t, "statuses", ask[agentsAnswer](h, "agents", "--all").statuses(), map[string]string{"lead": "running", "worker": "running deleted"})
}

func TestAReloadedAgentKeepsItsTokens(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 2)
	setting := fixtures.Setting{Provider: "claude", Cwd: "/src/a"}
	agent := home.Hire("Vega", nil, setting, teamStart)
	agent.Session.Turn(2).Save()
	home.SaveAgentCode(agent)
	h.run("run")

	const workspace = ".config/agent-code/workspace.json"
	fresh := home.Start(setting, teamStart.Add(time.Hour)).Turn(1).Save()
	h.write(workspace, []byte(strings.NewReplacer(`"`+agent.ID+`":`, `"reloaded":`, agent.Session.ID, fresh.ID).Replace(string(h.files(h.dir)[workspace]))))
	expect(t, "tokens by agent", h.tokens("agent"), map[string]fixtures.Tokens{"reloaded": home.Tokens["claude"]})
}

func TestAForgottenSessionIsNoChangeToItsAgent(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	home := fixtures.NewHome(h.dir, 3)
	agent := home.Hire("lead", nil, fixtures.Setting{Provider: "claude", Cwd: "/src/a"}, teamStart)
	agent.Session.Turn(1).Save()
	home.Start(agent.Session.Setting, teamStart).Turn(1).Save()
	home.SaveAutonomOS(agent)
	h.run("forget", "--session", agent.Session.ID, "--yes")
	log := h.run("agents", "changes")
	h.run("build", "--full")
	expect(t, "the log", h.run("agents", "changes"), log)
	expect(t, "it names the agent and the session", []bool{strings.Contains(log, agent.ID), strings.Contains(log, agent.Session.ID)}, []bool{true, false})
}

func TestTheDemoHasATeam(t *testing.T) {
	t.Parallel()
	h := newTestHome(t)
	_, err := fixtures.WriteDemo(h.dir, teamStart)
	h.check(err)
	answer := ask[agentsAnswer](h, "agents")
	expect(t, "findings", answer.codes(), nil)
	expect(t, "agents", len(answer.Agents), 9)
	for _, agent := range answer.Agents {
		if agent.Own.ActiveSeconds == 0 || agent.Own.Tokens.Output == 0 {
			t.Errorf("%s has no work", agent.Name)
		}
	}
}

// testRegistry is ai-devkit's database, held open as by a writer, so that its rows are in the log.
type testRegistry struct {
	*testHome
	db *sql.DB
}

const (
	registryFile = ".ai-devkit/agents.db"
	// deadPID is above what any system hands out.
	deadPID = 2_000_000_000
)

var registrySteps = []string{
	"CREATE TABLE agents (type, pid, name, tmux_session DEFAULT '', cwd DEFAULT '', started_at, updated_at, session_id DEFAULT '', session_file_path DEFAULT '')",
	"ALTER TABLE agents ADD pinned DEFAULT 1",
	`CREATE TABLE durable_agents (id, name, cwd, provider, provider_session_id, state, session_health, created_at, updated_at,
		last_result_status, last_result_summary, active_run_token, active_owner_pid, active_run_started_at)`,
	"SELECT 'a column became nullable'",
	"ALTER TABLE agents ADD runtime DEFAULT 'tmux'; ALTER TABLE agents ADD runtime_ref DEFAULT ''",
}

func newRegistry(t *testing.T, version int) *testRegistry {
	h := newTestHome(t)
	h.write(registryFile, nil)
	db, err := sql.Open("sqlite3", h.path(registryFile)+"?_journal=WAL&_sync=OFF")
	h.check(err)
	t.Cleanup(func() { db.Close() })
	r := &testRegistry{h, db}
	r.exec(fmt.Sprintf("%s; PRAGMA user_version = %d", strings.Join(registrySteps[:version], ";"), version))
	return r
}

func (r *testRegistry) exec(query string, args ...any) {
	r.t.Helper()
	_, err := r.db.Exec(query, args...)
	r.check(err)
}

func (r *testRegistry) register(name string, pid int, started, session string) {
	r.t.Helper()
	r.exec("INSERT INTO agents (type, pid, name, tmux_session, started_at, updated_at, session_id) VALUES ('claude', ?, ?, 'term', ?, ?3, ?)",
		pid, name, started, session)
}

func TestEachRegistrySchemaIsRead(t *testing.T) {
	t.Parallel()
	for version := 1; version <= len(registrySteps); version++ {
		r := newRegistry(t, version)
		r.register("me", os.Getpid(), "2026-03-02T09:00:00.000Z", "")
		answer := ask[agentsAnswer](r.testHome, "agents")
		want := agentFound{ID: fmt.Sprintf("claude:%d@%d", os.Getpid(), teamStart.UnixMilli()), Name: "me", Status: "running", Runtime: "tmux", Pinned: version > 1}
		want.RuntimeRef.Session = "term"
		expect(t, fmt.Sprint("version ", version), answer.Agents, []agentFound{want})
		expect(t, "an upgrade is pending", slices.Contains(answer.codes(), "schema_upgrade_pending"), version < 5)
	}
}

func TestRegistryFindings(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, 5)
	r.register("first", deadPID, "2026-03-02T09:00:00.000Z", "s")
	r.register("second", -1, "9999-12-31T23:59:00-05:00", "s")
	r.exec("INSERT INTO durable_agents (id, name, provider, state, last_result_summary, active_run_token, active_owner_pid) VALUES ('d', 'nightly', 'pi', 'running', ?, ?1, ?)",
		fixtures.Canary, deadPID)
	r.write(".ai-devkit/agents.json", []byte(`{"entries":[{"name":"old"}]}`))
	answer := ask[agentsAnswer](r.testHome, "agents")
	expect(t, "statuses", answer.statuses(), map[string]string{"first": "exited", "second": "exited", "nightly": "running"})
	expect(t, "findings", answer.codes(), []string{"legacy_json_ignored", "shared_session", "stale_row", "stale_run"})
	expect(t, "the table says that its process is dead", strings.Contains(r.run("agents", "--status", "running"), "process dead"), true)

	foreign := ask[agentsAnswer](r.testHome, "agents", "--home", r.dir, "--host", "other", "--store", t.TempDir())
	expect(t, "another machine's statuses", foreign.statuses(), map[string]string{"first": "unknown", "second": "unknown", "nightly": "running"})
	expect(t, "another machine's findings", foreign.codes(), []string{"legacy_json_ignored", "shared_session"})

	r.write(".autonomos/sessions.json", []byte(`[{"claudeSessionId":"s","name":"third","workingDirectory":"/w"}]`))
	expect(t, "two managers on one transcript", slices.Contains(ask[agentsAnswer](r.testHome, "agents").codes(), "double_successor"), true)
}

// startWaitingProcess starts a process that lives until stop is called.
func startWaitingProcess(t *testing.T) (pid int, stop func()) {
	child := exec.Command("sort") // It waits for its input, on every system.
	input, err := child.StdinPipe()
	if err == nil {
		child.Stdout = io.Discard
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = input.Close(), child.Wait() }
	t.Cleanup(stop)
	return child.Process.Pid, stop
}

func TestAnAgentExitsIsPrunedAndItsPidReused(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, 5)
	pid, stop := startWaitingProcess(t)
	statuses := func() map[string]string { return ask[agentsAnswer](r.testHome, "agents", "--all").statuses() }
	r.register("first", pid, "2026-03-02T09:00:00.000Z", "s1")
	expect(t, "while it runs", statuses(), map[string]string{"first": "running"})
	r.exec("UPDATE agents SET session_id = 's2', updated_at = '2026-03-02T09:05:00.000Z'")
	expect(t, "after a refresh", statuses(), map[string]string{"first": "running"})
	stop()
	expect(t, "when only the process has gone", statuses(), map[string]string{"first": "exited"})
	r.exec("DELETE FROM agents")
	r.register("second", pid, "2026-03-03T09:00:00.000Z", "")
	expect(t, "after the pid came round", statuses(), map[string]string{"first": "exited pruned", "second": "exited"})
	expect(t, "the log", ask[[]struct{ Type string }](r.testHome, "sql", "SELECT type FROM agent_changes ORDER BY seq"),
		[]struct{ Type string }{{"agent.created"}, {"agent.attached"}, {"agent.exited"}, {"agent.deleted"}, {"agent.created"}})
}

func TestAnUnreadableRegistryDeletesNobody(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, 5)
	r.register("me", os.Getpid(), "2026-03-02T09:00:00.000Z", "")
	r.run("run")
	r.exec("PRAGMA user_version = 6")
	r.check(r.db.Close())
	newer := r.files(r.dir)[registryFile]
	for code, content := range map[string][]byte{"unknown_version": newer, "bad_database": []byte(strings.Repeat("junk ", 900)), "unreadable_state": nil} {
		r.write(registryFile, content)
		expect(t, code+": statuses", ask[agentsAnswer](r.testHome, "agents", "--all").statuses(), map[string]string{"me": "running"})
		expect(t, code+": problems", r.problems(), []problemFound{{Path: r.path(registryFile), Code: code}})
	}
}
